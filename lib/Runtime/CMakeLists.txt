# The loaders are opened at run time, so only their headers are needed here.
find_path(OPENCL_INCLUDE_DIR CL/cl_ext.h REQUIRED)
find_path(LEVEL_ZERO_INCLUDE_DIR level_zero/ze_api.h REQUIRED)
find_package(Threads REQUIRED)

add_library(SPIRVBridgeRuntimeObjects OBJECT
  Backend.cpp Backends.cpp Device.cpp Discovery.cpp Event.cpp Exception.cpp
  Exit.cpp Info.cpp Kernel.cpp Memory.cpp Probe.cpp Program.cpp Queue.cpp
  Selector.cpp Support.cpp Variables.cpp
  CUDA/Compiler.cpp CUDA/Devices.cpp CUDA/DiskCache.cpp CUDA/Kernels.cpp
  CUDA/Queue.cpp CUDA/SHA256.cpp
  LevelZero/Devices.cpp LevelZero/Errors.cpp LevelZero/Events.cpp
  LevelZero/Kernels.cpp LevelZero/Memory.cpp LevelZero/Queue.cpp
  Module/Accessors.cpp Module/Declarations.cpp Module/Extract.cpp
  Module/Features.cpp Module/ModuleIndex.cpp Module/ModuleInfo.cpp
  OpenCL/Context.cpp OpenCL/Devices.cpp OpenCL/Errors.cpp
  OpenCL/FatalExtensions.cpp OpenCL/Kernels.cpp OpenCL/Queue.cpp)
set_target_properties(SPIRVBridgeRuntimeObjects PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_include_directories(SPIRVBridgeRuntimeObjects PUBLIC
  ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(SPIRVBridgeRuntimeObjects SYSTEM PRIVATE
  ${OPENCL_INCLUDE_DIR} ${LEVEL_ZERO_INCLUDE_DIR})
target_link_libraries(SPIRVBridgeRuntimeObjects PUBLIC
  SPIRVBridgeBinary Threads::Threads ${CMAKE_DL_LIBS})

# Shared, so that a process has one list of devices however many of its
# libraries use the runtime.
add_library(SPIRVBridgeRuntime SHARED)
set_target_properties(SPIRVBridgeRuntime PROPERTIES
  OUTPUT_NAME spirv-bridge-runtime
  # Where it finds the PTX compiler.
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN
  SOVERSION 1)
target_compile_features(SPIRVBridgeRuntime INTERFACE cxx_std_17)
target_include_directories(SPIRVBridgeRuntime INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(SPIRVBridgeRuntime PRIVATE SPIRVBridgeRuntimeObjects)
target_link_options(SPIRVBridgeRuntime PRIVATE LINKER:--exclude-libs,ALL)
