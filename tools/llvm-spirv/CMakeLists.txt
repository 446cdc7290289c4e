file(GLOB Sources CONFIGURE_DEPENDS *.cpp)
add_executable(llvm-spirv ${Sources})
add_executable(SPIRVBridge::llvm-spirv ALIAS llvm-spirv)
target_compile_definitions(llvm-spirv PRIVATE
  SPIRV_BRIDGE_VERSION="${PROJECT_VERSION}")
set_source_files_properties(SPIRVTools.cpp PROPERTIES
  COMPILE_DEFINITIONS SPIRV_TOOLS_DIR="${SPIRV_TOOLS_DIR}")
target_link_libraries(llvm-spirv PRIVATE SPIRVBridge
  LLVMAsmParser LLVMBitReader LLVMBitWriter)

# Clang prefers this name, wherever on PATH it is, to the plain one.
add_custom_command(TARGET llvm-spirv POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink llvm-spirv
          $<TARGET_FILE:llvm-spirv>-${LLVM_VERSION_MAJOR})

# A SYCL build runs the tool once per device image, and loading and relocating
# shared libraries would take longer than translating a small one.
if(NOT SPIRV_BRIDGE_FUZZ AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_link_options(llvm-spirv PRIVATE -no-pie -static-libstdc++
    -static-libgcc LINKER:--gc-sections LINKER:--as-needed)
endif()
