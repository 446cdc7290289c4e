# Binary/ and ../Module are a library of their own, because the runtime uses
# them without LLVM.
set(Generated ${CMAKE_CURRENT_BINARY_DIR}/Binary/Enums.inc
              ${CMAKE_CURRENT_BINARY_DIR}/Binary/Tables.inc)
add_custom_command(OUTPUT ${Generated}
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/Binary/generate.py
          ${SPIRV_GRAMMAR_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/Binary/overlay.json
          ${CMAKE_CURRENT_BINARY_DIR}/Binary
  DEPENDS Binary/generate.py Binary/overlay.json
          ${SPIRV_GRAMMAR_DIR}/spirv.core.grammar.json
  COMMENT "Generating the SPIR-V grammar tables")

# The link puts Module/ on the include path without the rest of lib/.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/lib/Module
  ${CMAKE_CURRENT_BINARY_DIR}/Module SYMBOLIC)
file(GLOB BinarySources CONFIGURE_DEPENDS Binary/*.cpp ../Module/*.cpp)
add_library(SPIRVBridgeBinary STATIC ${BinarySources} ${Generated})
target_include_directories(SPIRVBridgeBinary PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
  $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

file(GLOB_RECURSE Sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM Sources ${BinarySources}
  ${CMAKE_CURRENT_SOURCE_DIR}/Compat/LLVMSPIRVLib.cpp)
add_library(SPIRVBridge STATIC ${Sources})
add_library(SPIRVBridge::SPIRVBridge ALIAS SPIRVBridge)
target_include_directories(SPIRVBridge SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
# LLVM's components rather than libLLVM, which is slow to load. A program that
# links libLLVM itself takes nothing from them.
set(LLVMComponents
  LLVMAnalysis LLVMCore LLVMDemangle LLVMScalarOpts LLVMSupport
  LLVMTargetParser LLVMTransformUtils)
target_link_libraries(SPIRVBridge PUBLIC SPIRVBridgeBinary ${LLVMComponents})
target_compile_features(SPIRVBridge INTERFACE cxx_std_17)
target_precompile_headers(SPIRVBridge PRIVATE
  <llvm/ADT/SetVector.h> <llvm/ADT/StringExtras.h> <llvm/ADT/StringSwitch.h>
  <llvm/IR/DebugInfoMetadata.h> <llvm/IR/Dominators.h> <llvm/IR/IRBuilder.h>
  <llvm/IR/InstIterator.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>
  <llvm/IR/TypedPointerType.h> <llvm/Support/Error.h> <map> <span>)
# Without this flag ccache cannot reuse what was built on a precompiled header.
target_compile_options(SPIRVBridge PRIVATE
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
# Hidden, so that a shared library which takes these in does not export them.
set_target_properties(SPIRVBridge SPIRVBridgeBinary PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

add_subdirectory(Compat)
