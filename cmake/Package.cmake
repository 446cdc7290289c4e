# What is installed: the targets and headers, the CMake package, the pkg-config
# files, the Debian package and the archive.

set(Exported SPIRVBridge SPIRVBridgeBinary SPIRVBridgeC LLVMSPIRVLib llvm-spirv)
file(GLOB Headers include/spirv-bridge/*.h)
install(FILES ${Headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/spirv-bridge)
install(DIRECTORY include/LLVMSPIRVLib ${PROJECT_BINARY_DIR}/include/LLVMSPIRVLib
  TYPE INCLUDE)

if(SPIRV_BRIDGE_RUNTIME)
  list(APPEND Exported SPIRVBridgeRuntime spirv-device)
  add_library(SPIRVBridge::SPIRVBridgeRuntime ALIAS SPIRVBridgeRuntime)
  file(RELATIVE_PATH BinToLib ${CMAKE_INSTALL_FULL_BINDIR}
    ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(spirv-device PROPERTIES
    INSTALL_RPATH "$ORIGIN/${BinToLib}")
  install(DIRECTORY include/spirv-bridge/runtime
    DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/spirv-bridge
    PATTERN .clang-tidy EXCLUDE)
  install(FILES include/spirv-bridge/hw_threads.hpp
    DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/spirv-bridge)

  # Only the ICD loader opens the driver, by the path in its .icd file. That
  # path has to be absolute, so it waits for the prefix of the installation.
  install(TARGETS SPIRVBridgeOpenCL LIBRARY NAMELINK_SKIP)
  install(CODE "
    set(Driver [[${CMAKE_INSTALL_LIBDIR}/$<TARGET_SONAME_FILE_NAME:SPIRVBridgeOpenCL>]])
    cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX OUTPUT_VARIABLE Prefix)
    cmake_path(ABSOLUTE_PATH Driver BASE_DIRECTORY \"\${Prefix}\")
    file(WRITE [[${PROJECT_BINARY_DIR}/package/spirv-bridge.icd]] \"\${Driver}\\n\")")
  install(FILES ${PROJECT_BINARY_DIR}/package/spirv-bridge.icd
    DESTINATION ${CMAKE_INSTALL_SYSCONFDIR}/OpenCL/vendors)
endif()
if(TARGET SPIRVBridgeOpenCLC)
  install(TARGETS SPIRVBridgeOpenCLC LIBRARY NAMELINK_SKIP)
endif()
if(TARGET SPIRVBridgePTX)
  list(APPEND Exported SPIRVBridgePTX spirv-to-ptx)
endif()
install(TARGETS ${Exported} EXPORT SPIRVBridgeTargets)
install(PROGRAMS $<TARGET_FILE:llvm-spirv>-${LLVM_VERSION_MAJOR} TYPE BIN)
# With the plain name of the shared form, -lLLVMSPIRVLib would no longer find
# the archive.
if(TARGET LLVMSPIRVLibShared)
  if(NOT BUILD_SHARED_LIBS)
    set(PlainName NAMELINK_SKIP)
  endif()
  install(TARGETS LLVMSPIRVLibShared EXPORT SPIRVBridgeTargets
    LIBRARY ${PlainName})
endif()
if(TARGET SPIRVBridgePlugin)
  install(TARGETS SPIRVBridgePlugin DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()

include(CMakePackageConfigHelpers)
set(PackageDir ${CMAKE_INSTALL_LIBDIR}/cmake/SPIRVBridge)
install(EXPORT SPIRVBridgeTargets NAMESPACE SPIRVBridge::
  DESTINATION ${PackageDir})
configure_file(cmake/SPIRVBridgeConfig.cmake.in
  package/SPIRVBridgeConfig.cmake @ONLY)
# Before 1.0, a minor release may ask for changes; CHANGELOG.md lists them.
write_basic_package_version_file(package/SPIRVBridgeConfigVersion.cmake
  COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/SPIRVBridgeConfig.cmake
  ${PROJECT_BINARY_DIR}/package/SPIRVBridgeConfigVersion.cmake
  DESTINATION ${PackageDir})

# Relative paths let the installed tree be moved.
file(RELATIVE_PATH PkgConfigToInclude ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
  ${CMAKE_INSTALL_FULL_INCLUDEDIR})
foreach(Name LLVMSPIRVLib spirv-bridge)
  configure_file(cmake/${Name}.pc.in package/${Name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/package/${Name}.pc
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

# Under our own name, also where a parent project installs us.
set(Documents ${CMAKE_INSTALL_DATAROOTDIR}/doc/${PROJECT_NAME})
if(PROJECT_IS_TOP_LEVEL)
  set(Documents ${CMAKE_INSTALL_DOCDIR})
endif()
install(FILES LICENSE NOTICE.md DESTINATION ${Documents})
install(DIRECTORY licenses DESTINATION ${Documents})

if(PROJECT_IS_TOP_LEVEL)
  install(FILES README.md CHANGELOG.md CONTRIBUTING.md TYPE DOC)
  install(DIRECTORY docs examples TYPE DOC
    PATTERN CMakeLists.txt EXCLUDE PATTERN demo.sh EXCLUDE
    PATTERN __pycache__ EXCLUDE)

  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/PackageOptions.cmake)
  set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/FinishPackage.cmake)
  set(CPACK_SPIRV_TOOLS_DIR ${SPIRV_TOOLS_DIR})
  set(CPACK_STRIP_PROGRAM ${CMAKE_STRIP})
  set(CPACK_PACKAGE_FILE_NAME
    ${PROJECT_NAME}-${PROJECT_VERSION}-llvm${LLVM_VERSION_MAJOR}-linux-${CMAKE_SYSTEM_PROCESSOR})
  # Debian's own packages have /usr/bin/llvm-spirv and /usr/include/LLVMSPIRVLib.
  set(CPACK_PACKAGING_INSTALL_PREFIX /opt/spirv-bridge)
  # The newest LLVM's is the plain package; the others can stand beside it.
  if(LLVM_VERSION_MAJOR LESS 22)
    set(CPACK_PACKAGE_NAME spirv-bridge-${LLVM_VERSION_MAJOR})
    string(APPEND CPACK_PACKAGING_INSTALL_PREFIX -${LLVM_VERSION_MAJOR})
  endif()
  set(CPACK_DEBIAN_PACKAGE_RELEASE llvm${LLVM_VERSION_MAJOR})
  set(CPACK_PACKAGE_CONTACT "The spirv-bridge project"
    CACHE STRING "The maintainer that the Debian package names")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ocl-icd-libopencl1)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "llvm-${LLVM_VERSION_MAJOR}-dev, libze1")
  if(TARGET SPIRVBridgeOpenCL AND TARGET SPIRVBridgePTX)
    set(CPACK_REGISTER_DRIVER ON)
  endif()
  include(CPack)
endif()
