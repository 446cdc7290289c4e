add_executable(example-scratch scratch_host.cpp)
target_link_libraries(example-scratch PRIVATE SPIRVBridgeRuntime)
