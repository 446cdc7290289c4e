# The test driver and the programs that the lit tests of CUDA/ use.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/CUDA/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/CUDA/bin)

add_executable(gpu-test Inputs/GPUTest.cpp)
target_link_libraries(gpu-test PRIVATE SPIRVBridgeRuntime)

add_executable(work-group-launcher ../Fuzz/WorkGroups/Launcher.cpp)
target_link_libraries(work-group-launcher PRIVATE SPIRVBridgeRuntime)

add_executable(cuda-calls Inputs/Calls.cpp)
target_link_libraries(cuda-calls PRIVATE SPIRVBridgeRuntime)

if(TARGET SPIRVBridgePTX)
  add_executable(ptx-features Inputs/Features.cpp)
  target_include_directories(ptx-features PRIVATE ${PROJECT_SOURCE_DIR}/lib)
  target_link_libraries(ptx-features PRIVATE SPIRVBridgePTX SPIRVBridgeBinary)
endif()

# NVIDIA's header holds the test driver, and through it the back end, to the
# real driver's interface.
find_path(CUDA_HEADER_DIR cuda.h
  HINTS ${DevPrefix}/../cuda ENV CUDA_HOME PATHS /usr/local/cuda
  PATH_SUFFIXES include targets/x86_64-linux/include)
if(CUDA_HEADER_DIR)
  add_library(cuda-test-driver SHARED Inputs/Driver.cpp)
  set_target_properties(cuda-test-driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/CUDA/driver)
  target_include_directories(cuda-test-driver SYSTEM PRIVATE ${CUDA_HEADER_DIR})
  target_include_directories(cuda-test-driver PRIVATE
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/lib/Runtime)
endif()

add_executable(gpu-kernel-test Inputs/KernelTest.cpp)
target_link_libraries(gpu-kernel-test PRIVATE SPIRVBridgeRuntime)

if(TARGET SPIRVBridgePTX)
  add_executable(ptx-interface Inputs/Interface.cpp)
  target_link_libraries(ptx-interface PRIVATE SPIRVBridgePTX)
endif()

add_executable(cuda-format Inputs/Format.cpp
  ${PROJECT_SOURCE_DIR}/lib/Runtime/Backends/CUDA/Format.cpp)
target_include_directories(cuda-format PRIVATE
  $<TARGET_PROPERTY:SPIRVBridgeRuntimeCore,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(cuda-format PRIVATE SPIRVBridgeBinary)
