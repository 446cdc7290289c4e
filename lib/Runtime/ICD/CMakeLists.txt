# The OpenCL driver.
file(GLOB Sources CONFIGURE_DEPENDS *.cpp)
add_library(SPIRVBridgeOpenCL SHARED ${Sources})
set_target_properties(SPIRVBridgeOpenCL PROPERTIES
  OUTPUT_NAME spirv-bridge-opencl SOVERSION 0
  # Where it finds the two compilers.
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)
target_compile_definitions(SPIRVBridgeOpenCL PRIVATE
  SPIRV_BRIDGE_VERSION="${PROJECT_VERSION}")
target_include_directories(SPIRVBridgeOpenCL PRIVATE
  ${PROJECT_SOURCE_DIR}/lib/OpenCLC)
target_include_directories(SPIRVBridgeOpenCL SYSTEM PRIVATE
  ${OPENCL_INCLUDE_DIR})
target_link_libraries(SPIRVBridgeOpenCL PRIVATE SPIRVBridgeRuntimeCore)
target_precompile_headers(SPIRVBridgeOpenCL PRIVATE <algorithm> Entry.h)
target_compile_options(SPIRVBridgeOpenCL PRIVATE
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
export_only(SPIRVBridgeOpenCL ${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
# The loader has functions of the same names, and handles outlive its dlclose.
target_link_options(SPIRVBridgeOpenCL PRIVATE LINKER:-Bsymbolic,-z,nodelete)
# A driver beneath may need a newer libstdc++ than the system's.
if(NOT Sanitized)
  target_link_options(SPIRVBridgeOpenCL PRIVATE
    -static-libstdc++ LINKER:--no-undefined)
endif()

# For OCL_ICD_VENDORS.
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/etc/OpenCL/vendors/spirv-bridge.icd
  CONTENT "$<TARGET_SONAME_FILE:SPIRVBridgeOpenCL>\n")
