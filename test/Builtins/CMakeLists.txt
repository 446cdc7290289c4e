# A program that tests here and in Extensions/ run.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/bin)
add_executable(shared-context Inputs/SharedContext.cpp)
target_link_libraries(shared-context PRIVATE SPIRVBridge LLVMIRReader)
