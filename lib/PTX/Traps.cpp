// A trap fails the launch, whichever form the module has it in: OpAbortKHR, or
// the mark that the translator leaves where it lowers one. The code by which a
// work-item would return is then dead, and the optimiser removes it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Builtins.h"
#include "IR/Signatures.h"
#include "IR/TrapMark.h"
#include "WholeProgram.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge::ptx {

static void replaceByTrap(Instruction &I) {
  IRBuilder<>(&I).CreateIntrinsic(Intrinsic::trap, {});
  I.eraseFromParent();
}

void restoreTraps(Module &M) {
  for (Function &F : M) {
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (isTrapMark(I))
        replaceByTrap(I);
    // CUDA has no way to hand the message to the host.
    if (auto Builtin =
            F.isDeclaration() ? classifyBuiltin(F.getName()) : std::nullopt;
        Builtin && Builtin->Opcode == spv::Op::AbortKHR &&
        F.getReturnType()->isVoidTy())
      for (CallInst *Call : callsOf(F))
        replaceByTrap(*Call);
  }
}

} // namespace spirv_bridge::ptx
