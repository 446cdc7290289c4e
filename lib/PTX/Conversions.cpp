// Conversions that round or saturate in a way of their own.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lowering.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

using spv::FPRoundingMode;
using spv::Op;

/// Both indexed by FPRoundingMode.
constexpr StringLiteral ModesInPTX[] = {"rn", "rz", "rp", "rm"};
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

std::string nameInPTX(const Type *Ty, bool IsUnsigned) {
  StringRef Kind = Ty->isBFloatTy()          ? "bf"
                   : Ty->isFloatingPointTy() ? "f"
                   : IsUnsigned              ? "u"
                                             : "s";
  return (Kind + Twine(Ty->getScalarSizeInBits())).str();
}

Value *toFloat(Lowering &L, bool IsUnsigned) {
  L.require(L.Result->isFPOrFPVectorTy() &&
            L.number(0)->getType()->getScalarSizeInBits() <= 64);
  return roundTo(L.B, L.arg(0), IsUnsigned, L.Result, L.Builtin.Rounding);
}

} // namespace

Value *roundTo(Builder &B, Value *V, bool IsUnsigned, Type *To,
               std::optional<FPRoundingMode> Mode) {
  Type *From = V->getType();
  bool IsFloat = From->isFPOrFPVectorTy();
  if (IsFloat && From != To && From->getScalarSizeInBits() == 16)
    From =
        (V = B.CreateFPExt(V, From->getWithNewType(B.getFloatTy())))->getType();
  if (IsFloat && From->getScalarSizeInBits() <= To->getScalarSizeInBits())
    return B.CreateFPExt(V, To);
  if (!Mode || Mode == FPRoundingMode::RTE)
    return IsFloat      ? B.CreateFPTrunc(V, To)
           : IsUnsigned ? B.CreateUIToFP(V, To)
                        : B.CreateSIToFP(V, To);

  Type *Scalar = To->getScalarType();
  Type *Register = Scalar->is16bitFPTy() ? B.getInt16Ty() : Scalar;
  return B.eachLane(V, [&](ArrayRef<Value *> Lane) {
    Value *Part = Lane[0];
    if (!IsFloat)
      Part = B.CreateIntCast(
          Part, B.getIntNTy(From->getScalarSizeInBits() <= 32 ? 32 : 64),
          !IsUnsigned);
    return B.CreateBitCast(B.pure("cvt." + ModesInPTX[unsigned(*Mode)] + "." +
                                      nameInPTX(Scalar, false) + "." +
                                      nameInPTX(Part->getType(), IsUnsigned) +
                                      " $0, $1;",
                                  Register, Part),
                           Scalar);
  });
}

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
  default:
    return nullptr;
  }
}

} // namespace spirv_bridge::ptx
