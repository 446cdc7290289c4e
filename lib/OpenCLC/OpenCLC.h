// The compiler from OpenCL C to SPIR-V, libspirv-bridge-opencl-c.so, which the
// OpenCL driver opens when a program gives source. Any number of threads may
// call it at once.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_OPENCLC_OPENCLC_H
#define SPIRV_BRIDGE_OPENCLC_OPENCLC_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(readability-identifier-naming)

typedef struct {
  /// As an #include names it.
  const char *name;
  const char *text;
  size_t size;
} spirv_bridge_clc_header;

typedef struct {
  const char *source;
  size_t size;
  /// As clBuildProgram takes them.
  const char *options;
  /// These are searched before any folder. The first of a name counts.
  const spirv_bridge_clc_header *headers;
  size_t num_headers;
  /// The device's extensions and `__opencl_c_` features, between spaces.
  const char *features;
  /// The newest that the device takes, as in a module's header.
  uint32_t spirv_version;
  uint32_t address_bits;
} spirv_bridge_clc_request;

typedef enum {
  SPIRV_BRIDGE_CLC_COMPILED,
  SPIRV_BRIDGE_CLC_BAD_OPTIONS,
  SPIRV_BRIDGE_CLC_FAILED,
} spirv_bridge_clc_status;

typedef struct {
  spirv_bridge_clc_status status;
  const char *log;
  const void *spirv;
  size_t size;
  /// A line for each kernel: its name, a space, and CL_KERNEL_ATTRIBUTES.
  const char *attributes;
  /// Those of the options that also concern the compiler of the SPIR-V, with
  /// -cl-uniform-work-group-size where the language implies it.
  const char *device_options;
} spirv_bridge_clc_result;

/// Returns null only when memory runs out.
__attribute__((visibility("default"))) const spirv_bridge_clc_result *
spirv_bridge_clc_compile(const spirv_bridge_clc_request *request);

__attribute__((visibility("default"))) void
spirv_bridge_clc_free(const spirv_bridge_clc_result *result);

// NOLINTEND(readability-identifier-naming)

#ifdef __cplusplus
}
#endif

#endif // SPIRV_BRIDGE_OPENCLC_OPENCLC_H
