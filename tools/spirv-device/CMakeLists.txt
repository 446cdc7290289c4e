add_executable(spirv-device
  Main.cpp List.cpp Check.cpp Exec.cpp Run.cpp Values.cpp)
target_compile_definitions(spirv-device PRIVATE
  SPIRV_BRIDGE_VERSION="${PROJECT_VERSION}")
target_link_libraries(spirv-device PRIVATE
  SPIRVBridgeRuntimeSYCL SPIRVBridgeRuntimeCore
  SPIRVBridgeToolsInput)
# The PTX compiler and the OpenCL driver are opened by name.
set_target_properties(spirv-device PROPERTIES BUILD_RPATH $ORIGIN/../lib)
# A driver that needs a newer libstdc++ than the system's, as conda's Intel
# runtime does, loads only into a process that has not loaded the system's.
target_link_options(spirv-device PRIVATE
  -static-libstdc++ -static-libgcc LINKER:--as-needed)
