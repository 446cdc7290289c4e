// LLVM's parser, verifier and printer recurse once for each level of their
// input. So the depth is measured first, and work that the caller's stack would
// not hold runs on a thread with a larger one.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_SUPPORT_DEEPSTACK_H
#define SPIRV_BRIDGE_SUPPORT_DEEPSTACK_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace llvm {
class Module;
} // namespace llvm

namespace spirv_bridge {

/// Types, constants and the brackets of textual IR may nest this deep. Chains
/// of metadata have no limit.
inline constexpr unsigned MaxNesting = 4096;

/// Throws Failure past the limit. M need not be valid.
void checkNesting(const llvm::Module &M);

/// The bytes of stack that suffice to verify or to print M.
size_t stackToWalk(const llvm::Module &M);

/// Passes on what Work throws. Throws Failure if there is no such stack to be
/// had.
void runWithStack(size_t Bytes, llvm::function_ref<void()> Work);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_SUPPORT_DEEPSTACK_H
