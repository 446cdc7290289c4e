# CPack runs this on the staged files. It adds what a package has and a plain
# installation has not.
set(Root ${CPACK_TEMPORARY_DIRECTORY})
set(Prefix ${Root}${CPACK_PACKAGING_INSTALL_PREFIX})

# The tools look in libexec/spirv-bridge for the programs of SPIRV-Tools.
# conda-forge's programs look in ../lib for their libraries. They crash with an
# older libstdc++ than their own, although it has all the symbols they name.
set(From ${CPACK_SPIRV_TOOLS_DIR})
file(COPY ${From}/spirv-as ${From}/spirv-dis ${From}/spirv-val
  DESTINATION ${Prefix}/libexec/spirv-bridge NO_SOURCE_PERMISSIONS
  FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
    WORLD_READ WORLD_EXECUTE)
file(MAKE_DIRECTORY ${Prefix}/libexec/lib)
foreach(Library libSPIRV-Tools.so libstdc++.so.6 libgcc_s.so.1)
  if(EXISTS ${From}/../lib/${Library})
    execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND ${CPACK_STRIP_PROGRAM}
      ${From}/../lib/${Library} -o ${Prefix}/libexec/lib/${Library})
    file(CHMOD ${Prefix}/libexec/lib/${Library}
      PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
  endif()
endforeach()

set(Registration ${Prefix}/etc/OpenCL/vendors/spirv-bridge.icd)
if(CPACK_GENERATOR STREQUAL DEB)
  # Not as a configuration file, which removing the package would leave behind.
  if(CPACK_REGISTER_DRIVER)
    file(COPY ${Registration} DESTINATION ${Root}/etc/OpenCL/vendors)
  endif()
elseif(EXISTS ${Registration})
  # The archive's folder is not known, so the loader has to search for the name.
  file(STRINGS ${Registration} Driver)
  cmake_path(GET Driver FILENAME Driver)
  file(WRITE ${Registration} "${Driver}\n")
endif()
