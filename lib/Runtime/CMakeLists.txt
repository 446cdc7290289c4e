# The loaders are opened at run time, so only their headers are needed here.
find_path(OPENCL_INCLUDE_DIR CL/cl_ext.h REQUIRED)
find_path(LEVEL_ZERO_INCLUDE_DIR level_zero/ze_api.h REQUIRED)
find_package(Threads REQUIRED)

# The parts that need no driver, which tests and fuzzers also link.
add_library(SPIRVBridgeRuntimeCore OBJECT Exception.cpp Selector.cpp
  Module/Extract.cpp Module/Features.cpp Module/ModuleIndex.cpp
  Module/ModuleInfo.cpp)
target_include_directories(SPIRVBridgeRuntimeCore PUBLIC
  ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(SPIRVBridgeRuntimeCore PUBLIC SPIRVBridgeBinary)

# Shared, so that a process has one list of devices however many of its
# libraries use the runtime.
add_library(SPIRVBridgeRuntime SHARED Backend.cpp Device.cpp Discovery.cpp
  Info.cpp Kernel.cpp Probe.cpp Program.cpp Queue.cpp Support.cpp
  LevelZero/Devices.cpp LevelZero/Execution.cpp
  OpenCL/Devices.cpp OpenCL/Execution.cpp)
set_target_properties(SPIRVBridgeRuntime SPIRVBridgeRuntimeCore PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
set_target_properties(SPIRVBridgeRuntime PROPERTIES
  OUTPUT_NAME spirv-bridge-runtime
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR})
target_compile_features(SPIRVBridgeRuntime INTERFACE cxx_std_17)
target_include_directories(SPIRVBridgeRuntime PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(SPIRVBridgeRuntime SYSTEM PRIVATE
  ${OPENCL_INCLUDE_DIR} ${LEVEL_ZERO_INCLUDE_DIR})
target_link_libraries(SPIRVBridgeRuntime PRIVATE
  SPIRVBridgeRuntimeCore Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(SPIRVBridgeRuntime PRIVATE LINKER:--exclude-libs,ALL)
