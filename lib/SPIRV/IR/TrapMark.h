// Without SPV_KHR_abort a trap is lowered to ordinary code. That code begins
// with a mark that does nothing, so that a compiler for a device which can fail
// a launch finds the trap again.
//
// The mark is a volatile store of a certain number to a variable that has no
// other use. Unlike a name, it survives stripping, inlining and a round trip.
// Stored modules have it, so it must stay as it is.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_IR_TRAPMARK_H
#define SPIRV_BRIDGE_IR_TRAPMARK_H

#include "llvm/IR/IRBuilder.h"

namespace spirv_bridge {

inline constexpr uint32_t TrapMark = 0x7AB0A7ED;

/// B must be in an entry block.
inline void markTrap(llvm::IRBuilderBase &B) {
  B.CreateStore(B.getInt32(TrapMark), B.CreateAlloca(B.getInt32Ty()),
                /*isVolatile=*/true);
}

inline bool isTrapMark(const llvm::Instruction &I) {
  const auto *Store = llvm::dyn_cast<llvm::StoreInst>(&I);
  if (!Store || !Store->isVolatile())
    return false;
  const auto *Number = llvm::dyn_cast<llvm::ConstantInt>(I.getOperand(0));
  const llvm::Value *Pointer = Store->getPointerOperand();
  const llvm::Value *Variable = Pointer->stripPointerCasts();
  auto IsOnlyUse = [](const llvm::Value *V) {
    return llvm::count_if(V->users(), [](const llvm::User *U) {
             return !llvm::cast<llvm::Instruction>(U)->isLifetimeStartOrEnd();
           }) == 1;
  };
  return Number && Number->getValue() == TrapMark &&
         llvm::isa<llvm::AllocaInst>(Variable) && IsOnlyUse(Variable) &&
         IsOnlyUse(Pointer);
}

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_IR_TRAPMARK_H
