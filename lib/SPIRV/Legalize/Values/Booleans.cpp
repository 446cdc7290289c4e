// Lowers arithmetic, ordering and extension of i1, which in SPIR-V is no
// number.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Passes.h"

using namespace llvm;

namespace spirv_bridge {

static Value *lowerOrdering(ICmpInst &Compare, Rebuilder &R) {
  Value *A = Compare.getOperand(0), *B = Compare.getOperand(1);
  CmpInst::Predicate Predicate = Compare.getPredicate();
  // As a signed number, true is -1.
  bool Less = ICmpInst::isLT(Predicate) || ICmpInst::isLE(Predicate);
  if (Less == Compare.isSigned())
    std::swap(A, B);
  Value *NotA = R.CreateNot(A);
  return Compare.isStrictPredicate() ? R.CreateAnd(NotA, B)
                                     : R.CreateOr(NotA, B);
}

Value *lowerBoolean(Instruction &I, Rebuilder &R) {
  Value *A = I.getOperand(0);
  Type *Ty = I.getType();
  switch (I.getOpcode()) {
  case Instruction::ICmp:
    return lowerOrdering(cast<ICmpInst>(I), R);
  case Instruction::ZExt:
    return R.CreateSelect(A, R.constant(Ty, 1), R.constant(Ty, 0));
  case Instruction::SExt:
    return R.CreateSelect(A, R.constant(Ty, -1), R.constant(Ty, 0));
  case Instruction::Trunc:
    return R.CreateIsNotNull(R.CreateAnd(A, 1));
  case Instruction::Add:
  case Instruction::Sub:
    return R.CreateXor(A, I.getOperand(1));
  case Instruction::Mul:
    return R.CreateAnd(A, I.getOperand(1));
  case Instruction::URem:
  case Instruction::SRem:
    return R.constant(Ty, 0);
  default:
    // The only defined divisor is 1, and the only defined shift is by 0.
    return A;
  }
}

} // namespace spirv_bridge
