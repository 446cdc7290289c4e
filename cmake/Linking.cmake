# How the shared libraries and the tools are linked.

# The shared library exports what the version script Map names, and keeps only
# the code that this reaches.
function(export_only Target Map)
  target_link_options(${Target} PRIVATE
    LINKER:--version-script=${Map} LINKER:--gc-sections LINKER:--as-needed)
  set_property(TARGET ${Target} APPEND PROPERTY LINK_DEPENDS ${Map})
endfunction()

# A sanitizer has to replace the shared C++ library's functions.
if(SPIRV_BRIDGE_FUZZ OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  set(Sanitized TRUE)
else()
  set(Sanitized FALSE)
endif()
