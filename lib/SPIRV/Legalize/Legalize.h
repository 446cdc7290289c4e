// Rewrites IR until only what SPIR-V can say under the options is left. The
// writer relies on the following, and refuses what breaks it.
//
// Types: integers are 8, 16, 32 or 64 bits wide; vectors have 2, 3, 4, 8 or 16
// elements, none of them pointers; no array is empty; a struct has the layout
// that its members' natural alignments (or, if packed, none) give. An allowed
// extension lifts its restriction.
//
// Booleans: i1 and its vectors appear only in and, or, xor, icmp eq and ne,
// select, phi, calls, returns, branches, aggregates and element operations, as
// the results of comparisons, and in allocas that are used as nothing else.
//
// Instructions: no freeze; no select of aggregates before SPIR-V 1.4; no
// constant expression as an instruction's operand, however deep in a constant;
// addrspacecast only to or from the generic space; static
// allocas are in the entry block; every block is reachable; no loop is
// irreducible; a switch has an integer selector. Atomics are those that have an
// instruction.
//
// Globals: no aliases, no variables in address space 0, no cycles among
// initialisers, no llvm.used.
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

void legalize(llvm::Module &M, const WriteOptions &Opts);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_LEGALIZE_LEGALIZE_H
