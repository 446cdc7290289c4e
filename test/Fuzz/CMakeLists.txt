# Each Name.cpp here becomes bin/fuzz-Name; Name.dict, if any, is its dictionary.
if(NOT SPIRV_BRIDGE_FUZZ)
  return()
endif()

# Whatever links the instrumented libraries needs the sanitizers' run times.
set(Sanitize -fsanitize=fuzzer-no-link,address,undefined
  -fno-sanitize=vptr -fno-sanitize-recover=all)
foreach(Library SPIRVBridge SPIRVBridgeBinary SPIRVBridgeRuntimeCore)
  target_compile_options(${Library} PRIVATE ${Sanitize})
  target_link_options(${Library} INTERFACE ${Sanitize})
endforeach()

set(WithoutLLVM Linker Requirements RuntimeModule Selector)
add_custom_target(fuzzers)
file(GLOB Fuzzers CONFIGURE_DEPENDS *.cpp)
foreach(Source ${Fuzzers})
  cmake_path(GET Source STEM Name)
  add_executable(fuzz-${Name} ${Source})
  target_compile_options(fuzz-${Name} PRIVATE ${Sanitize})
  target_link_options(fuzz-${Name} PRIVATE -fsanitize=fuzzer)
  if(Name IN_LIST WithoutLLVM)
    target_link_libraries(fuzz-${Name} PRIVATE SPIRVBridgeRuntimeCore)
  else()
    target_link_libraries(fuzz-${Name} PRIVATE SPIRVBridge)
  endif()
  add_dependencies(fuzzers fuzz-${Name})
endforeach()
