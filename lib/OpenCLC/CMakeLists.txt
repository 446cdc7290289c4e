# The compiler from OpenCL C to SPIR-V. It holds its own copy of Clang, LLVM and
# OpenCL C's headers, and exports none of them.
set(BaseHeader
  ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include/opencl-c-base.h)
if(LLVM_VERSION_MAJOR LESS 22 OR NOT EXISTS ${BaseHeader}
   OR NOT EXISTS ${LLVM_LIBRARY_DIR}/libclangCodeGen.a)
  message(NOTICE "OpenCL C is left out: for it, build with LLVM 22 and install "
    "Clang's static libraries (libclang-22-dev, or conda-forge's clangdev)")
  return()
endif()

# Clang's CMake package would link these to the shared libLLVM.
set(ClangLibraries CodeGen Frontend Parse Serialization Sema APINotes
  AnalysisLifetimeSafety Analysis ASTMatchers Edit AST Lex Options Basic Support)
list(TRANSFORM ClangLibraries REPLACE .+ ${LLVM_LIBRARY_DIR}/libclang\\0.a)

add_library(SPIRVBridgeOpenCLC SHARED
  Files.cpp Frontend.cpp Interface.cpp Options.cpp)
set_target_properties(SPIRVBridgeOpenCLC PROPERTIES
  OUTPUT_NAME spirv-bridge-opencl-c SOVERSION 0
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_link_libraries(SPIRVBridgeOpenCLC PRIVATE ${ClangLibraries} SPIRVBridge
  LLVMCoverage LLVMFrontendDriver LLVMFrontendHLSL LLVMFrontendOpenMP
  LLVMOption LLVMPlugins LLVMProfileData)
set(ExtensionHeader ${CMAKE_CURRENT_SOURCE_DIR}/Extensions.clh)
set_source_files_properties(Files.cpp PROPERTIES
  COMPILE_DEFINITIONS
    "BASE_HEADER_PATH=\"${BaseHeader}\";EXTENSION_HEADER_PATH=\"${ExtensionHeader}\""
  OBJECT_DEPENDS "${BaseHeader};${ExtensionHeader}")
export_only(SPIRVBridgeOpenCLC ${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
if(NOT Sanitized)
  target_link_options(SPIRVBridgeOpenCLC PRIVATE
    -static-libstdc++ LINKER:--no-undefined)
endif()
