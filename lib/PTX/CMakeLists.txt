# The compiler from SPIR-V to PTX. It holds its own copy of LLVM and libdevice,
# so a machine that runs kernels needs only NVIDIA's driver.
find_file(LIBDEVICE_PATH libdevice.10.bc
  HINTS ${DevPrefix}/../cuda ENV CUDA_HOME PATHS /usr/local/cuda
  PATH_SUFFIXES nvvm/libdevice DOC "NVIDIA's libdevice")

if(LLVM_VERSION_MAJOR LESS 22 OR NOT NVPTX IN_LIST LLVM_TARGETS_TO_BUILD)
  message(NOTICE "NVIDIA GPUs are left out: for them, build with LLVM 22 and "
    "its NVPTX target")
  return()
elseif(NOT LIBDEVICE_PATH)
  message(NOTICE "NVIDIA GPUs are left out: install libdevice.10.bc (the CUDA "
    "toolkit, or conda-forge's cuda-nvvm-tools) and set LIBDEVICE_PATH to it")
  return()
endif()

file(GLOB_RECURSE Sources CONFIGURE_DEPENDS *.cpp)
add_library(SPIRVBridgePTX SHARED ${Sources})
add_library(SPIRVBridge::SPIRVBridgePTX ALIAS SPIRVBridgePTX)
set_target_properties(SPIRVBridgePTX PROPERTIES
  OUTPUT_NAME spirv-bridge-ptx SOVERSION 0
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(SPIRVBridgePTX INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(SPIRVBridgePTX PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(SPIRVBridgePTX PRIVATE SPIRVBridge LLVMBitReader
  LLVMLinker LLVMNVPTXCodeGen LLVMNVPTXDesc LLVMNVPTXInfo LLVMPasses LLVMipo)
target_precompile_headers(SPIRVBridgePTX PRIVATE
  <llvm/IR/IRBuilder.h> <llvm/IR/Module.h>)
target_compile_options(SPIRVBridgePTX PRIVATE
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
set_source_files_properties(Libraries.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON
  COMPILE_DEFINITIONS "LIBDEVICE_PATH=\"${LIBDEVICE_PATH}\""
  OBJECT_DEPENDS ${LIBDEVICE_PATH})
export_only(SPIRVBridgePTX ${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
if(NOT Sanitized)
  target_link_options(SPIRVBridgePTX PRIVATE -static-libstdc++)
endif()
