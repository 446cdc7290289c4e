// Conversions that round or saturate in a way of their own.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lowering.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

using spv::Op;

/// Indexed by FPRoundingMode.
constexpr Intrinsic::ID ToWholeNumber[] = {Intrinsic::rint, Intrinsic::trunc,
                                           Intrinsic::ceil, Intrinsic::floor};

Value *toInteger(Lowering &L, bool IsUnsigned) {
  Builder &B = L.B;
  Value *V = L.arg(0);
  L.require(V->getType()->isFPOrFPVectorTy() && L.Result->isIntOrIntVectorTy());
  if (L.Builtin.Rounding)
    V = B.CreateUnaryIntrinsic(ToWholeNumber[unsigned(*L.Builtin.Rounding)], V);
  if (!L.Builtin.Saturates)
    return IsUnsigned ? B.CreateFPToUI(V, L.Result)
                      : B.CreateFPToSI(V, L.Result);
  return B.CreateIntrinsic(IsUnsigned ? Intrinsic::fptoui_sat
                                      : Intrinsic::fptosi_sat,
                           {L.Result, V->getType()}, V);
}

Value *resizeInteger(Lowering &L, bool FromUnsigned, bool ToUnsigned) {
  Builder &B = L.B;
  Value *V = L.arg(0);
  L.require(V->getType()->isIntOrIntVectorTy() &&
            L.Result->isIntOrIntVectorTy());
  if (!L.Builtin.Saturates && FromUnsigned == ToUnsigned)
    return B.CreateIntCast(V, L.Result, !FromUnsigned);

  unsigned From = V->getType()->getScalarSizeInBits();
  unsigned To = L.Result->getScalarSizeInBits();
  auto Clamp = [&](Intrinsic::ID ID, const APInt &Bound) {
    V = B.CreateBinaryIntrinsic(ID, V, ConstantInt::get(V->getType(), Bound));
  };
  if (!FromUnsigned && ToUnsigned)
    Clamp(Intrinsic::smax, APInt::getZero(From));
  else if (!FromUnsigned && To < From)
    Clamp(Intrinsic::smax, APInt::getSignedMinValue(To).sext(From));
  if (To - !ToUnsigned < From - !FromUnsigned)
    Clamp(FromUnsigned ? Intrinsic::umin : Intrinsic::smin,
          APInt::getLowBitsSet(From, To - !ToUnsigned));
  return B.CreateIntCast(V, L.Result, !FromUnsigned);
}

Value *toFloat(Lowering &L, bool IsUnsigned) {
  L.require(L.Result->isFPOrFPVectorTy() &&
            L.number(0)->getType()->getScalarSizeInBits() <= 64);
  return roundTo(L.B, L.arg(0), IsUnsigned, L.Result, L.Builtin.Rounding);
}

/// To nearest even, with the 10 bits of fraction that TensorFloat-32 has.
Value *toTensorFloat(Lowering &L) {
  Builder &B = L.B;
  Value *V = L.arg(0);
  L.require(V->getType() == L.Result && L.Result->getScalarType()->isFloatTy());
  constexpr unsigned Dropped = 13, Mask = (1U << Dropped) - 1;
  Value *Bits = B.CreateBitCast(V, L.Result->getWithNewType(B.getInt32Ty()));
  Value *Half = B.CreateAdd(B.CreateAnd(B.CreateLShr(Bits, Dropped), 1),
                            ConstantInt::get(Bits->getType(), Mask / 2));
  Bits = B.CreateAnd(B.CreateAdd(Bits, Half), ~Mask);
  return B.CreateSelect(B.CreateFCmpUNO(V, V), ConstantFP::getQNaN(L.Result),
                        B.CreateBitCast(Bits, L.Result));
}

} // namespace

Value *lowerConversion(Lowering &L) {
  Builder &B = L.B;
  switch (L.Opcode) {
  case Op::ConvertFToU:
  case Op::ConvertFToS:
    return toInteger(L, L.Opcode == Op::ConvertFToU);
  case Op::ConvertUToF:
  case Op::ConvertSToF:
  case Op::FConvert:
    return toFloat(L, L.Opcode == Op::ConvertUToF);
  case Op::UConvert:
    return resizeInteger(L, true, true);
  case Op::SConvert:
    return resizeInteger(L, false, false);
  case Op::SatConvertSToU:
    return resizeInteger(L, false, true);
  case Op::SatConvertUToS:
    return resizeInteger(L, true, false);
  case Op::ConvertFToBF16INTEL:
    return B.CreateBitCast(
        B.CreateFPTrunc(L.number(0), L.Result->getWithNewType(B.getBFloatTy())),
        L.Result);
  case Op::ConvertBF16ToFINTEL:
    return B.CreateFPExt(
        B.CreateBitCast(L.number(0), L.Result->getWithNewType(B.getBFloatTy())),
        L.Result);
  case Op::RoundFToTF32INTEL:
    return toTensorFloat(L);
  default:
    return nullptr;
  }
}

} // namespace spirv_bridge::ptx
