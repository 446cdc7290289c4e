// The compiler from SPIR-V to PTX, libspirv-bridge-ptx.so. Any number of
// threads may call it at once. docs/spirv-to-ptx.md has the calling
// convention.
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

/// Where printf writes with SPIRV_BRIDGE_PTX_OUTPUT_RING, for a thread of the
/// host that reads while the kernel runs. Positions count words, and only grow.
///
/// A record starts with a word that is written last, and holds its number of
/// words and, in the high half, SPIRV_BRIDGE_PTX_RECORD_MARK. Two words follow
/// for the format and for each lane of each argument: a
/// spirv_bridge_ptx_print_item and the value. A string's value is its length,
/// and its bytes follow in whole words. A record of one word stands for one
/// that is larger than the ring. The host zeroes the words that it has read.
typedef struct {
  /// The addresses of the ring, of the position up to which the host has read,
  /// and of the position up to which the device has claimed words.
  uint64_t words, read, claimed;
  /// A power of two.
  uint64_t num_words;
} spirv_bridge_ptx_output_ring;

enum { SPIRV_BRIDGE_PTX_RECORD_MARK = 0x7FF5D3A9 };

enum {
  /// Extended with zeros.
  SPIRV_BRIDGE_PTX_PRINT_INTEGER,
  /// As a double.
  SPIRV_BRIDGE_PTX_PRINT_FLOAT,
  SPIRV_BRIDGE_PTX_PRINT_ADDRESS,
  SPIRV_BRIDGE_PTX_PRINT_STRING,
};

typedef struct {
  /// The argument's place in the call, where the format is 0.
  uint32_t argument;
  uint16_t kind, bits;
} spirv_bridge_ptx_print_item;

/// With SPIRV_BRIDGE_PTX_STACK_IN_MEMORY: a stack for each thread of the grid.
typedef struct {
  uint64_t address;
  /// Of one stack: a multiple of 16, below 4 GiB.
  uint64_t size;
} spirv_bridge_ptx_stack;

/// An image is passed as the address of one of these in the device's memory,
/// which must not change while a kernel runs.
typedef struct {
  /// The address of the first texel: a multiple of a texel's size.
  uint64_t texels;
  /// 0, or a CUtexObject of linear memory over all the texels, through which a
  /// read-only image is then read. Only for the orders R, RG and RGBA.
  uint64_t texture;
  /// In texels.
  uint64_t row_pitch, slice_pitch;
  /// The layers of an array are the third size; a size that is not used is 1.
  uint32_t size[3];
  /// SPIR-V's Image Channel Order and Image Channel Data Type.
  uint32_t channel_order, channel_type;
} spirv_bridge_ptx_image;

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
  /// Kernels take a spirv_bridge_ptx_range, even if they need none. One that is
  /// specializable takes it only if it asks where it is in the launch.
  SPIRV_BRIDGE_PTX_RANGE = 1,
  /// Module variables are another PTX module's, so that kernels which are
  /// compiled apart can share them.
  SPIRV_BRIDGE_PTX_IMPORT_VARIABLES = 2,
  /// Makes that other module: all variables, and no kernel.
  SPIRV_BRIDGE_PTX_ONLY_VARIABLES = 4,
  /// An architecture that LLVM does not know yet gets the PTX of an older one.
  SPIRV_BRIDGE_PTX_NEAREST_ARCH = 8,
  /// printf writes to a spirv_bridge_ptx_output_ring, not to CUDA's buffer.
  SPIRV_BRIDGE_PTX_OUTPUT_RING = 16,
  /// An offset into work-group memory need only suit what is stored there.
  SPIRV_BRIDGE_PTX_PACKED_LOCAL_MEMORY = 32,
  /// The result comes from the cache on disk if it is there, and goes into it.
  SPIRV_BRIDGE_PTX_CACHE = 64,
  /// The result is compiled anyway, and replaces the one in the cache.
  SPIRV_BRIDGE_PTX_REPLACE_CACHED = 128,
  /// Recursion and arrays of variable length use a spirv_bridge_ptx_stack, not
  /// CUDA's. This takes one kernel at a time.
  SPIRV_BRIDGE_PTX_STACK_IN_MEMORY = 256,
  /// The description lists inputs, and the kernel computes the same bytes
  /// whichever of them are promised. This too takes one kernel at a time.
  SPIRV_BRIDGE_PTX_SPECIALIZABLE = 512,
  /// Where they can, kernels wait for those before them in their stream. See
  /// `starts_early`.
  SPIRV_BRIDGE_PTX_EARLY_START = 1024,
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
  /// Stands for six uint32_t: the block's three sizes, and then the grid's.
  SPIRV_BRIDGE_PTX_LAUNCH_SIZES = -1,
  SPIRV_BRIDGE_PTX_KNOWN_ALIGNMENT = 16,
};

/// What can be promised of an input.
enum {
  /// Its value.
  SPIRV_BRIDGE_PTX_INPUT_INTEGER,
  /// That the address is a multiple of SPIRV_BRIDGE_PTX_KNOWN_ALIGNMENT.
  SPIRV_BRIDGE_PTX_INPUT_ALIGNED,
  /// That the address is the start of an allocation, and differs from the
  /// others of which this is promised.
  SPIRV_BRIDGE_PTX_INPUT_SEPARATE,
};

/// An integer or an address that a kernel gets from its launch.
typedef struct {
  /// Its place among the parameters in PTX, or SPIRV_BRIDGE_PTX_LAUNCH_SIZES.
  int32_t parameter;
  /// In bytes, within that.
  uint32_t offset, size;
  uint32_t kind;
} spirv_bridge_ptx_input;

typedef struct {
  spirv_bridge_ptx_input input;
  /// 0 for an address.
  uint64_t value;
} spirv_bridge_ptx_known_input;

/// What a kernel's launches promise. A member that is 0 promises nothing.
typedef struct {
  /// No block is larger. The kernel then gets no more registers than that fits.
  uint32_t max_work_group_size;
  const spirv_bridge_ptx_known_input *inputs;
  size_t num_inputs;
  /// One block may do the work of up to so many, if all the launch's sizes
  /// are among the inputs. See `merged_blocks`.
  uint32_t max_merged_blocks;
} spirv_bridge_ptx_promises;

typedef enum {
  /// The bytes of a number, a vector or a structure.
  SPIRV_BRIDGE_PTX_PARAMETER_VALUE,
  /// The address of global, constant or generic memory.
  SPIRV_BRIDGE_PTX_PARAMETER_ADDRESS,
  /// Work-group memory, as an offset into the dynamic shared memory.
  SPIRV_BRIDGE_PTX_PARAMETER_LOCAL_OFFSET,
  /// Hidden: a spirv_bridge_ptx_range.
  SPIRV_BRIDGE_PTX_PARAMETER_RANGE,
  /// Hidden: a spirv_bridge_ptx_output_ring.
  SPIRV_BRIDGE_PTX_PARAMETER_OUTPUT_RING,
  /// Hidden: a spirv_bridge_ptx_stack.
  SPIRV_BRIDGE_PTX_PARAMETER_STACK,
} spirv_bridge_ptx_parameter_kind;

typedef struct {
  spirv_bridge_ptx_parameter_kind kind;
  /// The place of the SPIR-V parameter that it comes from; -1 if it is hidden.
  int32_t argument;
  /// In bytes, as PTX takes it.
  uint32_t size;
} spirv_bridge_ptx_parameter;

/// What a launch of a kernel has to know.
typedef struct {
  /// In SPIR-V, and in PTX.
  const char *name, *entry;
  /// In the order of cuLaunchKernel's array.
  const spirv_bridge_ptx_parameter *parameters;
  size_t num_parameters;
  /// The bytes at the start of the dynamic shared memory that hold the kernel's
  /// own variables. It is 0 unless they exceed PTX's 48 KiB.
  uint32_t dynamic_local_memory;
  /// What a thread's stack should hold at least: its spirv_bridge_ptx_stack if
  /// it takes one, else CU_LIMIT_STACK_SIZE. It is 0 if the driver can tell.
  uint32_t stack_size;
  uint32_t sub_group_size;
  /// Whether it may ask for a size or an id of its work-group or sub-group.
  uint32_t sees_groups;
  /// A block that suits its accesses to memory, for a launch that may choose.
  uint32_t work_group_shape[3];
  /// Those that are worth a promise.
  const spirv_bridge_ptx_input *inputs;
  size_t num_inputs;
  /// A block does the work of so many along each axis. With M of them, a side
  /// of N blocks is launched as N / M + N % M, and with M times the dynamic
  /// shared memory, rounded up to SPIRV_BRIDGE_PTX_LOCAL_ALIGNMENT each time.
  uint32_t merged_blocks[3];
  /// Whether a launch may allow programmatic stream serialization.
  uint32_t starts_early;
  /// Whether it reaches only variables, and the allocations that an aligned
  /// 64-bit word of its arguments points into.
  uint32_t is_direct;
} spirv_bridge_ptx_kernel;

/// What `kernels` says of each kernel, summed up.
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
  /// One for each entry.
  const spirv_bridge_ptx_kernel *kernels;
  uint32_t is_from_cache;
} spirv_bridge_ptx_result;

typedef struct {
  const void *spirv;
  size_t size;
  /// For messages; may be null.
  const char *name;
} spirv_bridge_ptx_module;

/// Modules that are linked and indexed once, so that a kernel then costs what
/// it reaches.
typedef struct spirv_bridge_ptx_program spirv_bridge_ptx_program;

// A function returns null only when memory runs out.

/// Copies the modules; if they are damaged, each build says so. build_options
/// are OpenCL's, such as "-cl-fast-relaxed-math", and may be null.
__attribute__((visibility("default"))) const spirv_bridge_ptx_program *
spirv_bridge_ptx_open(const spirv_bridge_ptx_module *modules,
                      size_t num_modules, const char *build_options);

/// promises may be null. The result may outlive the program.
__attribute__((visibility("default"))) const spirv_bridge_ptx_result *
spirv_bridge_ptx_build(const spirv_bridge_ptx_program *program,
                       const spirv_bridge_ptx_options *options,
                       const spirv_bridge_ptx_promises *promises);

__attribute__((visibility("default"))) void
spirv_bridge_ptx_close(const spirv_bridge_ptx_program *program);

/// Opens one module, builds and closes.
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
