add_executable(llvm-spirv CommandLine.cpp Diagnostics.cpp Flags.cpp Heap.cpp
  InputFile.cpp OutputFile.cpp SPIRVTools.cpp SpecConstants.cpp main.cpp)
add_executable(SPIRVBridge::llvm-spirv ALIAS llvm-spirv)
target_compile_definitions(llvm-spirv PRIVATE
  SPIRV_BRIDGE_VERSION="${PROJECT_VERSION}")
set_source_files_properties(SPIRVTools.cpp PROPERTIES
  COMPILE_DEFINITIONS SPIRV_TOOLS_DIR="${SPIRV_TOOLS_DIR}")
target_link_libraries(llvm-spirv PRIVATE SPIRVBridge
  LLVMAsmParser LLVMBitReader LLVMBitWriter)

# A SYCL build runs the tool once per device image, and loading and relocating
# shared libraries would take longer than translating a small one.
if(NOT SPIRV_BRIDGE_FUZZ AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_link_options(llvm-spirv PRIVATE -no-pie -static-libstdc++
    -static-libgcc LINKER:--gc-sections LINKER:--as-needed)
endif()
