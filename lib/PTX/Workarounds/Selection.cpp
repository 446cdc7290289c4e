// Faults of LLVM 22's instruction selection for NVPTX, avoided by showing it
// other IR.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Workarounds/Workarounds.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace spirv_bridge::ptx {
namespace {

/// widened-sign-bit: `sext (shl nsw x, 31)` becomes a wide product with 2^31,
/// which is negative as a 32-bit factor.
void avoidWidenedSignBit(Instruction &I) {
  const APInt *Count = nullptr;
  if (I.getOpcode() == Instruction::Shl &&
      !(match(I.getOperand(1), m_APInt(Count)) &&
        Count->ult(Count->getBitWidth() - 1)))
    I.setHasNoSignedWrap(false);
}

/// guarded-shift: `n < 64 ? x >> n : 0` loses its guard, because PTX's shifts
/// clamp. But they see only the low bits of n. A mask hides the pattern.
void avoidGuardedShift(Instruction &I) {
  if (!I.isLogicalShift() || isa<Constant>(I.getOperand(1)))
    return;
  Value *Count = I.getOperand(1), *Whole = Count;
  unsigned Width = I.getType()->getScalarSizeInBits();
  bool IsCut = match(Count, m_Trunc(m_Value(Whole))) || Width > 32;
  if (!IsCut || (none_of(Whole->users(), IsaPred<ICmpInst>) &&
                 none_of(Count->users(), IsaPred<ICmpInst>)))
    return;
  I.setOperand(1, IRBuilder<>(&I).CreateAnd(Count, PowerOf2Ceil(Width) - 1));
}

/// true-to-bfloat: `sitofp i1 true` gives 1 instead of -1.
void avoidTrueToBFloat(Instruction &I) {
  if (!isa<SIToFPInst>(I) || !I.getType()->getScalarType()->isBFloatTy() ||
      !I.getOperand(0)->getType()->isIntOrIntVectorTy(1))
    return;
  I.replaceAllUsesWith(IRBuilder<>(&I).CreateSelect(
      I.getOperand(0), ConstantFP::get(I.getType(), -1),
      ConstantFP::get(I.getType(), 0)));
}

} // namespace

void avoidSelectionFaults(Function &F) {
  for (Instruction &I : instructions(F)) {
    avoidWidenedSignBit(I);
    avoidGuardedShift(I);
    avoidTrueToBFloat(I);
  }
}

} // namespace spirv_bridge::ptx
