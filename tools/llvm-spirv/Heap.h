// Prepares the heap for a large module.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef LLVM_SPIRV_HEAP_H
#define LLVM_SPIRV_HEAP_H

#include <cstddef>

namespace llvm_spirv {

/// Only a hint: nothing fails if the system does not take it.
void prepareHeapFor(size_t InputBytes);

} // namespace llvm_spirv

#endif // LLVM_SPIRV_HEAP_H
