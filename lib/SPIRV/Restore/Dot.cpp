// Restores dot products.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "IR/Expansions.h"
#include "Restore/Families.h"

using namespace llvm;

namespace spirv_bridge {

Value *restoreDot(Restoration &R) {
  Type *Ty = R.arg(0)->getType();
  R.require(Ty->isFPOrFPVectorTy() && R.arg(1)->getType() == Ty);
  if (lanesOf(Ty) <= 4)
    return R.call(R.Rows[0]->Name, R.resultType(), R.operands());
  return sumOfLanes(R.B, R.B.CreateFMul(R.arg(0), R.arg(1)));
}

Value *restoreIntegerDot(Restoration &R) {
  const IntegerDot Dot = *IntegerDot::of(R.Opcode);
  bool Accumulates = Dot.Accumulates;
  bool First = !Dot.LeftIsSigned, Second = !Dot.RightIsSigned;
  Type *Ty = R.arg(0)->getType(), *Result = R.resultType();
  R.require(Ty->isIntOrIntVectorTy() && R.arg(1)->getType() == Ty &&
            Result->isIntegerTy() &&
            (!Accumulates || R.arg(2)->getType() == Result));

  // OpenCL C has the products of four bytes into 32 bits only.
  bool IsPacked = Ty->isIntegerTy(32);
  if (!Result->isIntegerTy(32) ||
      (!IsPacked && Ty != vectorOf(R.B.getInt8Ty(), 4))) {
    R.require(IsPacked || Ty->isVectorTy());
    Value *Sum = Dot.expand(R.B, R.arg(0), R.arg(1), Result);
    if (!Accumulates)
      return Sum;
    return R.call(
        "add_sat", Result,
        {Operand(Sum).asUnsigned(First), R.operand(2).asUnsigned(First)});
  }

  Operands Args = {R.operand(0).asUnsigned(First || IsPacked),
                   R.operand(1).asUnsigned(Second || IsPacked)};
  if (Accumulates)
    Args.push_back(R.operand(2).asUnsigned(First));
  StringRef Packing = !IsPacked ? ""
                      : First   ? "_4x8packed_uu_uint"
                      : Second  ? "_4x8packed_su_int"
                                : "_4x8packed_ss_int";
  return R.call((Accumulates ? "dot_acc_sat" : "dot") + Packing, Result, Args);
}

} // namespace spirv_bridge
