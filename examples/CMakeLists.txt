add_executable(example-scratch scratch_host.cpp)
target_link_libraries(example-scratch PRIVATE SPIRVBridgeRuntime)

add_executable(example-pipeline pipeline.cpp)
target_link_libraries(example-pipeline PRIVATE SPIRVBridgeRuntime)

find_library(OPENCL_LIBRARY OpenCL REQUIRED)
add_executable(example-squares squares.c)
target_include_directories(example-squares SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
target_link_libraries(example-squares PRIVATE ${OPENCL_LIBRARY})

# With these, the guides take the build folder for an installation.
set(Documents ${PROJECT_BINARY_DIR}/share/doc/spirv-bridge)
file(MAKE_DIRECTORY ${Documents})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${Documents}/examples SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/spirv-bridge
  ${PROJECT_BINARY_DIR}/include/spirv-bridge SYMBOLIC)
