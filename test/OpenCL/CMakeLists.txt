# The OpenCL program that the lit tests of OpenCL/ run through the driver.
find_library(OPENCL_LOADER OpenCL)
if(OPENCL_LOADER)
  add_executable(opencl-test
    Inputs/Main.cpp Inputs/Commands.cpp Inputs/Errors.cpp Inputs/Images.cpp
    Inputs/Programs.cpp)
  set_target_properties(opencl-test PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/OpenCL/bin)
  target_include_directories(opencl-test SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
  target_link_libraries(opencl-test PRIVATE ${OPENCL_LOADER} pthread)
  # Nothing is gained by optimising it.
  target_compile_options(opencl-test PRIVATE -O0)
  # Intel's runtime needs a newer libstdc++ than the system's.
  target_link_options(opencl-test PRIVATE -static-libstdc++)
endif()
