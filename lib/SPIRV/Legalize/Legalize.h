// Rewrites IR until only what SPIR-V can say under the options is left. The
// writer relies on the following, and checkLegal checks it.
//
// Types: integers are 1, 8, 16, 32 or 64 bits wide; vectors have 2, 3, 4, 8 or
// 16 elements, none of them pointers; nothing is a bfloat; no array is empty.
// What lies in memory has no boolean in it, and the layout that its members'
// natural alignments (or, if packed, none) give. An allowed extension lifts its
// restriction.
//
// Booleans are no numbers: they are not cast or ordered, and their only
// arithmetic is and, or and xor.
//
// Instructions: no freeze without its extension, no va_arg or indirectbr; no
// select of composites by one condition before SPIR-V 1.4; no constant
// expression as an instruction's operand, however deep in a constant; only the
// address-space casts and the atomics that have an instruction; allocas are
// private; every block is reachable; no loop is irreducible; each switch and
// phi fits one instruction.
//
// Globals: no aliases, no variables that are thread-local or in address space
// 0, no cycles among initialisers, and no initialiser that is too long for its
// instruction.
//
// Intrinsics: mathematics has become `__spirv_ocl_` calls. Those left are
// memcpy (of a length other than constant 0), lifetime.start and end, the
// annotations, and, where their extension is allowed, assume, expect,
// arithmetic.fence, stacksave, stackrestore, masked.gather and masked.scatter;
// also those that Opts.UnknownIntrinsicPrefixes admits.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_LEGALIZE_LEGALIZE_H
#define SPIRV_BRIDGE_LEGALIZE_LEGALIZE_H

#include "spirv-bridge/Options.h"

namespace llvm {
class Module;
} // namespace llvm

namespace spirv_bridge {

/// Under Opts.VerifyPasses, LLVM's verifier runs after each rewrite, and
/// checkLegal at the end. A build with asserts always runs the latter.
void legalize(llvm::Module &M, const WriteOptions &Opts);

/// Fails, naming the rewrite that is at fault, unless M is as described above.
void checkLegal(llvm::Module &M, const WriteOptions &Opts);

/// Makes an alias of an alias name what that one names. M need not be valid:
/// LLVM's verifier follows each chain to its end, so this can go before it.
void shortenAliasChains(llvm::Module &M);

/// Fails where that walk would still take the verifier too long.
void checkAliasDepth(const llvm::Module &M);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_LEGALIZE_LEGALIZE_H
