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
set_target_properties(LLVMSPIRVLib PROPERTIES POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_link_libraries(LLVMSPIRVLib PUBLIC ${LLVMComponents})
set(Libraries LLVMSPIRVLib)

# Modules cross this API, so a shared form needs the shared LLVM of its host.
if(TARGET LLVM)
  list(APPEND Libraries LLVMSPIRVLibShared)
  # What it exports is compiled again, since the archives hide everything.
  add_library(LLVMSPIRVLibShared SHARED LLVMSPIRVLib.cpp ../Support/Options.cpp)
  target_link_libraries(LLVMSPIRVLibShared PUBLIC LLVM PRIVATE
    $<TARGET_FILE:SPIRVBridge> SPIRVBridgeBinary)
  # The soname is not the Khronos library's, whose classes have other layouts.
  set_target_properties(LLVMSPIRVLibShared PROPERTIES OUTPUT_NAME LLVMSPIRVLib
    SOVERSION ${LLVM_VERSION_MAJOR}-bridge${PROJECT_VERSION}
    VISIBILITY_INLINES_HIDDEN ON)
  export_only(LLVMSPIRVLibShared ${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
endif()

foreach(Library ${Libraries})
  add_library(SPIRVBridge::${Library} ALIAS ${Library})
  add_dependencies(${Library} SPIRVBridge)
  target_compile_features(${Library} INTERFACE cxx_std_17)
  target_include_directories(${Library} SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
  target_include_directories(${Library} PUBLIC
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include;${Include}>"
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/LLVMSPIRVLib>
    $<BUILD_INTERFACE:${Include}/LLVMSPIRVLib>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/LLVMSPIRVLib>
    PRIVATE $<TARGET_PROPERTY:SPIRVBridgeBinary,INCLUDE_DIRECTORIES>)
endforeach()
