// Lowers floating-point intrinsics, most of them to OpenCL.std.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Mangling.h"
#include "Legalize/Intrinsics/Intrinsics.h"
#include "Support/LLVMVersions.h"

#include "llvm/IR/TypedPointerType.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// The instruction that takes the same operands, if there is one.
StringRef openCLName(Intrinsic::ID ID) {
  // clang-format off
  switch (ID) {
  case Intrinsic::acos:      return "acos";
  case Intrinsic::asin:      return "asin";
  case Intrinsic::atan:      return "atan";
  case Intrinsic::atan2:     return "atan2";
  case Intrinsic::ceil:      return "ceil";
  case Intrinsic::copysign:  return "copysign";
  case Intrinsic::cos:       return "cos";
  case Intrinsic::cosh:      return "cosh";
  case Intrinsic::exp:       return "exp";
  case Intrinsic::exp2:      return "exp2";
  case Intrinsic::exp10:     return "exp10";
  case Intrinsic::fabs:      return "fabs";
  case Intrinsic::floor:     return "floor";
  case Intrinsic::log:       return "log";
  case Intrinsic::log2:      return "log2";
  case Intrinsic::log10:     return "log10";
  case Intrinsic::maxnum:    return "fmax";
  case Intrinsic::minnum:    return "fmin";
  case Intrinsic::nearbyint: return "rint";
  case Intrinsic::pow:       return "pow";
  case Intrinsic::rint:      return "rint";
  case Intrinsic::round:     return "round";
  case Intrinsic::roundeven: return "rint";
  case Intrinsic::sin:       return "sin";
  case Intrinsic::sinh:      return "sinh";
  case Intrinsic::sqrt:      return "sqrt";
  case Intrinsic::tan:       return "tan";
  case Intrinsic::tanh:      return "tanh";
  case Intrinsic::trunc:     return "trunc";
  default:                   return {};
  }
  // clang-format on
}

bool hasNativeForm(StringRef Name) {
  return is_contained({"cos", "exp", "exp2", "exp10", "log", "log2", "log10",
                       "sin", "sqrt", "tan"},
                      Name);
}

/// Unlike fmin and fmax, these order -0 below +0.
Value *extremum(IntrinsicInst &Call, bool Greatest, bool PropagatesNaN,
                Rebuilder &R) {
  Value *A = Call.getArgOperand(0), *B = Call.getArgOperand(1);
  if (Call.hasNoSignedZeros() && (!PropagatesNaN || Call.hasNoNaNs()))
    return inherit(R.openCL(Greatest ? "fmax" : "fmin", {A, B}), Call);
  Value *Negative = R.isNegative(R.asBits(Greatest ? B : A));
  Value *WinsTie = R.CreateAnd(R.CreateFCmpOEQ(A, B), Negative);
  Value *Wins = R.CreateOr(
      R.CreateFCmp(Greatest ? FCmpInst::FCMP_OGT : FCmpInst::FCMP_OLT, A, B),
      WinsTie);
  if (!PropagatesNaN)
    return R.CreateSelect(R.CreateOr(Wins, R.CreateFCmpUNO(B, B)), A, B);
  Value *Ordered = R.CreateSelect(Wins, A, B);
  return R.CreateSelect(R.CreateFCmpUNO(A, B),
                        ConstantFP::getQNaN(A->getType()), Ordered);
}

/// An exponent as OpenCL wants it: 32 bits for each lane of X.
Value *exponentFor(Value *X, Value *Exponent, bool KeepsParity, Rebuilder &R) {
  Type *Ty = Exponent->getType();
  if (Ty->getScalarSizeInBits() > 32) {
    Value *Limited = R.intrinsic(
        Intrinsic::smax,
        {R.intrinsic(Intrinsic::smin, {Exponent, R.constant(Ty, INT32_MAX)}),
         R.constant(Ty, INT32_MIN)});
    if (KeepsParity) {
      Value *Odd = R.CreateAnd(Exponent, 1);
      Limited = R.CreateOr(R.CreateAnd(Limited, R.constant(Ty, -2)), Odd);
    }
    Exponent = Limited;
  }
  Exponent = R.CreateSExtOrTrunc(Exponent, Ty->getWithNewBitWidth(32));
  if (X->getType()->isVectorTy() && !Ty->isVectorTy())
    return R.CreateVectorSplat(lanesOf(X->getType()), Exponent);
  return Exponent;
}

/// Calls an instruction that gives its second result through a pointer.
std::pair<Value *, Value *> withOutput(StringRef Name, Value *X, Type *Second,
                                       Rebuilder &R) {
  if (!R.hasBuiltinsFor(X->getType())) {
    Values Seconds;
    Value *First = R.fromLanes(X->getType(), [&](unsigned Index) {
      auto Lane =
          withOutput(Name, R.lane(X, Index), Second->getScalarType(), R);
      Seconds.push_back(Lane.second);
      return Lane.first;
    });
    return {First, R.fromLanes(Second,
                               [&](unsigned Index) { return Seconds[Index]; })};
  }
  AllocaInst *Slot = R.temporary(Second);
  Value *First =
      callBuiltin(R, Name, X->getType(), {X, Slot},
                  {{X->getType()}, {TypedPointerType::get(Second, 0)}});
  return {First, R.CreateLoad(Second, Slot)};
}

Value *lowerFrexp(Value *X, Type *Result, Rebuilder &R) {
  Type *Wanted = Result->getStructElementType(1);
  auto [Fraction, Exponent] =
      withOutput("__spirv_ocl_frexp", X, Wanted->getWithNewBitWidth(32), R);
  return R.pair(Result, Fraction, R.CreateSExtOrTrunc(Exponent, Wanted));
}

/// The result is exact wherever the conversion itself is defined.
Value *saturateToWide(Value *X, Type *Ty, bool Signed, Rebuilder &R) {
  unsigned Bits = Ty->getScalarSizeInBits();
  APFloat Limit =
      scalbn(APFloat::getOne(X->getType()->getScalarType()->getFltSemantics()),
             Bits - Signed, RoundingMode::NearestTiesToEven);
  auto Where = [&](CmpInst::Predicate Predicate, const APFloat &Bound,
                   const APInt &Fixed, Value *Otherwise) {
    return R.CreateSelect(
        R.CreateFCmp(Predicate, X, ConstantFP::get(X->getType(), Bound)),
        ConstantInt::get(Ty, Fixed), Otherwise);
  };
  APInt Zero(Bits, 0);
  if (!Signed)
    return Where(
        FCmpInst::FCMP_ULE, APFloat::getZero(Limit.getSemantics()), Zero,
        Where(FCmpInst::FCMP_OGE, Limit, ~Zero, R.CreateFPToUI(X, Ty)));
  Value *Result = Where(FCmpInst::FCMP_OGE, Limit,
                        APInt::getSignedMaxValue(Bits), R.CreateFPToSI(X, Ty));
  Result =
      Where(FCmpInst::FCMP_OLE, -Limit, APInt::getSignedMinValue(Bits), Result);
  return Where(FCmpInst::FCMP_UNO, Limit, Zero, Result);
}

Value *saturate(Value *X, Type *Ty, bool Signed, Rebuilder &R) {
  unsigned Bits = Ty->getScalarSizeInBits();
  if (Bits > 64)
    return saturateToWide(X, Ty, Signed, R);
  if (!R.hasBuiltinsFor(X->getType()))
    return R.fromLanes(Ty, [&](unsigned Index) {
      return saturate(R.lane(X, Index), Ty->getScalarType(), Signed, R);
    });
  Type *Standard = isStandardWidth(Bits) ? Ty : Ty->getWithNewBitWidth(64);
  Value *Whole = R.convert(Signed ? Instruction::FPToSI : Instruction::FPToUI,
                           X, Standard);
  R.decorate(Whole, spv::Decoration::SaturatedConversion);
  // Intel's CPU driver takes a NaN to the greatest unsigned int.
  if (!Signed && Bits == 32)
    Whole = R.CreateSelect(R.CreateFCmpUNO(X, X), R.constant(Ty, 0), Whole);
  if (Standard == Ty)
    return Whole;
  Constant *Most =
      R.constant(Standard, Signed ? maxIntN(Bits) : maxUIntN(Bits));
  if (!Signed)
    return R.CreateTrunc(
        R.CreateSelect(R.CreateICmpUGE(Whole, Most), Most, Whole), Ty);
  Constant *Least = R.constant(Standard, minIntN(Bits));
  Value *Above = R.CreateICmpSGE(Whole, Most);
  Value *Below = R.CreateICmpSLE(Whole, Least);
  return R.CreateTrunc(
      R.CreateSelect(Below, Least, R.CreateSelect(Above, Most, Whole)), Ty);
}

/// As integers, the magnitudes of each class form one range, and the ranges of
/// neighbouring classes join.
Value *testClassBits(Value *X, FPClassTest Test, Type *Result, Rebuilder &R) {
  const fltSemantics &Format = X->getType()->getScalarType()->getFltSemantics();
  APInt Infinity = APFloat::getInf(Format).bitcastToAPInt();
  unsigned Width = Infinity.getBitWidth();
  const std::pair<FPClassTest, APInt> Starts[] = {
      {fcZero, APInt(Width, 0)},
      {fcSubnormal, APInt(Width, 1)},
      {fcNormal, APFloat::getSmallestNormalized(Format).bitcastToAPInt()},
      {fcInf, Infinity},
      {fcSNan, Infinity + 1},
      {fcQNan, APFloat::getQNaN(Format).bitcastToAPInt()},
      {fcNone, APInt::getSignMask(Width)}};

  Value *Bits = R.asBits(X), *Found = Constant::getNullValue(Result);
  auto AddRanges = [&](FPClassTest Wanted, Value *Subject, const APInt &Sign) {
    const APInt *Open = nullptr;
    for (const auto &[Class, Start] : Starts) {
      if (Wanted & Class) {
        Open = Open ? Open : &Start;
      } else if (Open) {
        Type *Int = Bits->getType();
        Found = R.bitOr(
            Found, R.CreateICmpULT(R.CreateSub(Subject, ConstantInt::get(
                                                            Int, *Open | Sign)),
                                   ConstantInt::get(Int, Start - *Open)));
        Open = nullptr;
      }
    }
  };
  FPClassTest EitherSign = Test & fneg(Test), OneSign = Test & ~EitherSign;
  APInt Sign = APInt::getSignMask(Width), NoSign(Width, 0);
  if (EitherSign)
    AddRanges(EitherSign, R.CreateAnd(Bits, ~Sign), NoSign);
  AddRanges(OneSign & fcPositive, Bits, NoSign);
  AddRanges(OneSign & fcNegative, Bits, Sign);
  return Found;
}

Value *testClass(IntrinsicInst &Call, Rebuilder &R) {
  Value *X = Call.getArgOperand(0);
  auto Test =
      FPClassTest(cast<ConstantInt>(Call.getArgOperand(1))->getZExtValue());
  constexpr std::pair<FPClassTest, StringLiteral> Instructions[] = {
      {fcNan, "__spirv_IsNan"},
      {fcInf, "__spirv_IsInf"},
      {fcFinite, "__spirv_IsFinite"},
      {fcNormal, "__spirv_IsNormal"}};
  for (auto [Classes, Name] : Instructions)
    if (Test == Classes || Test == ~Classes) {
      Value *Found = R.builtin(Name, Call.getType(), X);
      return Test == Classes ? Found : R.CreateNot(Found);
    }
  return testClassBits(X, Test, Call.getType(), R);
}

Value *multiplyAdd(IntrinsicInst &Call, Rebuilder &R) {
  if (R.Opts.FMulAddAsMad && R.Opts.IntrinsicsUseOpenCLStd)
    return asOpenCL(Call, "mad", 3, R);
  Value *Product =
      R.CreateFMulFMF(Call.getArgOperand(0), Call.getArgOperand(1), &Call);
  return R.CreateFAddFMF(Product, Call.getArgOperand(2), &Call);
}

} // namespace

Value *lowerFloatIntrinsic(IntrinsicInst &Call, Rebuilder &R) {
  Intrinsic::ID ID = Call.getIntrinsicID();
  if (StringRef Name = openCLName(ID); !Name.empty()) {
    // The choice is each call's, so it cannot be left to a stand-in.
    if (hasNativeForm(Name) && Call.getType()->getScalarType()->isFloatTy())
      return inherit(
          R.openCL(((Call.hasApproxFunc() ? "native_" : "") + Name).str(),
                   Call.getArgOperand(0)),
          Call);
    return asOpenCL(Call, Name, Call.arg_size(), R);
  }
  Value *X = Call.getOperand(0);
  Type *Ty = Call.getType();
  switch (ID) {
  case Intrinsic::fmuladd:
    return multiplyAdd(Call, R);
  case Intrinsic::fma:
    if (R.Opts.allows(spv::Extension::SPV_KHR_fma))
      return inherit(R.builtin("__spirv_FmaKHR", Ty, Values(Call.args())),
                     Call);
    return asOpenCL(Call, "fma", 3, R);
  case Intrinsic::maximum:
  case Intrinsic::minimum:
    return extremum(Call, ID == Intrinsic::maximum, /*PropagatesNaN=*/true, R);
  case Intrinsic::maximumnum:
  case Intrinsic::minimumnum:
    return extremum(Call, ID == Intrinsic::maximumnum, /*PropagatesNaN=*/false,
                    R);
  case Intrinsic::powi:
  case Intrinsic::ldexp: {
    bool IsPower = ID == Intrinsic::powi;
    Value *Exponent = exponentFor(X, Call.getArgOperand(1), IsPower, R);
    return inherit(R.openCL(IsPower ? "pown" : "ldexp", {X, Exponent}), Call);
  }
  case Intrinsic::frexp:
    return lowerFrexp(X, Ty, R);
  case Intrinsic::modf:
  case Intrinsic::sincos: {
    auto [First, Second] = withOutput(
        ID == Intrinsic::modf ? "__spirv_ocl_modf" : "__spirv_ocl_sincos", X,
        X->getType(), R);
    return R.pair(Ty, First, Second);
  }
  case Intrinsic::sincospi: {
    Value *Sine = R.openCL("sinpi", X);
    return R.pair(Ty, Sine, R.openCL("cospi", X));
  }
  case Intrinsic::lround:
  case Intrinsic::llround:
    return R.CreateFPToSI(R.openCL("round", X), Ty);
  case Intrinsic::lrint:
  case Intrinsic::llrint:
    return R.CreateFPToSI(R.openCL("rint", X), Ty);
  case Intrinsic::fptosi_sat:
  case Intrinsic::fptoui_sat:
    return saturate(X, Ty, ID == Intrinsic::fptosi_sat, R);
  case Intrinsic::is_fpclass:
    return testClass(Call, R);
  case Intrinsic::canonicalize:
    return R.CreateSelect(R.CreateFCmpUNO(X, X), ConstantFP::getQNaN(Ty), X);
  case Intrinsic::convert_from_fp16:
    return R.CreateFPExt(R.CreateBitCast(X, R.getHalfTy()), Ty);
  case Intrinsic::convert_to_fp16:
    return R.asBits(R.CreateFPTrunc(X, R.getHalfTy()));
  default:
    return nullptr;
  }
}

} // namespace spirv_bridge
