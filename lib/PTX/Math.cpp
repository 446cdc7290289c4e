// The mathematics of OpenCL.std. A function is one of LLVM's intrinsics where
// that is exact; else libdevice's, where its documented error is within
// OpenCL's bound and it treats special values alike; else libclc's. Neither
// library has half, which is computed in float.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Mangling.h"
#include "Builtins/Table.h"
#include "Lowering.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/TypedPointerType.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

using spv::OpenCLStd;
using enum spv::OpenCLStd;

constexpr std::pair<OpenCLStd, Intrinsic::ID> Intrinsics[] = {
    {Ceil, Intrinsic::ceil},         {Copysign, Intrinsic::copysign},
    {Fabs, Intrinsic::fabs},         {Floor, Intrinsic::floor},
    {Fma, Intrinsic::fma},           {Mad, Intrinsic::fma},
    {Fmax, Intrinsic::maxnum},       {Fmin, Intrinsic::minnum},
    {FmaxCommon, Intrinsic::maxnum}, {FminCommon, Intrinsic::minnum},
    {Rint, Intrinsic::rint},         {Trunc, Intrinsic::trunc},
    {SMax, Intrinsic::smax},         {UMax, Intrinsic::umax},
    {SMin, Intrinsic::smin},         {UMin, Intrinsic::umin},
    {SAddSat, Intrinsic::sadd_sat},  {UAddSat, Intrinsic::uadd_sat},
    {SSubSat, Intrinsic::ssub_sat},  {USubSat, Intrinsic::usub_sat},
    {Popcount, Intrinsic::ctpop},    {Sqrt, Intrinsic::sqrt},
    {Clz, Intrinsic::ctlz},          {Ctz, Intrinsic::cttz},
    {SAbs, Intrinsic::abs},          {Rotate, Intrinsic::fshl},
};

/// Those that libdevice has under the same name. Its ilogb gives another value
/// for NaN, and its remquo too few bits of the quotient.
constexpr OpenCLStd InLibdevice[] = {
    Acos,  Acosh,     Asin,   Asinh, Atan, Atan2, Atanh, Cbrt, Cos,  Cosh,
    Cospi, Erf,       Erfc,   Exp,   Exp2, Exp10, Expm1, Fdim, Fmod, Frexp,
    Hypot, Ldexp,     Lgamma, Log,   Log2, Log10, Log1p, Logb, Modf, Nextafter,
    Pow,   Remainder, Round,  Rsqrt, Sin,  Sinh,  Sinpi, Tan,  Tanh, Tgamma};

/// A function of less accuracy: the one that it approximates, and how NVIDIA
/// does so in float.
struct Approximation {
  OpenCLStd Half, Native, Exact;
  StringLiteral Fast;
};
constexpr Approximation Approximations[] = {
    {HalfCos, NativeCos, Cos, "__nv_fast_cosf"},
    {HalfSin, NativeSin, Sin, "__nv_fast_sinf"},
    {HalfTan, NativeTan, Tan, "__nv_fast_tanf"},
    {HalfExp, NativeExp, Exp, "__nv_fast_expf"},
    {HalfExp2, NativeExp2, Exp2, "__nv_exp2f"},
    {HalfExp10, NativeExp10, Exp10, "__nv_fast_exp10f"},
    {HalfLog, NativeLog, Log, "__nv_fast_logf"},
    {HalfLog2, NativeLog2, Log2, "__nv_fast_log2f"},
    {HalfLog10, NativeLog10, Log10, "__nv_fast_log10f"},
    {HalfPowr, NativePowr, Powr, "__nv_fast_powf"},
    {HalfRsqrt, NativeRsqrt, Rsqrt, "__nv_rsqrtf"},
    {HalfSqrt, NativeSqrt, Sqrt, "llvm.nvvm.sqrt.approx.f"},
};

class MathCall {
public:
  explicit MathCall(Lowering &L) : L(L), B(L.B), Opcode(L.Builtin.ExtOpcode) {}
  Value *lower();

private:
  Value *asIntrinsic(Intrinsic::ID ID);
  Value *onBits();
  Value *nextAfterIn16Bits();
  Value *withSecondResult();
  Value *inFloat(Type *Result, ArrayRef<Value *> Args);
  Value *fromLibrary(Type *Result, ArrayRef<Value *> Args);
  Value *fromLibclc(Type *Result, ArrayRef<Value *> Args);

  Lowering &L;
  Builder &B;
  OpenCLStd Opcode;
  StringRef Fast;
};

bool is16BitFloat(const Type *Ty) { return Ty->getScalarType()->is16bitFPTy(); }

Type *integersLike(Type *Ty) {
  return Ty->getWithNewType(
      IntegerType::get(Ty->getContext(), Ty->getScalarSizeInBits()));
}

Value *MathCall::asIntrinsic(Intrinsic::ID ID) {
  SmallVector<Value *, 3> Args = map_to_vector<3>(L.Args, [&](Value *Arg) {
    auto *Vector = dyn_cast<FixedVectorType>(L.Result);
    return Vector && !Arg->getType()->isVectorTy()
               ? B.CreateVectorSplat(Vector->getNumElements(), Arg)
               : Arg;
  });
  if (is_contained({Clz, Ctz, SAbs}, Opcode))
    Args.push_back(B.getFalse());
  if (Opcode == Rotate)
    Args.insert(Args.begin(), Args.front());
  Value *Result = B.CreateIntrinsic(ID, {L.Result}, Args);
  // With its rounding mode.
  if (auto *Call = dyn_cast<CallInst>(Result))
    Call->copyMetadata(L.Call);
  return Result;
}

Value *MathCall::fromLibclc(Type *Result, ArrayRef<Value *> Args) {
  bool IsUnsigned =
      spv::lookup(Opcode)->name().starts_with("u_") || Opcode == Nan;
  SmallVector<ParamType, 4> Params;
  for (Value *Arg : Args) {
    Type *Ty = Arg->getType();
    if (auto *Variable = dyn_cast<AllocaInst>(Arg))
      Ty = TypedPointerType::get(Variable->getAllocatedType(), 0);
    Params.push_back({Ty, IsUnsigned});
  }
  if (is_contained({SUpsample, OpenCLStd::Shuffle, Shuffle2}, Opcode))
    Params.back().IsUnsigned = true;
  return B.call(mangle(mathName(Opcode), Params), Result, Args);
}

Value *MathCall::fromLibrary(Type *Result, ArrayRef<Value *> Args) {
  Type *Scalar = Result->getScalarType();
  std::string Name;
  if (!Fast.empty() && Scalar->isFloatTy())
    Name = Fast;
  else if (is_contained(InLibdevice, Opcode) || Opcode == Sqrt)
    Name =
        ("__nv_" + mathName(Opcode) + (Scalar->isFloatTy() ? "f" : "")).str();
  else
    return fromLibclc(Result, Args);
  return B.eachLane(
      Args, [&](ArrayRef<Value *> Lane) { return B.call(Name, Scalar, Lane); });
}

Value *MathCall::inFloat(Type *Result, ArrayRef<Value *> Args) {
  auto Widened = [&](Type *Ty) {
    return is16BitFloat(Ty) ? Ty->getWithNewType(B.getFloatTy()) : Ty;
  };
  Value *Wide = fromLibrary(Widened(Result), map_to_vector(Args, [&](Value *V) {
                              return B.CreateFPExt(V, Widened(V->getType()));
                            }));
  // A fraction must stay below 1 when it is rounded.
  return !is16BitFloat(Result) ? Wide
         : Opcode == Fract
             ? roundTo(B, Wide, false, Result, spv::FPRoundingMode::RTZ)
             : B.CreateFPTrunc(Wide, Result);
}

/// For those that only move bits, whatever the bits mean.
Value *MathCall::onBits() {
  return B.CreateBitCast(
      fromLibclc(integersLike(L.Result),
                 map_to_vector(L.Args,
                               [&](Value *V) {
                                 return B.CreateBitCast(
                                     V, integersLike(V->getType()));
                               })),
      L.Result);
}

Value *MathCall::nextAfterIn16Bits() {
  Value *From = L.arg(0), *To = L.arg(1);
  Type *Bits = integersLike(L.Result);
  Value *Zero = Constant::getNullValue(L.Result),
        *One = ConstantInt::get(Bits, 1);
  Value *Rises = B.CreateFCmpOLT(From, To);
  Value *Outwards = B.CreateICmpEQ(Rises, B.CreateFCmpOGT(From, Zero));
  Value *Step = B.CreateSelect(Outwards, One, Constant::getAllOnesValue(Bits));
  Value *Next =
      B.CreateBitCast(B.CreateAdd(B.CreateBitCast(From, Bits), Step), L.Result);
  Value *Least = B.CreateBinaryIntrinsic(Intrinsic::copysign,
                                         B.CreateBitCast(One, L.Result), To);
  Next = B.CreateSelect(B.CreateFCmpOEQ(From, Zero), Least, Next);
  Next = B.CreateSelect(B.CreateFCmpOEQ(From, To), To, Next);
  Value *IsNaN = B.CreateFCmpUNO(From, To);
  return B.CreateSelect(IsNaN, B.CreateFAdd(From, To), Next);
}

/// The libraries get a private variable, whatever the pointer's address space.
Value *MathCall::withSecondResult() {
  Value *Address = L.pointer(L.Args.size() - 1);
  Type *Scalar = L.Result->getScalarType();
  Type *Wide = is16BitFloat(Scalar) ? B.getFloatTy() : Scalar;
  bool IsInteger = is_contained({Frexp, LgammaR, Remquo}, Opcode);
  Type *Second = IsInteger ? B.getInt32Ty() : Scalar;
  AllocaInst *Variable = B.temporary(IsInteger ? Second : Wide);
  return B.eachLane(ArrayRef(L.Args).drop_back(), [&](ArrayRef<Value *> Lane) {
    Value *First = nullptr;
    if (Opcode == Sincos) {
      AllocaInst *Sine = B.temporary(Wide);
      B.call(Wide->isFloatTy() ? "__nv_sincosf" : "__nv_sincos", B.getVoidTy(),
             {B.CreateFPExt(Lane[0], Wide), Sine, Variable});
      First = B.CreateFPTrunc(B.CreateLoad(Wide, Sine), Scalar);
    } else {
      SmallVector<Value *, 3> Args(Lane);
      Args.push_back(Variable);
      First = inFloat(Scalar, Args);
    }
    Value *Part = B.CreateLoad(Variable->getAllocatedType(), Variable);
    B.CreateStore(B.CreateFPTrunc(Part, Second), Address);
    Address = B.CreateConstInBoundsGEP1_32(Second, Address, 1);
    return First;
  });
}

Value *MathCall::lower() {
  bool HasSecondResult =
      is_contained({Fract, Frexp, LgammaR, Modf, Remquo, Sincos}, Opcode);
  L.require(L.Args.size() > HasSecondResult &&
            (L.Result->isIntOrIntVectorTy() || L.Result->isFPOrFPVectorTy()));
  for (unsigned Index = 0; Index + HasSecondResult < L.Args.size(); ++Index)
    L.number(Index);
  if (HasSecondResult)
    return withSecondResult();
  for (auto [Known, ID] : Intrinsics)
    if (Known == Opcode)
      return asIntrinsic(ID);
  for (const Approximation &Row : Approximations)
    if (Opcode == Row.Half || Opcode == Row.Native) {
      Fast = Opcode == Row.Native ? StringRef(Row.Fast) : "";
      Opcode = Row.Exact;
    }

  switch (Opcode) {
  case Select:
  case Bitselect:
  case OpenCLStd::Shuffle:
  case Shuffle2:
    return onBits();
  case Nan:
    return ConstantFP::getQNaN(L.Result);
  case HalfRecip:
  case NativeRecip:
    L.Args.insert(L.Args.begin(), ConstantFP::get(L.Result, 1));
    [[fallthrough]];
  case HalfDivide:
  case NativeDivide:
    if (!L.Result->getScalarType()->isFloatTy() ||
        is_contained({HalfRecip, HalfDivide}, Opcode))
      return B.CreateFDiv(L.arg(0), L.arg(1));
    Fast = "__nv_fast_fdividef";
    break;
  case Nextafter:
    if (is16BitFloat(L.Result))
      return nextAfterIn16Bits();
    break;
  default:
    break;
  }
  return inFloat(L.Result, L.Args);
}

} // namespace

Value *lowerMath(Lowering &L) {
  return L.Opcode == spv::Op::ExtInst ? MathCall(L).lower() : nullptr;
}

} // namespace spirv_bridge::ptx
