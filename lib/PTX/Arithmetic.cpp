// The core instructions on numbers that IR has no instruction for.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "IR/Expansions.h"
#include "Lowering.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

using spv::Op;

constexpr std::pair<Op, FPClassTest> Classes[] = {{Op::IsNan, fcNan},
                                                  {Op::IsInf, fcInf},
                                                  {Op::IsFinite, fcFinite},
                                                  {Op::IsNormal, fcNormal}};

Value *floats(const Lowering &L, unsigned Index) {
  L.require(L.arg(Index)->getType()->isFPOrFPVectorTy());
  return L.arg(Index);
}

Value *integers(const Lowering &L, unsigned Index) {
  L.require(L.arg(Index)->getType()->isIntOrIntVectorTy());
  return L.arg(Index);
}

Value *dot(Lowering &L) {
  Builder &B = L.B;
  Value *Sum = nullptr;
  B.eachLane({floats(L, 0), floats(L, 1)}, [&](ArrayRef<Value *> Lane) {
    return Sum = Sum ? B.CreateIntrinsic(Intrinsic::fma, {Sum->getType()},
                                         {Lane[0], Lane[1], Sum})
                     : B.CreateFMul(Lane[0], Lane[1]);
  });
  return Sum;
}

Value *integerDot(Lowering &L, IntegerDot Dot) {
  Type *Ty = integers(L, 0)->getType();
  L.require(L.Result->isIntegerTy() && L.arg(1)->getType() == Ty &&
            (Ty->isVectorTy() || Ty->isIntegerTy(32)));
  bool OfFourBytes =
      Ty->isIntegerTy() || Ty == FixedVectorType::get(L.B.getInt8Ty(), 4);
  Value *Sum = OfFourBytes && L.Result->isIntegerTy(32)
                   ? L.B.dotOfBytes(L.arg(0), Dot.LeftIsSigned, L.arg(1),
                                    Dot.RightIsSigned, L.B.getInt32(0))
                   : Dot.expand(L.B, L.arg(0), L.arg(1), L.Result);
  if (!Dot.Accumulates)
    return Sum;
  return L.B.CreateBinaryIntrinsic(Dot.LeftIsSigned ? Intrinsic::sadd_sat
                                                    : Intrinsic::uadd_sat,
                                   Sum, L.likeResult(2));
}

Value *pair(Lowering &L) {
  Value *Left = L.arg(0), *Right = L.arg(1);
  L.require(Left->getType() == Right->getType() &&
            isPairOf(L.Result, Left->getType()));
  if (L.Opcode == Op::IAddCarry || L.Opcode == Op::ISubBorrow)
    return withCarry(L.B, L.Opcode, L.Result, Left, Right);
  Value *Low = L.B.CreateMul(Left, Right);
  Value *Whole = wideProduct(L.B, Left, Right, L.Opcode == Op::SMulExtended);
  return makePair(L.B, L.Result, Low, highHalf(L.B, Whole));
}

Value *bitField(Lowering &L) {
  Builder &B = L.B;
  bool Inserts = L.Opcode == Op::BitFieldInsert;
  Type *Ty = integers(L, 0)->getType()->getScalarType();
  Value *Offset = B.CreateZExtOrTrunc(L.integer(1 + Inserts), Ty);
  Value *Count = B.CreateZExtOrTrunc(L.integer(2 + Inserts), Ty);
  Value *Rest =
      B.CreateSub(ConstantInt::get(Ty, Ty->getScalarSizeInBits()), Count);
  // A field of no bits would be shifted by the whole width.
  Value *IsEmpty = B.CreateIsNull(Count);
  return B.eachLane(
      {L.arg(0), integers(L, Inserts)}, [&](ArrayRef<Value *> Lane) {
        if (!Inserts) {
          Value *AtTop = B.CreateShl(Lane[0], B.CreateSub(Rest, Offset));
          return B.CreateSelect(IsEmpty, Constant::getNullValue(Ty),
                                L.Opcode == Op::BitFieldSExtract
                                    ? B.CreateAShr(AtTop, Rest)
                                    : B.CreateLShr(AtTop, Rest));
        }
        Value *Mask = B.CreateShl(
            B.CreateLShr(Constant::getAllOnesValue(Ty), Rest), Offset);
        Value *Changed = B.CreateAnd(
            B.CreateXor(Lane[0], B.CreateShl(Lane[1], Offset)), Mask);
        return B.CreateSelect(IsEmpty, Lane[0], B.CreateXor(Lane[0], Changed));
      });
}

} // namespace

Value *lowerArithmetic(Lowering &L) {
  Builder &B = L.B;
  for (auto [Opcode, Class] : Classes)
    if (Opcode == L.Opcode)
      return B.createIsFPClass(floats(L, 0), Class);
  if (std::optional<IntegerDot> Dot = IntegerDot::of(L.Opcode))
    return integerDot(L, *Dot);
  switch (L.Opcode) {
  case Op::SignBitSet:
    return B.CreateIsNeg(
        B.CreateBitCast(floats(L, 0), integersLike(L.arg(0)->getType())));
  case Op::Any:
  case Op::All: {
    Value *Lanes = B.CreateIsNotNull(integers(L, 0));
    L.require(Lanes->getType()->isVectorTy());
    return L.Opcode == Op::Any ? B.CreateOrReduce(Lanes)
                               : B.CreateAndReduce(Lanes);
  }
  case Op::Dot:
    return dot(L);
  case Op::VectorTimesScalar:
    return B.eachLane(
        {floats(L, 0), floats(L, 1)},
        [&](ArrayRef<Value *> Lane) { return B.CreateFMul(Lane[0], Lane[1]); });
  case Op::IAddCarry:
  case Op::ISubBorrow:
  case Op::UMulExtended:
  case Op::SMulExtended:
    return pair(L);
  case Op::BitCount:
    return B.CreateZExtOrTrunc(
        B.CreateUnaryIntrinsic(Intrinsic::ctpop, integers(L, 0)), L.Result);
  case Op::BitFieldInsert:
  case Op::BitFieldSExtract:
  case Op::BitFieldUExtract:
    return bitField(L);
  default:
    return nullptr;
  }
}

} // namespace spirv_bridge::ptx
