# CPack reads this once for each kind of package.
if(NOT CPACK_GENERATOR STREQUAL DEB)
  set(CPACK_PACKAGING_INSTALL_PREFIX /)
endif()
