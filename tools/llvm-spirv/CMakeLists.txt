file(GLOB Sources CONFIGURE_DEPENDS *.cpp)
add_executable(llvm-spirv ${Sources})
add_executable(SPIRVBridge::llvm-spirv ALIAS llvm-spirv)
target_link_libraries(llvm-spirv PRIVATE SPIRVBridgeToolsInput)

# Clang prefers this name, wherever on PATH it is, to the plain one.
add_custom_command(TARGET llvm-spirv POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink llvm-spirv
          $<TARGET_FILE:llvm-spirv>-${LLVM_VERSION_MAJOR})

# The tool looks here before PATH. The link is not installed, so that a package
# holds no path of the machine that built it.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
file(CREATE_LINK ${SPIRV_TOOLS_DIR} ${PROJECT_BINARY_DIR}/libexec/spirv-bridge
  SYMBOLIC)

# A SYCL build runs the tool once per device image, and loading and relocating
# shared libraries would take longer than translating a small one.
if(NOT Sanitized)
  target_link_options(llvm-spirv PRIVATE -no-pie -static-libstdc++
    -static-libgcc LINKER:--gc-sections LINKER:--as-needed)
endif()
