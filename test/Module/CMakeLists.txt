add_executable(module-test Inputs/ModuleTest.cpp)
target_link_libraries(module-test PRIVATE SPIRVBridgeBinary)

if(SPIRV_BRIDGE_RUNTIME)
  add_executable(kernel-cost ${PROJECT_SOURCE_DIR}/bench/kernel_cost.cpp)
  target_link_libraries(kernel-cost PRIVATE SPIRVBridgeRuntime SPIRVBridgeBinary)
  add_executable(module-variables Inputs/Variables.cpp)
  target_link_libraries(module-variables PRIVATE SPIRVBridgeRuntime)
endif()
