# Keeps what is installed from needing the builder's own glibc and libgcc.
add_library(SPIRVBridgeOldGlibc OBJECT OldGlibc.cpp)
set_target_properties(SPIRVBridgeOldGlibc PROPERTIES POSITION_INDEPENDENT_CODE ON)
foreach(Target llvm-spirv spirv-device spirv-to-ptx SPIRVBridgeC SPIRVBridgePTX
    SPIRVBridgeOpenCLC SPIRVBridgeOpenCL SPIRVBridgeRuntime)
  if(TARGET ${Target})
    # The static libgcc has the conversions of half, which GCC 11's lacks.
    target_link_libraries(${Target} PRIVATE SPIRVBridgeOldGlibc gcc)
  endif()
endforeach()
