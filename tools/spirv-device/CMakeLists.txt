add_executable(spirv-device Main.cpp List.cpp Check.cpp Run.cpp Values.cpp)
# LLVM's support library gives the tool its options, JSON and numbers.
target_include_directories(spirv-device SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(spirv-device PRIVATE SPIRVBridgeRuntime LLVMSupport)
target_link_options(spirv-device PRIVATE LINKER:--as-needed)
