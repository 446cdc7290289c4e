add_executable(spirv-to-ptx Main.cpp)
target_compile_definitions(spirv-to-ptx PRIVATE
  SPIRV_BRIDGE_VERSION="${PROJECT_VERSION}")
target_link_libraries(spirv-to-ptx PRIVATE SPIRVBridgePTX SPIRVBridgeToolsInput)
target_link_options(spirv-to-ptx PRIVATE LINKER:--gc-sections LINKER:--as-needed)
if(NOT Sanitized)
  target_link_options(spirv-to-ptx PRIVATE -static-libstdc++)
endif()
set_target_properties(spirv-to-ptx PROPERTIES
  INSTALL_RPATH $ORIGIN/../${CMAKE_INSTALL_LIBDIR})
