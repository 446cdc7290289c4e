set(Overlay ${PROJECT_SOURCE_DIR}/lib/SPIRV/Binary/overlay.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${Overlay})
file(READ ${Overlay} Json)
string(JSON Extensions GET "${Json}" extensions)
string(REGEX MATCHALL "\"SPV_[A-Za-z0-9_]+\" *:" Names "${Extensions}")
list(TRANSFORM Names REPLACE "\"(.*)\".*" "EXT(\\1)\n")
list(JOIN Names "" Rows)
set(Include ${PROJECT_BINARY_DIR}/include)
file(CONFIGURE OUTPUT ${Include}/LLVMSPIRVLib/LLVMSPIRVExtensions.inc
  CONTENT "// Generated: one row for each supported extension.\n${Rows}")

# It holds the whole translator, because its users link this one name.
add_library(LLVMSPIRVLib STATIC LLVMSPIRVLib.cpp
  $<TARGET_OBJECTS:SPIRVBridge> $<TARGET_OBJECTS:SPIRVBridgeBinary>)
add_library(SPIRVBridge::LLVMSPIRVLib ALIAS LLVMSPIRVLib)
add_dependencies(LLVMSPIRVLib SPIRVBridge)
set_target_properties(LLVMSPIRVLib PROPERTIES POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_compile_features(LLVMSPIRVLib INTERFACE cxx_std_17)
target_link_libraries(LLVMSPIRVLib PUBLIC ${LLVMComponents})
target_include_directories(LLVMSPIRVLib SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_include_directories(LLVMSPIRVLib PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include;${Include}>"
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/LLVMSPIRVLib>
  $<BUILD_INTERFACE:${Include}/LLVMSPIRVLib>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/LLVMSPIRVLib>)
