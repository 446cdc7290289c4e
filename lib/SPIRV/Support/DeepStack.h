// LLVM's verifier, parser and printer recurse through metadata, one call for
// each node of a chain, so a long chain would overflow the caller's stack.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_SUPPORT_DEEPSTACK_H
#define SPIRV_BRIDGE_SUPPORT_DEEPSTACK_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace spirv_bridge {

/// Passes on what Work throws.
void runOnDeepStack(llvm::function_ref<void()> Work);

/// As llvm::verifyModule and llvm::verifyFunction, but on a stack of their own.
bool verifyOnDeepStack(const llvm::Module &M, llvm::raw_ostream *OS,
                       bool *BrokenDebugInfo = nullptr);
bool verifyOnDeepStack(const llvm::Function &F, llvm::raw_ostream *OS);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_SUPPORT_DEEPSTACK_H
