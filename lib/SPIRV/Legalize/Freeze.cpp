// Removes freeze, which SPIR-V lacks. A driver turns SPIR-V back into IR in
// which poison spreads again, so the computation of the frozen value is made to
// yield none: it loses its wrap flags, undefined operands and oversize shifts.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Passes.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace spirv_bridge {

static bool hasNullValue(Type *Ty) {
  if (auto *Opaque = dyn_cast<TargetExtType>(Ty))
    return Opaque->hasProperty(TargetExtType::HasZeroInit);
  return all_of(Ty->subtypes(), hasNullValue);
}

/// C with zero for whatever is undefined in it.
static Constant *defined(Constant *C) {
  Type *Ty = C->getType();
  if (isa<UndefValue>(C) && hasNullValue(Ty))
    return Constant::getNullValue(Ty);
  if (!isa<ConstantAggregate>(C))
    return C;
  SmallVector<Constant *> Members;
  for (Value *Member : C->operands())
    Members.push_back(defined(cast<Constant>(Member)));
  return withMembers(Ty, Members);
}

static void limitShift(Instruction &Shift, Rebuilder &R) {
  Value *Amount = Shift.getOperand(1);
  Type *Ty = Shift.getType();
  unsigned Bits = Ty->getScalarSizeInBits();
  R.SetInsertPoint(&Shift);
  Constant *Most = R.constant(Ty, Bits - 1);
  Shift.setOperand(
      1, isPowerOf2_32(Bits)
             ? R.CreateAnd(Amount, Most)
             : R.CreateSelect(R.CreateICmpULT(Amount, Most), Amount, Most));
}

void lowerFreezes(Function &, Work Found, Rebuilder &R) {
  SmallSetVector<Instruction *, 16> Sources(from_range, Found);
  for (size_t Next = 0; Next < Sources.size(); ++Next) {
    Instruction *I = Sources[Next];
    if (isa<LoadInst, AllocaInst>(I) || I->isAtomic() ||
        (isa<CallInst>(I) && !cast<CallInst>(I)->getIntrinsicID()))
      continue;
    I->dropPoisonGeneratingAnnotations();
    for (Use &Operand : I->operands())
      if (auto *Source = dyn_cast<Instruction>(Operand))
        Sources.insert(Source);
      else if (auto *C = dyn_cast<Constant>(Operand))
        Operand = defined(C);
    if (I->isShift())
      limitShift(*I, R);
    if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(I)) {
      SmallVector<int> Mask(Shuffle->getShuffleMask());
      replace(Mask, PoisonMaskElem, 0);
      Shuffle->setShuffleMask(Mask);
    }
  }
  for (Instruction *Freeze : Found) {
    Freeze->setName("");
    R.replace(*Freeze, Freeze->getOperand(0));
  }
}

} // namespace spirv_bridge
