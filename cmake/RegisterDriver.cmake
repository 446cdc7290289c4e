# CPack runs this on the staged package. It puts the OpenCL driver's .icd file
# where the ICD loader looks, which no other way of installing does.
set(Root ${CPACK_TEMPORARY_DIRECTORY})
file(COPY
  ${Root}${CPACK_PACKAGING_INSTALL_PREFIX}/etc/OpenCL/vendors/spirv-bridge.icd
  DESTINATION ${Root}/etc/OpenCL/vendors)
