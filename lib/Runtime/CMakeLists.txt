# The loaders are opened at run time, so only their headers are needed here.
find_path(OPENCL_INCLUDE_DIR CL/cl_ext.h REQUIRED)
find_path(LEVEL_ZERO_INCLUDE_DIR level_zero/ze_api.h)
find_package(Threads REQUIRED)

# The core and the back ends, which both interfaces are built on.
file(GLOB CoreSources CONFIGURE_DEPENDS Core/*.cpp Backends/*.cpp
  Backends/CUDA/*.cpp Backends/OpenCL/*.cpp)
add_library(SPIRVBridgeRuntimeCore OBJECT ${CoreSources})
set_target_properties(SPIRVBridgeRuntimeCore PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_include_directories(SPIRVBridgeRuntimeCore PUBLIC
  ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(SPIRVBridgeRuntimeCore SYSTEM PRIVATE
  ${OPENCL_INCLUDE_DIR})
target_link_libraries(SPIRVBridgeRuntimeCore PUBLIC
  SPIRVBridgeBinary Threads::Threads ${CMAKE_DL_LIBS})
target_precompile_headers(SPIRVBridgeRuntimeCore PRIVATE <algorithm> <chrono>
  <condition_variable> <functional> <map> <memory> <mutex> <set> <span>)
target_compile_options(SPIRVBridgeRuntimeCore PRIVATE
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")

if(LEVEL_ZERO_INCLUDE_DIR)
  # Through a link, since the headers beside these may be the system's, which a
  # compiler with a C library of its own must not see.
  set(Headers ${CMAKE_CURRENT_BINARY_DIR}/system)
  file(MAKE_DIRECTORY ${Headers})
  file(CREATE_LINK ${LEVEL_ZERO_INCLUDE_DIR}/level_zero ${Headers}/level_zero
    SYMBOLIC)
  add_library(LevelZeroHeaders INTERFACE)
  target_include_directories(LevelZeroHeaders SYSTEM INTERFACE ${Headers})
  target_link_libraries(SPIRVBridgeRuntimeCore PRIVATE LevelZeroHeaders)
  file(GLOB LevelZero CONFIGURE_DEPENDS Backends/LevelZero/*.cpp)
  target_sources(SPIRVBridgeRuntimeCore PRIVATE ${LevelZero})
else()
  message(NOTICE "The Level Zero back end is left out: it needs "
    "level_zero/ze_api.h (LEVEL_ZERO_INCLUDE_DIR)")
  target_compile_definitions(SPIRVBridgeRuntimeCore PRIVATE
    SPIRV_BRIDGE_WITHOUT_LEVEL_ZERO)
endif()

# The SYCL-spelled interface. Whatever links it has to name the core too.
file(GLOB SYCLSources CONFIGURE_DEPENDS SYCL/*.cpp)
add_library(SPIRVBridgeRuntimeSYCL OBJECT ${SYCLSources})
set_target_properties(SPIRVBridgeRuntimeSYCL PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_link_libraries(SPIRVBridgeRuntimeSYCL PUBLIC SPIRVBridgeRuntimeCore)

# Shared, so that a process has one list of devices however many of its
# libraries use the runtime.
add_library(SPIRVBridgeRuntime SHARED)
set_target_properties(SPIRVBridgeRuntime PROPERTIES
  OUTPUT_NAME spirv-bridge-runtime
  # Where it finds the PTX compiler.
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN
  SOVERSION 2)
target_compile_features(SPIRVBridgeRuntime INTERFACE cxx_std_17)
target_include_directories(SPIRVBridgeRuntime INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(SPIRVBridgeRuntime PRIVATE
  SPIRVBridgeRuntimeSYCL SPIRVBridgeRuntimeCore)
# A queue's worker may outlive a dlclose.
target_link_options(SPIRVBridgeRuntime PRIVATE
  LINKER:--exclude-libs,ALL,-z,nodelete)
