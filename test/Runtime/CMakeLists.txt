# The programs and test drivers that the lit tests of Runtime/ and Aspects/ use.
find_library(OPENCL_LIBRARY OpenCL REQUIRED)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/Runtime/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/Runtime/bin)
include_directories(SYSTEM ${OPENCL_INCLUDE_DIR} ${LEVEL_ZERO_INCLUDE_DIR})

add_executable(selector-test Inputs/SelectorTest.cpp)
target_link_libraries(selector-test PRIVATE SPIRVBridgeRuntimeObjects)

add_executable(runtime-test Inputs/RuntimeTest.cpp Inputs/DeviceCases.cpp
  Inputs/KernelCases.cpp Inputs/LevelZeroCases.cpp Inputs/OpenCLCases.cpp)
target_link_libraries(runtime-test PRIVATE SPIRVBridgeRuntime ${OPENCL_LIBRARY})

add_library(test-layer MODULE Inputs/OpenCLLayer.cpp)

# The loader tells drivers apart by file, so the second is a build of its own.
foreach(Number 1 2)
  add_library(test-driver${Number} MODULE Inputs/Driver/Commands.cpp
    Inputs/Driver/Devices.cpp Inputs/Driver/Modules.cpp
    Inputs/Driver/UnusedTables.cpp)
  target_compile_definitions(test-driver${Number} PRIVATE DRIVER_NUMBER=${Number})
  target_link_libraries(test-driver${Number} PRIVATE SPIRVBridgeBinary)
  # The loader has functions of the same names as the driver's.
  target_link_options(test-driver${Number} PRIVATE LINKER:-Bsymbolic)
  set_target_properties(test-driver${Number} PROPERTIES CXX_VISIBILITY_PRESET hidden)
endforeach()

add_custom_target(runtime-tests DEPENDS selector-test runtime-test test-layer
  test-driver1 test-driver2)
