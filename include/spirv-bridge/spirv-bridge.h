/* The C API of libspirv-bridge.so: bytes in, bytes out. The library holds its
 * own LLVM and exports none of it, so a process may have any other.
 *
 * Any thread may call any function, also on a module that others are using.
 * What a function returns lives until its result or module is freed. A null
 * result or module is one whose error is "out of memory".
 *
 * SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 */

#ifndef SPIRV_BRIDGE_SPIRV_BRIDGE_H
#define SPIRV_BRIDGE_SPIRV_BRIDGE_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(readability-identifier-naming): these are C's names. */

/** Such as "0.2.0". */
const char *spirv_bridge_version(void);
/** The major version of the LLVM inside. It writes that version's IR, and reads
 * bitcode of that version and older. */
unsigned spirv_bridge_llvm_version(void);

/** Bytes or an error, and warnings. */
typedef struct spirv_bridge_result spirv_bridge_result;

/** Does what llvm-spirv does with a file of these bytes: by default LLVM IR to
 * SPIR-V, with "-r" the reverse. Each option is one word of its command line,
 * such as "--spirv-ext=+all". Those that name a file or run SPIRV-Tools are
 * refused. LLVM trusts the bitcode that it reads, and may crash if it is
 * damaged.
 */
spirv_bridge_result *spirv_bridge_translate(const void *input, size_t size,
                                            const char *const *options,
                                            size_t option_count);

/** Null if the translation succeeded. */
const char *spirv_bridge_result_error(const spirv_bridge_result *result);
/** The output, aligned for 32-bit words and followed by a null character that
 * its size leaves out. Null after an error. */
const void *spirv_bridge_result_data(const spirv_bridge_result *result);
size_t spirv_bridge_result_size(const spirv_bridge_result *result);
/** Null past the last warning. */
const char *spirv_bridge_result_warning(const spirv_bridge_result *result,
                                        size_t index);
void spirv_bridge_result_free(spirv_bridge_result *result);

/** A binary SPIR-V module, indexed once. */
typedef struct spirv_bridge_module spirv_bridge_module;

/** A kernel and what it requires of a device. Later versions may append
 * members. */
typedef struct spirv_bridge_kernel {
  const char *name;
  /** SYCL's names, such as "fp64". */
  const char *const *aspects;
  size_t aspect_count;
  /** x, y, z; all 0 if any size will do. */
  size_t work_group_size[3];
  /** 0 if any size will do. */
  size_t sub_group_size;
} spirv_bridge_kernel;

/** Copies the bytes. */
spirv_bridge_module *spirv_bridge_module_create(const void *spirv, size_t size);

/** Null if the module could be read. */
const char *spirv_bridge_module_error(const spirv_bridge_module *module);
/** Null past the last kernel. */
const spirv_bridge_kernel *
spirv_bridge_module_kernel(const spirv_bridge_module *module, size_t index);
/** As spirv_bridge_translate with "-r". If the options choose kernels, the cost
 * follows their size rather than the module's. */
spirv_bridge_result *spirv_bridge_module_read(const spirv_bridge_module *module,
                                              const char *const *options,
                                              size_t option_count);
void spirv_bridge_module_free(spirv_bridge_module *module);

/* NOLINTEND(readability-identifier-naming) */

#ifdef __cplusplus
}
#endif

#endif /* SPIRV_BRIDGE_SPIRV_BRIDGE_H */
