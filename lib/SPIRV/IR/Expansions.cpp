// Dot products, carries and wide products.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "IR/Expansions.h"

using namespace llvm;

namespace spirv_bridge {

using spv::Op;

Type *integersLike(Type *Ty) {
  return Ty->getWithNewType(
      IntegerType::get(Ty->getContext(), Ty->getScalarSizeInBits()));
}

Value *sumOfLanes(IRBuilderBase &B, Value *Vector) {
  unsigned Lanes = cast<FixedVectorType>(Vector->getType())->getNumElements();
  Value *Sum = B.CreateExtractElement(Vector, B.getInt32(0));
  for (unsigned Lane = 1; Lane < Lanes; ++Lane)
    Sum = B.CreateBinOp(Sum->getType()->isIntegerTy() ? Instruction::Add
                                                      : Instruction::FAdd,
                        Sum, B.CreateExtractElement(Vector, B.getInt32(Lane)));
  return Sum;
}

std::optional<IntegerDot> IntegerDot::of(Op Opcode) {
  bool Accumulates =
      is_contained({Op::SDotAccSat, Op::UDotAccSat, Op::SUDotAccSat}, Opcode);
  if (!Accumulates && !is_contained({Op::SDot, Op::UDot, Op::SUDot}, Opcode))
    return std::nullopt;
  return IntegerDot{Opcode != Op::UDot && Opcode != Op::UDotAccSat,
                    Opcode == Op::SDot || Opcode == Op::SDotAccSat,
                    Accumulates};
}

Value *IntegerDot::expand(IRBuilderBase &B, Value *Left, Value *Right,
                          Type *Result) const {
  auto Widened = [&](Value *V, bool IsSigned) {
    if (!V->getType()->isVectorTy())
      V = B.CreateBitCast(V, FixedVectorType::get(B.getInt8Ty(), 4));
    return B.CreateIntCast(V, V->getType()->getWithNewType(Result), IsSigned);
  };
  Left = Widened(Left, LeftIsSigned);
  return sumOfLanes(B, B.CreateMul(Left, Widened(Right, RightIsSigned)));
}

bool isPairOf(const Type *Pair, Type *Integers) {
  return Integers->isIntOrIntVectorTy() && Pair->isStructTy() &&
         Pair->subtypes() == ArrayRef({Integers, Integers});
}

Value *makePair(IRBuilderBase &B, Type *Pair, Value *First, Value *Second) {
  Value *Half = B.CreateInsertValue(PoisonValue::get(Pair), First, 0);
  return B.CreateInsertValue(Half, Second, 1);
}

Value *withCarry(IRBuilderBase &B, Op Opcode, Type *Pair, Value *Left,
                 Value *Right) {
  Value *Both = B.CreateBinaryIntrinsic(Opcode == Op::IAddCarry
                                            ? Intrinsic::uadd_with_overflow
                                            : Intrinsic::usub_with_overflow,
                                        Left, Right);
  Value *Low = B.CreateExtractValue(Both, 0);
  return makePair(B, Pair, Low,
                  B.CreateZExt(B.CreateExtractValue(Both, 1), Low->getType()));
}

Value *wideProduct(IRBuilderBase &B, Value *Left, Value *Right, bool IsSigned) {
  Type *Wide = Left->getType()->getExtendedType();
  Left = B.CreateIntCast(Left, Wide, IsSigned);
  return B.CreateMul(Left, B.CreateIntCast(Right, Wide, IsSigned));
}

Value *highHalf(IRBuilderBase &B, Value *Wide) {
  unsigned Half = Wide->getType()->getScalarSizeInBits() / 2;
  return B.CreateTrunc(B.CreateLShr(Wide, Half),
                       Wide->getType()->getWithNewBitWidth(Half));
}

} // namespace spirv_bridge
