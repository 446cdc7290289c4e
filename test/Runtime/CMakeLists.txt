# The programs and test drivers that the lit tests of Runtime/ and Aspects/ use.
find_library(OPENCL_LIBRARY OpenCL REQUIRED)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/Runtime/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/Runtime/bin)
include_directories(SYSTEM ${OPENCL_INCLUDE_DIR})

add_executable(selector-test Inputs/SelectorTest.cpp)
target_link_libraries(selector-test PRIVATE SPIRVBridgeRuntimeCore)

add_executable(runtime-test Inputs/RuntimeTest.cpp Inputs/DeviceCases.cpp
  Inputs/EventCases.cpp Inputs/KernelCases.cpp Inputs/LevelZeroCases.cpp
  Inputs/OpenCLCases.cpp Inputs/VariableCases.cpp Inputs/CUDACases.cpp)
target_link_libraries(runtime-test PRIVATE SPIRVBridgeRuntime ${OPENCL_LIBRARY})

add_executable(core-test Inputs/CoreTest.cpp Inputs/GraphCases.cpp)
target_link_libraries(core-test PRIVATE SPIRVBridgeRuntimeCore)
# The CUDA back end opens its compiler by name.
set_target_properties(core-test PROPERTIES BUILD_RPATH ${PROJECT_BINARY_DIR}/lib)

add_executable(launch-cost ${PROJECT_SOURCE_DIR}/bench/launch_cost.cpp)
target_link_libraries(launch-cost PRIVATE SPIRVBridgeRuntime ${OPENCL_LIBRARY})

add_library(test-layer MODULE Inputs/OpenCLLayer.cpp)

add_custom_target(runtime-tests DEPENDS selector-test runtime-test core-test
  launch-cost test-layer)

# The rest is, or needs, the test driver for Level Zero.
if(NOT TARGET LevelZeroHeaders)
  add_custom_target(runtime-test-tsan)
  return()
endif()

# The loader tells drivers apart by file, so the second is a build of its own.
foreach(Number 1 2)
  add_library(test-driver${Number} MODULE Inputs/Driver/Commands.cpp
    Inputs/Driver/Devices.cpp Inputs/Driver/Modules.cpp
    Inputs/Driver/UnusedTables.cpp)
  target_compile_definitions(test-driver${Number} PRIVATE DRIVER_NUMBER=${Number})
  target_link_libraries(test-driver${Number} PRIVATE SPIRVBridgeBinary LevelZeroHeaders)
  # The loader has functions of the same names as the driver's.
  target_link_options(test-driver${Number} PRIVATE LINKER:-Bsymbolic)
  set_target_properties(test-driver${Number} PROPERTIES CXX_VISIBILITY_PRESET hidden)
endforeach()
add_dependencies(runtime-tests test-driver1 test-driver2)

# The runtime, the cases and a driver once more, for thread-sanitizer.test. They
# are not part of `all`.
function(add_sanitized Name From)
  foreach(Each ${From} ${ARGN})
    get_target_property(Sources ${Each} SOURCES)
    get_target_property(Folder ${Each} SOURCE_DIR)
    foreach(Source ${Sources})
      get_filename_component(Source ${Source} ABSOLUTE BASE_DIR ${Folder})
      target_sources(${Name} PRIVATE ${Source})
    endforeach()
    foreach(Property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS LINK_OPTIONS)
      set_property(TARGET ${Name} APPEND PROPERTY ${Property}
        $<TARGET_PROPERTY:${Each},${Property}>)
    endforeach()
  endforeach()
  target_compile_options(${Name} PRIVATE -fsanitize=thread)
  target_link_options(${Name} PRIVATE -fsanitize=thread)
  target_link_libraries(${Name} PRIVATE SPIRVBridgeBinary)
endfunction()
add_library(core-tsan OBJECT EXCLUDE_FROM_ALL)
add_sanitized(core-tsan SPIRVBridgeRuntimeCore)
add_executable(runtime-test-tsan EXCLUDE_FROM_ALL)
add_sanitized(runtime-test-tsan runtime-test SPIRVBridgeRuntimeSYCL)
target_link_libraries(runtime-test-tsan PRIVATE core-tsan ${OPENCL_LIBRARY} ${CMAKE_DL_LIBS})
add_executable(core-test-tsan EXCLUDE_FROM_ALL)
add_sanitized(core-test-tsan core-test)
target_link_libraries(core-test-tsan PRIVATE core-tsan ${CMAKE_DL_LIBS})
add_library(test-driver-tsan MODULE EXCLUDE_FROM_ALL)
add_sanitized(test-driver-tsan test-driver1)
add_dependencies(runtime-test-tsan core-test-tsan test-driver-tsan)
