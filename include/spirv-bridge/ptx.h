// The compiler from SPIR-V to PTX, libspirv-bridge-ptx.so. Any number of
// threads may call it at once. docs/cuda.md has the calling convention.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_PTX_H
#define SPIRV_BRIDGE_PTX_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(readability-identifier-naming)

/// The last parameter of a kernel that takes a range. It places the launch's
/// grid within an index space that may need several.
typedef struct {
  uint64_t global_size[3], global_offset[3], num_groups[3];
  /// The work-group that block 0 of this grid is.
  uint64_t first_group[3];
  /// The size of a full work-group; the block may be a smaller, last one.
  uint32_t enqueued_local_size[3];
  uint32_t dimensions;
} spirv_bridge_ptx_range;

/// A pointer to work-group memory is passed as a 32-bit offset into the dynamic
/// shared memory: a multiple of this, other than 0.
enum { SPIRV_BRIDGE_PTX_LOCAL_ALIGNMENT = 128 };

/// With SPIRV_BRIDGE_PTX_IMPORT_VARIABLES, the array that the loader fills with
/// the addresses of the result's variables.
#define SPIRV_BRIDGE_PTX_VARIABLE_TABLE "spirv_variables"
/// With SPIRV_BRIDGE_PTX_ONLY_VARIABLES, a variable is named by this and its
/// id.
#define SPIRV_BRIDGE_PTX_VARIABLE_PREFIX "spirv_variable_"

enum {
  /// Kernels take a spirv_bridge_ptx_range, even if they need none.
  SPIRV_BRIDGE_PTX_RANGE = 1,
  /// Module variables are another PTX module's, so that kernels which are
  /// compiled apart can share them.
  SPIRV_BRIDGE_PTX_IMPORT_VARIABLES = 2,
  /// Makes that other module: all variables, and no kernel.
  SPIRV_BRIDGE_PTX_ONLY_VARIABLES = 4,
  /// An architecture that LLVM does not know yet gets the PTX of an older one.
  SPIRV_BRIDGE_PTX_NEAREST_ARCH = 8,
};

typedef struct {
  uint32_t id;
  uint64_t bits;
} spirv_bridge_ptx_constant;

typedef struct {
  /// Such as "sm_90"; sm_70 is the oldest.
  const char *arch;
  /// The kernels to compile; none means all.
  const char *const *kernels;
  size_t num_kernels;
  /// New values for specialization constants.
  const spirv_bridge_ptx_constant *constants;
  size_t num_constants;
  uint32_t flags;
} spirv_bridge_ptx_options;

enum {
  /// The kernels take a range: it was asked for, or one reads the dimensions.
  SPIRV_BRIDGE_PTX_TAKES_RANGE = 1,
  /// Some code asks for a size or an id of its work-group or sub-group.
  SPIRV_BRIDGE_PTX_SEES_GROUPS = 2,
  /// The driver cannot know how deep the stack gets, as with recursion.
  SPIRV_BRIDGE_PTX_OPEN_STACK = 4,
};

typedef struct {
  /// Exactly one of the two is null.
  const char *ptx, *error;
  /// A line each.
  const char *warnings;
  /// What PTX calls each kernel, in the order asked for, else the module's.
  const char *const *entries;
  size_t num_entries;
  /// The ids of the variables whose addresses the table is to hold.
  const uint32_t *variables;
  size_t num_variables;
  uint32_t facts;
} spirv_bridge_ptx_result;

/// Returns null only when memory runs out.
__attribute__((visibility("default"))) const spirv_bridge_ptx_result *
spirv_bridge_ptx_compile(const void *spirv, size_t size,
                         const spirv_bridge_ptx_options *options);

__attribute__((visibility("default"))) void
spirv_bridge_ptx_free(const spirv_bridge_ptx_result *result);

// NOLINTEND(readability-identifier-naming)

#ifdef __cplusplus
}
#endif

#endif // SPIRV_BRIDGE_PTX_H
