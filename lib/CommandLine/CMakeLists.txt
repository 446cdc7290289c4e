# What the tools and the C API share. It is not installed: it sets an option of
# LLVM's, which only a program with an LLVM of its own may do.
file(GLOB Sources CONFIGURE_DEPENDS *.cpp)
add_library(SPIRVBridgeCommandLine STATIC ${Sources})
set_target_properties(SPIRVBridgeCommandLine PROPERTIES POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
set_source_files_properties(CommandLine.cpp PROPERTIES
  COMPILE_DEFINITIONS SPIRV_BRIDGE_VERSION="${PROJECT_VERSION}")
target_include_directories(SPIRVBridgeCommandLine PUBLIC ..)
target_link_libraries(SPIRVBridgeCommandLine PUBLIC SPIRVBridge
  LLVMAsmParser LLVMBitReader LLVMBitWriter)
