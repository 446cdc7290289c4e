// The core instructions on numbers that IR has no instruction for.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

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

Value *integerDot(Lowering &L, bool LeftSigned, bool RightSigned,
                  bool Accumulates) {
  Builder &B = L.B;
  L.require(L.Result->isIntegerTy());
  auto Widen = [&](unsigned Index, bool IsSigned) {
    Value *V = integers(L, Index);
    if (!V->getType()->isVectorTy())
      V = B.CreateBitCast(V, FixedVectorType::get(B.getInt8Ty(), 4));
    return B.CreateIntCast(V, V->getType()->getWithNewType(L.Result), IsSigned);
  };
  Value *Left = Widen(0, LeftSigned);
  Value *Sum = B.CreateAddReduce(B.CreateMul(Left, Widen(1, RightSigned)));
  return Accumulates ? B.CreateBinaryIntrinsic(LeftSigned ? Intrinsic::sadd_sat
                                                          : Intrinsic::uadd_sat,
                                               Sum, L.integer(2))
                     : Sum;
}

Value *pair(Lowering &L, Value *First, Value *Second) {
  L.require(L.Result->isStructTy() && L.Result->getStructNumElements() == 2);
  return L.B.CreateInsertValue(
      L.B.CreateInsertValue(PoisonValue::get(L.Result), First, 0), Second, 1);
}

Value *withCarry(Lowering &L, Intrinsic::ID ID) {
  Value *Both = L.B.CreateBinaryIntrinsic(ID, integers(L, 0), integers(L, 1));
  Value *Low = L.B.CreateExtractValue(Both, 0);
  return pair(L, Low,
              L.B.CreateZExt(L.B.CreateExtractValue(Both, 1), Low->getType()));
}

Value *wideProduct(Lowering &L, bool IsSigned) {
  Builder &B = L.B;
  Type *Ty = integers(L, 0)->getType(), *Wide = Ty->getExtendedType();
  Value *Left = B.CreateIntCast(L.arg(0), Wide, IsSigned);
  Value *Product =
      B.CreateMul(Left, B.CreateIntCast(integers(L, 1), Wide, IsSigned));
  Value *High =
      B.CreateTrunc(B.CreateLShr(Product, Ty->getScalarSizeInBits()), Ty);
  return pair(L, B.CreateTrunc(Product, Ty), High);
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
  switch (L.Opcode) {
  case Op::SignBitSet: {
    Type *Ty = floats(L, 0)->getType();
    return B.CreateIsNeg(B.CreateBitCast(
        L.arg(0), Ty->getWithNewType(B.getIntNTy(Ty->getScalarSizeInBits()))));
  }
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
  case Op::SDot:
  case Op::SDotAccSat:
    return integerDot(L, true, true, L.Opcode == Op::SDotAccSat);
  case Op::UDot:
  case Op::UDotAccSat:
    return integerDot(L, false, false, L.Opcode == Op::UDotAccSat);
  case Op::SUDot:
  case Op::SUDotAccSat:
    return integerDot(L, true, false, L.Opcode == Op::SUDotAccSat);
  case Op::IAddCarry:
    return withCarry(L, Intrinsic::uadd_with_overflow);
  case Op::ISubBorrow:
    return withCarry(L, Intrinsic::usub_with_overflow);
  case Op::UMulExtended:
  case Op::SMulExtended:
    return wideProduct(L, L.Opcode == Op::SMulExtended);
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
