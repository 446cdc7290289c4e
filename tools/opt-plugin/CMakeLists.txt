add_library(SPIRVBridgePlugin MODULE Plugin.cpp)
set_target_properties(SPIRVBridgePlugin PROPERTIES PREFIX "")
# Only our own archives: LLVM has to be the copy that opt already has.
target_link_libraries(SPIRVBridgePlugin PRIVATE
  $<TARGET_FILE:SPIRVBridge> SPIRVBridgeBinary)
add_dependencies(SPIRVBridgePlugin SPIRVBridge)
target_include_directories(SPIRVBridgePlugin SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
