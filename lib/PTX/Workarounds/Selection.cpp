// Faults in single instructions, which are avoided by showing the back end
// other IR. They are LLVM 22's unless they say otherwise.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builder.h"
#include "Workarounds/Workarounds.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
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
/// clamp. But they see only the low bits of n. So the count is copied
/// where LLVM cannot see it.
void avoidGuardedShift(Instruction &I) {
  if (!I.isLogicalShift() || isa<Constant>(I.getOperand(1)))
    return;
  Value *Count = I.getOperand(1), *Whole = Count;
  unsigned Width = I.getType()->getScalarSizeInBits();
  bool IsCut = match(Count, m_Trunc(m_Value(Whole))) || Width > 32;
  if (!IsCut || (none_of(Whole->users(), IsaPred<ICmpInst>) &&
                 none_of(Count->users(), IsaPred<ICmpInst>)))
    return;
  Builder B(&I);
  I.setOperand(1, B.eachLane(Count, [&](ArrayRef<Value *> Lane) {
    Value *Copy = B.pure("mov.b32 $0, $1;", B.getInt32Ty(),
                         B.CreateZExtOrTrunc(Lane[0], B.getInt32Ty()));
    return B.CreateZExtOrTrunc(Copy, Lane[0]->getType());
  }));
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

/// half-to-bytes: the two bytes of a 16-bit float may need an instruction that
/// only integers have, and then LLVM gives up. A plain cast to an integer would
/// be folded away.
void avoidHalfToBytes(Instruction &I) {
  if (!isa<BitCastInst>(I) || !I.getType()->isVectorTy() ||
      !I.getOperand(0)->getType()->is16bitFPTy())
    return;
  Builder B(&I);
  I.setOperand(0, B.pure("mov.b16 $0, $1;", B.getInt16Ty(),
                         B.CreateBitCast(I.getOperand(0), B.getInt16Ty())));
}

/// least-magnitude, a fault of NVIDIA's assembler (CUDA 13.0): it takes the
/// result of `abs` for positive, which that of the least integer is not. A
/// permutation that moves nothing hides where the value comes from.
void avoidLeastMagnitude(Instruction &I) {
  Value *X = nullptr;
  unsigned Width = I.getType()->getScalarSizeInBits();
  if (!match(&I, m_Intrinsic<Intrinsic::abs>(m_Value(X), m_Zero())) ||
      (Width != 32 && Width != 64) ||
      ComputeNumSignBits(X, I.getDataLayout()) > 1)
    return;
  Builder B(&I);
  I.replaceAllUsesWith(B.eachLane(X, [&](ArrayRef<Value *> Lane) {
    return B.pure(
        Width == 32
            ? "abs.s32 $0, $1; prmt.b32 $0, $0, 0, 0x3210;"
            : "{ .reg .b64 minus; neg.s64 minus, $1; max.s64 $0, $1, minus; }",
        Lane[0]->getType(), Lane);
  }));
}

} // namespace

/// funnel-of-zero: the optimiser makes `fshl(0, x, n)` a plain shift, which is
/// poison in the lanes where n is 0. It knows better for a scalar.
void splitFunnelShifts(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Shift = dyn_cast<IntrinsicInst>(&I);
    if (!Shift || !I.getType()->isVectorTy() ||
        !is_contained({Intrinsic::fshl, Intrinsic::fshr},
                      Shift->getIntrinsicID()))
      continue;
    Builder B(&I);
    I.replaceAllUsesWith(B.eachLane(
        SmallVector<Value *>(Shift->args()), [&](ArrayRef<Value *> Lane) {
          return B.CreateIntrinsic(Shift->getIntrinsicID(),
                                   {Lane[0]->getType()}, Lane);
        }));
    I.eraseFromParent();
  }
}

void avoidSelectionFaults(Function &F) {
  for (Instruction &I : instructions(F)) {
    avoidWidenedSignBit(I);
    avoidGuardedShift(I);
    avoidTrueToBFloat(I);
    avoidHalfToBytes(I);
    avoidLeastMagnitude(I);
  }
}

} // namespace spirv_bridge::ptx
