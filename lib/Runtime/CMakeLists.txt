# The loaders are opened at run time, so only their headers are needed here.
find_path(OPENCL_INCLUDE_DIR CL/cl_ext.h REQUIRED)
find_path(LEVEL_ZERO_INCLUDE_DIR level_zero/ze_api.h)
find_package(Threads REQUIRED)

add_library(SPIRVBridgeRuntimeObjects OBJECT
  Backend.cpp Backends.cpp Device.cpp Discovery.cpp Event.cpp Exception.cpp
  Exit.cpp Info.cpp Kernel.cpp Memory.cpp Probe.cpp Program.cpp Queue.cpp
  Selector.cpp Support.cpp Variables.cpp
  CUDA/Compiler.cpp CUDA/Devices.cpp CUDA/DiskCache.cpp CUDA/Kernels.cpp
  CUDA/Queue.cpp CUDA/SHA256.cpp
  Module/Accessors.cpp Module/Declarations.cpp Module/Extract.cpp
  Module/Features.cpp Module/ModuleIndex.cpp Module/ModuleInfo.cpp
  OpenCL/Context.cpp OpenCL/Devices.cpp OpenCL/Errors.cpp
  OpenCL/FatalExtensions.cpp OpenCL/Kernels.cpp OpenCL/Queue.cpp)
set_target_properties(SPIRVBridgeRuntimeObjects PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_include_directories(SPIRVBridgeRuntimeObjects PUBLIC
  ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(SPIRVBridgeRuntimeObjects SYSTEM PRIVATE
  ${OPENCL_INCLUDE_DIR})
target_link_libraries(SPIRVBridgeRuntimeObjects PUBLIC
  SPIRVBridgeBinary Threads::Threads ${CMAKE_DL_LIBS})

if(LEVEL_ZERO_INCLUDE_DIR)
  # Through a link, since the headers beside these may be the system's, which a
  # compiler with a C library of its own must not see.
  set(Headers ${CMAKE_CURRENT_BINARY_DIR}/system)
  file(MAKE_DIRECTORY ${Headers})
  file(CREATE_LINK ${LEVEL_ZERO_INCLUDE_DIR}/level_zero ${Headers}/level_zero
    SYMBOLIC)
  add_library(LevelZeroHeaders INTERFACE)
  target_include_directories(LevelZeroHeaders SYSTEM INTERFACE ${Headers})
  target_link_libraries(SPIRVBridgeRuntimeObjects PRIVATE LevelZeroHeaders)
  target_sources(SPIRVBridgeRuntimeObjects PRIVATE
    LevelZero/Devices.cpp LevelZero/Errors.cpp LevelZero/Events.cpp
    LevelZero/Kernels.cpp LevelZero/Memory.cpp LevelZero/Queue.cpp)
else()
  message(NOTICE "The Level Zero back end is left out: it needs "
    "level_zero/ze_api.h (LEVEL_ZERO_INCLUDE_DIR)")
  target_compile_definitions(SPIRVBridgeRuntimeObjects PRIVATE
    SPIRV_BRIDGE_WITHOUT_LEVEL_ZERO)
endif()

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
