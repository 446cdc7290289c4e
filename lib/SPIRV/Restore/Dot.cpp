// Restores dot products.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Restore/Families.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

Value *sumOfLanes(Restoration &R, Value *Vector) {
  Value *Sum = R.B.CreateExtractElement(Vector, R.word(0));
  for (unsigned Lane = 1; Lane < lanesOf(Vector->getType()); ++Lane)
    Sum = R.B.CreateBinOp(Sum->getType()->isIntegerTy() ? Instruction::Add
                                                        : Instruction::FAdd,
                          Sum, R.B.CreateExtractElement(Vector, R.word(Lane)));
  return Sum;
}

/// The operand of an integer dot product, with lanes as wide as the result.
Value *factor(Restoration &R, unsigned Index, bool IsUnsigned) {
  Value *V = R.arg(Index);
  if (V->getType()->isIntegerTy(32))
    V = R.B.CreateBitCast(V, vectorOf(R.B.getInt8Ty(), 4));
  R.require(V->getType()->isVectorTy());
  return R.B.CreateIntCast(V, V->getType()->getWithNewType(R.resultType()),
                           !IsUnsigned);
}

} // namespace

Value *restoreDot(Restoration &R) {
  Type *Ty = R.arg(0)->getType();
  R.require(Ty->isFPOrFPVectorTy() && R.arg(1)->getType() == Ty);
  if (lanesOf(Ty) <= 4)
    return R.call(R.Rows[0]->Name, R.resultType(), R.operands());
  return sumOfLanes(R, R.B.CreateFMul(R.arg(0), R.arg(1)));
}

Value *restoreIntegerDot(Restoration &R) {
  StringRef Name = spv::lookup(R.Opcode)->name();
  bool Accumulates = Name.ends_with("AccSat");
  bool First = Name.starts_with("U"), Second = !Name.starts_with("SD");
  Type *Ty = R.arg(0)->getType(), *Result = R.resultType();
  R.require(Ty->isIntOrIntVectorTy() && R.arg(1)->getType() == Ty &&
            Result->isIntegerTy() &&
            (!Accumulates || R.arg(2)->getType() == Result));

  // OpenCL C has the products of four bytes into 32 bits only.
  bool IsPacked = Ty->isIntegerTy(32);
  if (!Result->isIntegerTy(32) ||
      (!IsPacked && Ty != vectorOf(R.B.getInt8Ty(), 4))) {
    Value *Left = factor(R, 0, First), *Right = factor(R, 1, Second);
    Value *Sum = sumOfLanes(R, R.B.CreateMul(Left, Right));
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
