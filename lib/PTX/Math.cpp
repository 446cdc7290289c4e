// The floating-point functions of OpenCL.std. A function is one of LLVM's
// intrinsics where that is exact; else libdevice's, where its documented error
// is within OpenCL's bound and it treats special values alike; else a formula
// of those. libdevice has no 16-bit types, which are computed in float.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Rewriter.h"
#include "Builtins/Table.h"
#include "FloatModes.h"
#include "Formulas.h"
#include "Lowering.h"

#include <numbers>

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

using spv::OpenCLStd;
using enum spv::OpenCLStd;
using std::numbers::pi;

constexpr double NaN = std::numeric_limits<double>::quiet_NaN();

constexpr std::pair<OpenCLStd, Intrinsic::ID> Intrinsics[] = {
    {Ceil, Intrinsic::ceil},         {Copysign, Intrinsic::copysign},
    {Fabs, Intrinsic::fabs},         {Floor, Intrinsic::floor},
    {Fma, Intrinsic::fma},           {Mad, Intrinsic::fma},
    {Fmax, Intrinsic::maxnum},       {Fmin, Intrinsic::minnum},
    {FmaxCommon, Intrinsic::maxnum}, {FminCommon, Intrinsic::minnum},
    {Rint, Intrinsic::rint},         {Trunc, Intrinsic::trunc},
    {Sqrt, Intrinsic::sqrt}};

/// Those that libdevice has under the same name, with the errors that
/// NVIDIA gives for them, in ULPs.
constexpr struct Documented {
  OpenCLStd Opcode;
  float OfFloat = 0, OfDouble = 0;
} InLibdevice[] = {{Acos, 2, 2},  {Acosh, 4, 3}, {Asin, 2, 2},    {Asinh, 3, 3},
                   {Atan, 2, 2},  {Atan2, 3, 2}, {Atanh, 3, 2},   {Cbrt, 1, 1},
                   {Cos, 2, 2},   {Cosh, 2, 1},  {Cospi, 1, 2},   {Erf, 2, 2},
                   {Erfc, 4, 5},  {Exp, 2, 1},   {Exp2, 2, 1},    {Exp10, 2, 1},
                   {Expm1, 1, 1}, {Hypot, 3, 2}, {Lgamma, 6, 4},  {Log, 1, 1},
                   {Log2, 1, 1},  {Log10, 2, 1}, {Log1p, 1, 1},   {Pow, 4, 2},
                   {Rsqrt, 2, 1}, {Sin, 2, 2},   {Sinh, 3, 2},    {Sinpi, 1, 2},
                   {Tan, 4, 2},   {Tanh, 2, 1},  {Tgamma, 5, 10}, {Fmod},
                   {Logb},        {Nextafter},   {Remainder},     {Round},
                   {Ldexp}};
/// The formulas that round more than once, and a bound for all of them.
constexpr OpenCLStd Inexact[] = {Acospi, Asinpi, Atanpi, Atan2pi, LgammaR,
                                 Pown,   Powr,   Rootn,  Sincos,  Tanpi};
constexpr float ErrorOfFormulas = 6;

/// A function that the hardware approximates in float.
constexpr struct {
  OpenCLStd Exact, Half, Native;
  /// Whether that is good enough for the 8192 ULPs of the `half_` form, and for
  /// OpenCL's bounds under relaxed math.
  bool ServesHalf, ServesRelaxed;
} Approximated[] = {{Cos, HalfCos, NativeCos, false, true},
                    {Sin, HalfSin, NativeSin, false, true},
                    {Tan, HalfTan, NativeTan, false, true},
                    {Exp, HalfExp, NativeExp, true, true},
                    {Exp2, HalfExp2, NativeExp2, true, true},
                    {Exp10, HalfExp10, NativeExp10, true, true},
                    {Log, HalfLog, NativeLog, false, true},
                    {Log2, HalfLog2, NativeLog2, false, true},
                    {Log10, HalfLog10, NativeLog10, false, false},
                    {Powr, HalfPowr, NativePowr, false, true},
                    {Rsqrt, HalfRsqrt, NativeRsqrt, true, true},
                    {Sqrt, HalfSqrt, NativeSqrt, true, true}};

/// The sign of x^n, on its magnitude.
Real signIfOdd(Real Power, Real X, Test IsOdd) {
  return Power.unless(IsOdd, Power.withSignOf(X));
}

Test isOdd(Real X) { return (X * 0.5 - (X * 0.5).floor()).is(0.5); }

Value *approximate(OpenCLStd Opcode, Real X, Real Y) {
  using namespace std::numbers;
  switch (Opcode) {
  case Tan:
    return (inHardware("sin", X) * inHardware("rcp", inHardware("cos", X))).V;
  case Exp:
  case Exp2:
  case Exp10:
    return inHardware("ex2", X * (Opcode == Exp    ? log2e
                                  : Opcode == Exp2 ? 1
                                                   : ln10 / ln2))
        .V;
  case Log:
  case Log2:
  case Log10:
    return (inHardware("lg2", X) * (Opcode == Log    ? ln2
                                    : Opcode == Log2 ? 1
                                                     : ln2 / ln10))
        .V;
  case Powr:
    return inHardware("ex2", Y * inHardware("lg2", X)).V;
  case Pow:
    return signIfOdd(inHardware("ex2", Y * inHardware("lg2", X.abs())), X,
                     isOdd(Y))
        .V;
  default:
    return inHardware(mathName(Opcode), X).V;
  }
}

/// x^n. A float holds only 24 bits of n. The rest matters only where |x| is
/// next to 1, and there a linear term does for it.
Real integerPower(Real X, Value *N) {
  Builder &B = *X.B;
  Type *Ty = X.V->getType();
  Real Rounded{&B, B.CreateSIToFP(N, Ty)};
  Value *Rest =
      B.CreateSub(N, B.CreateIntrinsic(Intrinsic::fptosi_sat,
                                       {N->getType(), Ty}, Rounded.V));
  Real Power = X.abs().call("pow", Rounded);
  Real Step = (X.abs() - 1).max(-0x1p-10).min(0x1p-10);
  Power = Power * Step.fma(Real{&B, B.CreateSIToFP(Rest, Ty)}, 1);
  return signIfOdd(Power, X, {&B, B.CreateTrunc(N, B.getInt1Ty())});
}

/// x^(1/n), with a linear term for what rounding 1/n has lost.
Real root(Real X, Value *N) {
  Builder &B = *X.B;
  Real Degree{&B, B.CreateSIToFP(N, X.V->getType())};
  Real Exponent = X.like(1) / Degree;
  Real Lost = (-Exponent).fma(Degree, 1) * Exponent;
  Real Power = X.abs().call("pow", Exponent);
  Power = Power.fma(Lost * X.abs().call("log"), Power)
              .unless(Power.isIn(fcZero | fcInf), Power);
  Test IsOdd{&B, B.CreateTrunc(N, B.getInt1Ty())};
  return signIfOdd(Power, X, IsOdd)
      .unless(Degree.is(0) | ((X < 0) & ~IsOdd), NaN);
}

Real nextAfterIn16Bits(Real From, Real To) {
  Builder &B = *From.B;
  Value *Outwards = B.CreateICmpEQ((From < To).V, (From > 0).V);
  Value *Bits =
      B.CreateAdd(B.CreateBitCast(From.V, B.getInt16Ty()),
                  B.CreateSelect(Outwards, B.getInt16(1), B.getInt16(0xFFFF)));
  Real Next{&B, B.CreateBitCast(Bits, From.V->getType())};
  Real Least{&B, B.CreateBitCast(B.getInt16(1), From.V->getType())};
  return Next.unless(From.is(0), Least.withSignOf(To))
      .unless(From.is(To), To)
      .unless(From.isIn(fcNan) | To.isIn(fcNan), NaN);
}

class MathCall {
public:
  explicit MathCall(Lowering &L) : L(L), B(L.B), Opcode(L.Builtin.ExtOpcode) {}
  Value *lower();

private:
  void checkOperands();
  void chooseAccuracy();
  Value *asIntrinsic(Intrinsic::ID ID);
  Value *inLane(ArrayRef<Value *> Lane);
  std::optional<Real> inOwnType(Real X, Real Y, Real Z);
  Real inWideType(Real X, Real Y, Value *N);
  Real throughPointer(Real X, Type *Second);
  Real remainderAndQuotient(Real X, Real Y);
  void storeSecond(Value *V);

  Lowering &L;
  Builder &B;
  OpenCLStd Opcode;
  /// The type of the first operand's lanes, and the type to compute in.
  Type *Scalar = nullptr, *Wide = nullptr;
  bool Approximates = false;
  /// Where the next lane of a second result goes.
  Value *Address = nullptr;
};

void MathCall::checkOperands() {
  L.require(L.Args.size() == spv::lookup(Opcode)->operands().size());
  if (is_contained({Fract, Frexp, LgammaR, Modf, Remquo, Sincos}, Opcode)) {
    Address = L.pointer(L.Args.size() - 1);
    L.Args.pop_back();
  }
  Type *Ty = Opcode == Ilogb ? L.arg(0)->getType() : L.Result;
  L.require(Ty->isFPOrFPVectorTy());
  Scalar = Ty->getScalarType();
  Wide = Scalar->isDoubleTy() ? Scalar : B.getFloatTy();
  if (Opcode == Ilogb)
    return;
  bool TakesInteger = is_contained({Ldexp, Pown, Rootn}, Opcode);
  for (auto [Index, Arg] : enumerate(L.Args))
    if (TakesInteger && Index == 1)
      L.require(Arg->getType()->isIntOrIntVectorTy(32) &&
                is_contained({1U, lanesOf(Ty)}, lanesOf(Arg->getType())));
    else
      Arg = L.likeResult(Index);
}

void MathCall::chooseAccuracy() {
  bool IsRelaxed =
      L.Call.getType()->isFPOrFPVectorTy() && L.Call.hasApproxFunc();
  Approximates = IsRelaxed && is_contained({Pow, Sincos}, Opcode);
  for (auto [Exact, Half, Native, ServesHalf, ServesRelaxed] : Approximated)
    if (is_contained({Exact, Half, Native}, Opcode)) {
      Approximates = Opcode == Native || (Opcode == Half && ServesHalf) ||
                     (IsRelaxed && ServesRelaxed &&
                      (Opcode != Sqrt || mayBeInexact(L.Call)));
      Opcode = Exact;
    }
  Approximates &= Wide->isFloatTy();

  std::optional<float> Allowed = statedError(L.Call);
  if (!Allowed || Scalar->is16bitFPTy())
    return;
  float Ours = is_contained(Inexact, Opcode) ? ErrorOfFormulas : 0;
  for (auto [Known, OfFloat, OfDouble] : InLibdevice)
    if (Known == Opcode)
      Ours = Scalar->isFloatTy() ? OfFloat : OfDouble;
  if (*Allowed >= Ours)
    return;
  if (Scalar->isDoubleTy())
    L.refuse("cannot be as accurate on NVIDIA GPUs as the module asks");
  Wide = B.getDoubleTy();
  Approximates = false;
}

Value *MathCall::asIntrinsic(Intrinsic::ID ID) {
  Value *Result = B.CreateIntrinsic(ID, {L.Result}, L.Args);
  // With its rounding mode, and the error that it may have.
  if (auto *Call = dyn_cast<CallInst>(Result))
    Call->copyMetadata(L.Call);
  return Result;
}

void MathCall::storeSecond(Value *V) {
  if (V->getType()->isFloatingPointTy())
    V = B.CreateFPTrunc(V, Scalar);
  B.CreateStore(V, Address);
  Address = B.CreateConstInBoundsGEP1_32(V->getType(), Address, 1);
}

/// libdevice gets a private variable, whatever the pointer's address space.
Real MathCall::throughPointer(Real X, Type *Second) {
  AllocaInst *Variable = B.temporary(Second);
  Real First{&B, B.libdevice(mathName(Opcode), {X.V, Variable})};
  storeSecond(B.CreateLoad(Second, Variable));
  return First;
}

/// libdevice's remquo gives only 3 of the quotient's 7 bits. Taking away
/// multiples of 128 y is exact and keeps them, and a division finds the rest.
Real MathCall::remainderAndQuotient(Real X, Real Y) {
  constexpr unsigned Modulus = 128;
  Real Reduced = X.call("fmod", Y * Modulus);
  Real Rest = Reduced.call("remainder", Y);
  Real Times = (Reduced / Y - Rest / Y).apply(Intrinsic::rint);
  storeSecond(B.CreateSRem(
      B.CreateIntrinsic(Intrinsic::fptosi_sat, {B.getInt32Ty(), Wide}, Times.V),
      B.getInt32(Modulus)));
  return Rest.unless(Rest.is(0), Rest.withSignOf(X));
}

/// Those that a wider type would not improve.
std::optional<Real> MathCall::inOwnType(Real X, Real Y, Real Z) {
  switch (Opcode) {
  case Fclamp:
    return X.max(Y).min(Z);
  case Fdim:
    return (X - Y).unless((X < Y) | X.is(Y), 0);
  case Maxmag:
    return X.max(Y).unless(X.abs() > Y.abs(), X).unless(Y.abs() > X.abs(), Y);
  case Minmag:
    return X.min(Y).unless(X.abs() < Y.abs(), X).unless(Y.abs() < X.abs(), Y);
  case Sign:
    return X.like(1).unless(X.is(0), 0).withSignOf(X).unless(X.isIn(fcNan), 0);
  case Step:
    return X.like(1).unless(Y < X, 0);
  case Fract: {
    APFloat BelowOne(Scalar->getFltSemantics(), 1);
    BelowOne.next(/*nextDown=*/true);
    storeSecond(X.floor().V);
    return (X - X.floor())
        .min(BelowOne.convertToDouble())
        .unless(X.isIn(fcZero | fcInf), X.like(0).withSignOf(X))
        .unless(X.isIn(fcNan), X);
  }
  case Nextafter:
    return Scalar->is16bitFPTy() ? std::optional(nextAfterIn16Bits(X, Y))
                                 : std::nullopt;
  default:
    return std::nullopt;
  }
}

Real MathCall::inWideType(Real X, Real Y, Value *N) {
  switch (Opcode) {
  case Acospi:
  case Asinpi:
  case Atanpi:
    return X.call(mathName(Opcode).drop_back(2)) / pi;
  case Atan2pi:
    return X.call("atan2", Y) / pi;
  case Tanpi:
    return X.call("sinpi") / X.call("cospi");
  case Degrees:
    return X * (180 / pi);
  case Radians:
    return X * (pi / 180);
  case Mix:
    return (Y - X).fma(Real{&B, B.CreateFPExt(N, Wide)}, X);
  case Smoothstep: {
    Real Part = ((Real{&B, B.CreateFPExt(N, Wide)} - X) / (Y - X))
                    .inexact()
                    .max(0)
                    .min(1);
    return Part * Part * Part.fma(-2, 3);
  }
  case Hypot: {
    // libdevice's may round the largest double up to infinity.
    Real Length = X.call("hypot", Y), Bound = X.abs() + Y.abs();
    return Wide->isFloatTy() ? Length : Length.unless(Bound < Length, Bound);
  }
  case Pown:
    return integerPower(X, N);
  case Rootn:
    return root(X, N);
  case Powr:
    return X.abs().call("pow", Y).unless(
        X.isIn(fcNan) | (X < 0) | Y.isIn(fcNan) |
            (X.isIn(fcZero | fcInf) & Y.is(0)) | (X.is(1) & Y.isIn(fcInf)),
        NaN);
  case Ldexp:
    return {&B, B.libdevice("ldexp", {X.V, N})};
  case Frexp:
    return throughPointer(X, B.getInt32Ty());
  case Modf:
    return throughPointer(X, Wide);
  case Remquo:
    return remainderAndQuotient(X, Y);
  case LgammaR: {
    Test IsPole = X.is(X.floor()) & ~(X > 0);
    Real Signum = X.like(1).unless((X < 0) & isOdd(X.floor()), -1);
    storeSecond(B.CreateFPToSI(Signum.unless(IsPole, 0).V, B.getInt32Ty()));
    return X.call("lgamma");
  }
  case Sincos: {
    if (Approximates) {
      storeSecond(inHardware("cos", X).V);
      return inHardware("sin", X);
    }
    AllocaInst *Sine = B.temporary(Wide), *Cosine = B.temporary(Wide);
    B.call(Wide->isFloatTy() ? "__nv_sincosf" : "__nv_sincos", B.getVoidTy(),
           {X.V, Sine, Cosine});
    storeSecond(B.CreateLoad(Wide, Cosine));
    return {&B, B.CreateLoad(Wide, Sine)};
  }
  case HalfRecip:
  case NativeRecip:
    return Wide->isFloatTy() ? inHardware("rcp", X) : X.like(1) / X;
  case HalfDivide:
    return (X / Y).inexact();
  case NativeDivide:
    return Wide->isFloatTy() ? X * inHardware("rcp", Y) : X / Y;
  default:
    if (Approximates)
      return {&B, approximate(Opcode, X, Y)};
    return L.Args.size() == 1 ? X.call(mathName(Opcode))
                              : X.call(mathName(Opcode), Y);
  }
}

Value *MathCall::inLane(ArrayRef<Value *> Lane) {
  auto Widened = [&](Value *V) {
    return Real{&B, V->getType() == Scalar ? B.CreateFPExt(V, Wide) : V};
  };
  Value *X = Lane[0], *Y = Lane[Lane.size() > 1];
  if (Opcode == Ilogb) {
    // For NaN, libdevice's differs from FP_ILOGBNAN.
    Value *Exponent = B.call(Wide->isFloatTy() ? "__nv_ilogbf" : "__nv_ilogb",
                             B.getInt32Ty(), Widened(X).V);
    return B.CreateSelect(B.CreateFCmpUNO(X, X), B.getInt32(INT32_MAX),
                          Exponent);
  }
  if (std::optional<Real> Result =
          inOwnType({&B, X}, {&B, Y}, {&B, Lane.back()}))
    return Result->V;
  Real First = Widened(X);
  return B.CreateFPTrunc(inWideType(First, Widened(Y), Lane.back()).V, Scalar);
}

Value *MathCall::lower() {
  if (Opcode == Nan) {
    L.require(L.Result->isFPOrFPVectorTy());
    return ConstantFP::getQNaN(L.Result);
  }
  checkOperands();
  chooseAccuracy();
  for (auto [Known, ID] : Intrinsics)
    if (Known == Opcode && !Approximates)
      return asIntrinsic(ID);
  if (statedRounding(L.Call))
    L.refuse("cannot have a rounding mode");
  return B.eachLane(L.Args,
                    [&](ArrayRef<Value *> Lane) { return inLane(Lane); });
}

} // namespace

Value *lowerMath(Lowering &L) {
  return L.Opcode == spv::Op::ExtInst ? MathCall(L).lower() : nullptr;
}

} // namespace spirv_bridge::ptx
