// What the passes over the module need to change functions and variables.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_LEGALIZE_MODULEEDITS_H
#define SPIRV_BRIDGE_LEGALIZE_MODULEEDITS_H

#include "IR/Signatures.h"
#include "Legalize/Rebuilder.h"

namespace spirv_bridge {

inline bool isKernel(const llvm::Function &F) {
  return F.getCallingConv() == llvm::CallingConv::SPIR_KERNEL;
}

/// Whether F stands for an instruction, so that its signature is not ours.
bool isBuiltinOrIntrinsic(const llvm::Function &F);

/// Whether GV is there for the compiler, and no variable of the program.
bool isCompilerData(const llvm::GlobalVariable &GV);

/// Whether U is a constant that only compiler data holds.
bool isListedOnly(const llvm::User *U);

/// Whether the program does nothing with F but make these calls of it.
bool isOnlyUsedBy(llvm::ArrayRef<llvm::CallInst *> Calls,
                  const llvm::Function &F);

/// Whether GV is a private variable that vector compute has a place for.
bool staysInRegisters(const llvm::GlobalVariable &GV, const WriteOptions &Opts);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_LEGALIZE_MODULEEDITS_H
