cmake_minimum_required(VERSION 3.25)
project(spirv-bridge VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "A translator between LLVM IR and SPIR-V, and a device runtime")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# A parent project's flags may turn exceptions off, as LLVM's do.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -fexceptions
  "$<$<CONFIG:Release>:-ffunction-sections;-fdata-sections>")

option(SPIRV_BRIDGE_RUNTIME "Build the device runtime and spirv-device"
  ${PROJECT_IS_TOP_LEVEL})
option(SPIRV_BRIDGE_PTX
  "Build the compiler from SPIR-V to PTX, if its libraries are found"
  ${PROJECT_IS_TOP_LEVEL})
option(SPIRV_BRIDGE_FUZZ "Build the libFuzzer targets" OFF)

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Linking.cmake)

add_subdirectory(lib/SPIRV)
add_subdirectory(lib/CommandLine)
add_subdirectory(lib/CAPI)
add_subdirectory(tools/common)
add_subdirectory(tools/llvm-spirv)
if(SPIRV_BRIDGE_PTX AND NOT SPIRV_BRIDGE_FUZZ)
  add_subdirectory(lib/PTX)
endif()
if(TARGET SPIRVBridgePTX)
  add_subdirectory(tools/spirv-to-ptx)
endif()
if(SPIRV_BRIDGE_RUNTIME)
  add_subdirectory(lib/Runtime)
  add_subdirectory(tools/spirv-device)
endif()
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(tools/opt-plugin)
  add_subdirectory(test)
endif()
if(PROJECT_IS_TOP_LEVEL AND SPIRV_BRIDGE_RUNTIME)
  add_subdirectory(examples)
  add_subdirectory(test/Runtime)
  add_subdirectory(test/CUDA)
  add_subdirectory(test/Fuzz)
endif()

include(cmake/Package.cmake)
