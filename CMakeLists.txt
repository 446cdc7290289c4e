cmake_minimum_required(VERSION 3.25)
project(spirv-bridge VERSION 0.1.0 LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)

option(SPIRV_BRIDGE_FUZZ "Build the libFuzzer targets" OFF)

include(GNUInstallDirs)
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_path(SPIRV_GRAMMAR_DIR spirv.core.grammar.json
  PATH_SUFFIXES spirv/unified1 REQUIRED)
find_path(SPIRV_TOOLS_DIR spirv-val PATH_SUFFIXES bin
  DOC "The folder of spirv-as, spirv-dis and spirv-val")

foreach(Folder lib/SPIRV lib/Runtime tools/llvm-spirv tools/spirv-device
    tools/opt-plugin test test/Runtime test/Fuzz)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${Folder}/CMakeLists.txt)
    add_subdirectory(${Folder})
  endif()
endforeach()
