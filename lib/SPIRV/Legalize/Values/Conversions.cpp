// Lowers the conversions and indices that involve unusual integers, and the
// bitcasts that involve unusual integers or vectors.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Passes.h"
#include "Support/LLVMVersions.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// Converts the leading 64 bits, of which the last also stands for all that
/// follow, so that it rounds as the whole number would; then scales.
Value *wideToFloat(CastInst &Cast, Rebuilder &R) {
  Value *X = Cast.getOperand(0);
  Type *Wide = X->getType(), *Int = Wide->getWithNewBitWidth(32),
       *Long = Wide->getWithNewBitWidth(64);
  unsigned Bits = Wide->getScalarSizeInBits();
  bool Signed = Cast.getOpcode() == Instruction::SIToFP;

  Value *Magnitude = Signed ? R.CreateXor(X, R.CreateAShr(X, Bits - 1)) : X;
  Value *Zeros = R.CreateTrunc(
      R.intrinsic(Intrinsic::ctlz, {Magnitude, R.getFalse()}), Int);
  Value *Excess = R.intrinsic(
      Intrinsic::smax, {R.CreateSub(R.constant(Int, Bits - 64 + Signed), Zeros),
                        R.constant(Int, 0)});
  Value *Shift = R.CreateZExt(Excess, Wide);
  Value *Top = Signed ? R.CreateAShr(X, Shift) : R.CreateLShr(X, Shift);
  Value *Sticky =
      R.CreateZExt(R.CreateICmpNE(R.CreateShl(Top, Shift), X), Long);
  Instruction *Scaled =
      R.convert(Cast.getOpcode(), R.CreateOr(R.CreateTrunc(Top, Long), Sticky),
                Cast.getType());
  Scaled->copyMetadata(Cast);
  return R.CreateIntrinsic(Intrinsic::ldexp, {Cast.getType(), Int},
                           {Scaled, Excess});
}

/// Shifts the significand by the exponent.
Value *floatToWide(CastInst &Cast, Rebuilder &R) {
  Value *X = Cast.getOperand(0);
  if (X->getType()->getScalarSizeInBits() < 32)
    X = R.CreateFPExt(X, X->getType()->getWithNewType(R.getFloatTy()));
  const fltSemantics &Format = X->getType()->getScalarType()->getFltSemantics();
  unsigned Fraction = APFloat::semanticsPrecision(Format) - 1;
  unsigned Bias = APFloat::semanticsMaxExponent(Format);

  Value *Bits = R.asBits(X);
  Type *Int = Bits->getType(), *Wide = Cast.getType();
  Constant *Zero = R.constant(Int, 0);
  APInt One = APInt::getOneBitSet(Int->getScalarSizeInBits(), Fraction);
  Value *Significand = R.CreateOr(R.CreateAnd(Bits, One - 1), One);
  Value *Exponent =
      R.CreateSub(R.CreateAnd(R.CreateLShr(Bits, Fraction), 2 * Bias + 1),
                  R.constant(Int, Bias + Fraction));
  Value *Left = R.intrinsic(Intrinsic::smax, {Exponent, Zero});
  Value *Right = R.intrinsic(Intrinsic::smin, {R.CreateSub(Left, Exponent),
                                               R.constant(Int, Fraction + 1)});
  Value *Whole = R.CreateZExtOrTrunc(R.CreateLShr(Significand, Right), Wide);
  Whole = R.CreateShl(Whole, R.CreateZExtOrTrunc(Left, Wide));
  Value *Negated = R.CreateNeg(Whole);
  return R.CreateSelect(R.isNegative(Bits), Negated, Whole);
}

Type *registerFor(Type *Ty) {
  return Ty->getWithNewBitWidth(Ty->getScalarSizeInBits() <= 32 ? 32 : 64);
}

} // namespace

Value *lowerConversion(Instruction &I, Rebuilder &R) {
  auto &Cast = cast<CastInst>(I);
  Value *X = Cast.getOperand(0);
  Type *From = Cast.getSrcTy(), *To = Cast.getDestTy();
  auto Like = [&](Value *Operand, Type *Result) {
    Instruction *New = R.convert(Cast.getOpcode(), Operand, Result);
    New->copyMetadata(Cast);
    return New;
  };
  switch (unsigned(Cast.getOpcode())) {
  case Instruction::PtrToInt:
  case PtrToAddrOpcode:
    // For a global, the builder would fold the two casts back into one.
    return R.CreateZExtOrTrunc(
        R.convert(Instruction::PtrToInt, X, R.DL.getIntPtrType(From)), To);
  case Instruction::IntToPtr:
    return R.CreateIntToPtr(R.CreateZExtOrTrunc(X, R.DL.getIntPtrType(To)), To);
  case Instruction::FPToUI:
  case Instruction::FPToSI:
    if (To->getScalarSizeInBits() > 64)
      return floatToWide(Cast, R);
    return R.CreateTrunc(Like(X, registerFor(To)), To);
  default:
    if (From->getScalarSizeInBits() > 64)
      return wideToFloat(Cast, R);
    return Like(R.CreateIntCast(X, registerFor(From),
                                Cast.getOpcode() == Instruction::SIToFP),
                To);
  }
}

// Each lane of the result is made from the source lanes that it overlaps, and
// no others, since those may be poison.
Value *lowerBitCast(Instruction &I, Rebuilder &R) {
  Value *X = I.getOperand(0);
  Type *From = X->getType(), *To = I.getType();
  if (From == To)
    return X;
  if (From->isPtrOrPtrVectorTy())
    return R.fromLanes(To, [&](unsigned Index) { return R.lane(X, Index); });
  for (Type *Ty : {From->getScalarType(), To->getScalarType()})
    if (!Ty->isIntegerTy() &&
        !R.Types.isLegal(R.getIntNTy(std::max(Ty->getScalarSizeInBits(), 1u))))
      fail("the type " + toString(*Ty) + " has no counterpart on a device");

  R.checkLanes(From);
  R.checkLanes(To);
  // Each narrow lane is shifted across all the words of a wide one.
  R.spend(
      uint64_t(std::max(lanesOf(From), lanesOf(To))) *
      (std::max(From->getScalarSizeInBits(), To->getScalarSizeInBits()) / 64));
  Values Source;
  for (unsigned Index = 0; Index < lanesOf(From); ++Index)
    Source.push_back(R.asBits(R.lane(X, Index)));
  int64_t FromBits = From->getScalarSizeInBits();
  int64_t ToBits = To->getScalarSizeInBits();
  Type *Int = R.getIntNTy(ToBits);
  return R.fromLanes(To, [&](unsigned Index) {
    int64_t Start = Index * ToBits;
    Value *Bits = R.constant(Int, 0);
    for (int64_t Lane = Start / FromBits; Lane * FromBits < Start + ToBits;
         ++Lane) {
      int64_t Offset = Lane * FromBits - Start;
      Value *Piece = R.shiftBy(Source[Lane], std::min<int64_t>(Offset, 0));
      Piece = R.shiftBy(R.CreateZExtOrTrunc(Piece, Int),
                        std::max<int64_t>(Offset, 0));
      Bits = R.bitOr(Bits, Piece);
    }
    return R.CreateBitCast(Bits, To->getScalarType());
  });
}

Value *lowerElementIndex(Instruction &I, Rebuilder &R) {
  Use &Index = I.getOperandUse(I.getNumOperands() - 1);
  if (auto *Known = dyn_cast<ConstantInt>(Index);
      Known && Known->uge(lanesOf(I.getOperand(0)->getType())))
    return PoisonValue::get(I.getType());
  Index = R.CreateZExtOrTrunc(Index, R.getInt32Ty());
  R.revisit(I);
  return &I;
}

} // namespace spirv_bridge
