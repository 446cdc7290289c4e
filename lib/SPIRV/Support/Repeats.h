// LLVM's verifier checks a call's attributes and an access's TBAA tag anew at
// each instruction, though a module has few distinct ones. So it is shown only
// the first of each.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_SUPPORT_REPEATS_H
#define SPIRV_BRIDGE_SUPPORT_REPEATS_H

namespace llvm {
class Module;
} // namespace llvm

namespace spirv_bridge {

/// False means that the verifier must see all of M to name the fault. M is
/// left as it was.
bool isValidWithoutRepeats(llvm::Module &M);

/// For a module that is about to become SPIR-V, which has no TBAA. M need not
/// be valid.
void dropRepeatedTBAA(llvm::Module &M);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_SUPPORT_REPEATS_H
