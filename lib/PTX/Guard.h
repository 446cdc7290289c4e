// Keeps a crash of the compiler from ending the program that uses it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_PTX_GUARD_H
#define SPIRV_BRIDGE_PTX_GUARD_H

#include "llvm/ADT/STLFunctionalExtras.h"

namespace spirv_bridge::ptx {

/// Runs Work on a deep stack, and passes on what it throws. If Work crashes,
/// this throws Failure, and the memory that Work held is lost.
void runGuarded(llvm::function_ref<void()> Work);

} // namespace spirv_bridge::ptx

#endif // SPIRV_BRIDGE_PTX_GUARD_H
