add_executable(module-test Inputs/ModuleTest.cpp)
target_link_libraries(module-test PRIVATE SPIRVBridgeBinary)
