add_library(SPIRVBridgeC SHARED CAPI.cpp Job.cpp Result.cpp)
add_library(SPIRVBridge::SPIRVBridgeC ALIAS SPIRVBridgeC)
set_target_properties(SPIRVBridgeC PROPERTIES
  OUTPUT_NAME spirv-bridge
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR})
set_source_files_properties(CAPI.cpp PROPERTIES
  COMPILE_DEFINITIONS SPIRV_BRIDGE_VERSION="${PROJECT_VERSION}")
target_include_directories(SPIRVBridgeC INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(SPIRVBridgeC PRIVATE SPIRVBridgeCommandLine)
export_only(SPIRVBridgeC ${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)

# A host such as Julia brings a C++ library of its own, which may be older.
if(NOT Sanitized)
  target_link_options(SPIRVBridgeC PRIVATE -static-libstdc++ LINKER:-z,defs)
endif()
