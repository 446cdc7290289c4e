add_executable(example-scratch scratch_host.cpp)
target_link_libraries(example-scratch PRIVATE SPIRVBridgeRuntime)

add_executable(example-pipeline pipeline.cpp)
target_link_libraries(example-pipeline PRIVATE SPIRVBridgeRuntime)
