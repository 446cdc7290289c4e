// Lowers the intrinsics that name a rounding mode. Devices raise no exceptions
// and have no mode to change, so the dynamic mode is to nearest.
//
// SPIR-V can direct the rounding of conversions only. Arithmetic is rounded to
// nearest; the sign of its error, which can be had exactly, then tells whether
// the directed result is the next number.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Intrinsics/Intrinsics.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

std::optional<spv::FPRoundingMode> modeOf(std::optional<RoundingMode> Mode) {
  switch (Mode.value_or(RoundingMode::Dynamic)) {
  case RoundingMode::NearestTiesToEven:
    return spv::FPRoundingMode::RTE;
  case RoundingMode::TowardZero:
    return spv::FPRoundingMode::RTZ;
  case RoundingMode::TowardPositive:
    return spv::FPRoundingMode::RTP;
  case RoundingMode::TowardNegative:
    return spv::FPRoundingMode::RTN;
  case RoundingMode::NearestTiesToAway:
    fail("devices cannot round ties away from zero");
  default:
    return std::nullopt;
  }
}

Value *withMode(Value *V, std::optional<spv::FPRoundingMode> Mode,
                Rebuilder &R) {
  if (Mode)
    R.decorate(V, spv::Decoration::FPRoundingMode, uint32_t(*Mode));
  return V;
}

Value *convert(Instruction::CastOps Op, Value *X, Type *To,
               std::optional<spv::FPRoundingMode> Mode, Rebuilder &R) {
  if (Mode && !R.hasBuiltinsFor(To))
    return R.fromLanes(To, [&](unsigned Index) {
      return convert(Op, R.lane(X, Index), To->getScalarType(), Mode, R);
    });
  return withMode(R.convert(Op, X, To), Mode, R);
}

class Directed {
public:
  Directed(spv::FPRoundingMode Mode, Type *Ty, Rebuilder &R)
      : Mode(Mode), Ty(Ty), R(R) {}

  Value *add(Value *A, Value *B) {
    // A sum of zero is negative only when rounding down.
    Value *Sum = Mode == spv::FPRoundingMode::RTN
                     ? R.CreateFNeg(R.CreateFSub(R.CreateFNeg(A), B))
                     : R.CreateFAdd(A, B);
    Value *SizeOfA = R.intrinsic(Intrinsic::fabs, A);
    Value *Swap = R.CreateFCmpOLT(SizeOfA, R.intrinsic(Intrinsic::fabs, B));
    Value *Large = R.CreateSelect(Swap, B, A),
          *Small = R.CreateSelect(Swap, A, B);
    return adjust(Sum, R.CreateFSub(Small, R.CreateFSub(Sum, Large)));
  }

  // These three work on fractions, where the error cannot underflow.

  Value *multiply(Value *A, Value *B) {
    Value *Product = R.CreateFMul(A, B);
    auto [FractionA, ExponentA] = split(A);
    auto [FractionB, ExponentB] = split(B);
    Value *Scaled = scaleDown(Product, R.CreateAdd(ExponentA, ExponentB));
    return adjust(Product, fma(FractionA, FractionB, R.CreateFNeg(Scaled)));
  }

  Value *divide(Value *A, Value *B) {
    Value *Quotient = R.CreateFDiv(A, B);
    auto [FractionA, ExponentA] = split(A);
    auto [FractionB, ExponentB] = split(B);
    Value *Scaled = scaleDown(Quotient, R.CreateSub(ExponentA, ExponentB));
    Value *Rest = fma(R.CreateFNeg(Scaled), FractionB, FractionA);
    return adjust(Quotient, R.CreateFMul(Rest, FractionB));
  }

  Value *squareRoot(Value *A) {
    Value *Root = R.intrinsic(Intrinsic::sqrt, A);
    auto [Fraction, Exponent] = split(Root);
    Value *Scaled = scaleDown(A, R.CreateShl(Exponent, 1));
    return adjust(Root, fma(R.CreateFNeg(Fraction), Fraction, Scaled));
  }

private:
  Type *exponentType() { return Ty->getWithNewType(R.getInt32Ty()); }
  std::pair<Value *, Value *> split(Value *X) {
    Value *Both =
        R.CreateIntrinsic(Intrinsic::frexp, {Ty, exponentType()}, {X});
    return {R.CreateExtractValue(Both, 0), R.CreateExtractValue(Both, 1)};
  }
  Value *scaleDown(Value *X, Value *Exponent) {
    return R.CreateIntrinsic(Intrinsic::ldexp, {Ty, exponentType()},
                             {X, R.CreateNeg(Exponent)});
  }
  Value *fma(Value *A, Value *B, Value *C) {
    return R.intrinsic(Intrinsic::fma, {A, B, C});
  }

  /// Error has the sign of the exact result less Nearest. It is zero or NaN if
  /// they are equal.
  Value *adjust(Value *Nearest, Value *Error) {
    Constant *Zero = ConstantFP::getZero(Ty);
    Value *Bits = R.asBits(Nearest), *Negative = R.isNegative(Bits);
    Value *Above = R.CreateFCmpOGT(Error, Zero);
    Value *Below = R.CreateFCmpOLT(Error, Zero);
    Value *Moves = Mode == spv::FPRoundingMode::RTP ? Above
                   : Mode == spv::FPRoundingMode::RTN
                       ? Below
                       : R.CreateSelect(Negative, Above, Below);
    // Numbers of one sign are ordered as their bits are.
    Type *Int = Bits->getType();
    Value *Step = R.CreateSelect(R.CreateXor(Above, Negative),
                                 R.constant(Int, 1), R.constant(Int, -1));
    return R.CreateSelect(Moves, R.CreateBitCast(R.CreateAdd(Bits, Step), Ty),
                          Nearest);
  }

  spv::FPRoundingMode Mode;
  Type *Ty;
  Rebuilder &R;
};

Value *lowerDirected(ConstrainedFPIntrinsic &Call, spv::FPRoundingMode Mode,
                     Rebuilder &R) {
  Directed Rounded(Mode, Call.getType(), R);
  Value *A = Call.getArgOperand(0), *B = Call.getArgOperand(1);
  switch (Call.getIntrinsicID()) {
  case Intrinsic::experimental_constrained_fadd:
    return Rounded.add(A, B);
  case Intrinsic::experimental_constrained_fsub:
    return Rounded.add(A, R.CreateFNeg(B));
  case Intrinsic::experimental_constrained_fmul:
    return Rounded.multiply(A, B);
  case Intrinsic::experimental_constrained_fmuladd:
    return Rounded.add(Rounded.multiply(A, B), Call.getArgOperand(2));
  case Intrinsic::experimental_constrained_fdiv:
    return Rounded.divide(A, B);
  case Intrinsic::experimental_constrained_sqrt:
    return Rounded.squareRoot(A);
  case Intrinsic::experimental_constrained_rint:
  case Intrinsic::experimental_constrained_nearbyint:
    return R.intrinsic(Mode == spv::FPRoundingMode::RTP   ? Intrinsic::ceil
                       : Mode == spv::FPRoundingMode::RTN ? Intrinsic::floor
                                                          : Intrinsic::trunc,
                       A);
  case Intrinsic::experimental_constrained_fma:
  case Intrinsic::experimental_constrained_ldexp:
  case Intrinsic::experimental_constrained_lrint:
  case Intrinsic::experimental_constrained_llrint:
    fail("devices compute " + Call.getCalledFunction()->getName() +
         " only with rounding to nearest");
  default:
    // The rest are exact, or not correctly rounded in any mode.
    return nullptr;
  }
}

Value *lowerConstrained(ConstrainedFPIntrinsic &Call, Rebuilder &R) {
  Intrinsic::ID ID = Call.getIntrinsicID(), Plain = Intrinsic::not_intrinsic;
  unsigned Opcode = 0;
  switch (ID) {
#define INSTRUCTION(Name, NumArgs, HasMode, Constrained)                       \
  case Intrinsic::Constrained:                                                 \
    Opcode = Instruction::Name;                                                \
    break;
#define FUNCTION(Name, NumArgs, HasMode, Constrained)                          \
  case Intrinsic::Constrained:                                                 \
    Plain = Intrinsic::Name;                                                   \
    break;
#include "llvm/IR/ConstrainedOps.def"
  }

  Values Args(Call.arg_begin(),
              Call.arg_begin() + Call.getNonMetadataArgCount());
  std::optional<spv::FPRoundingMode> Mode = modeOf(Call.getRoundingMode());
  Type *Ty = Call.getType();
  if (auto *Compare = dyn_cast<ConstrainedFPCmpIntrinsic>(&Call))
    return R.CreateFCmp(Compare->getPredicate(), Args[0], Args[1]);
  if (Instruction::isCast(Opcode))
    return convert(Instruction::CastOps(Opcode), Args[0], Ty, Mode, R);

  bool TakesMode =
      (Opcode == Instruction::FDiv || Plain == Intrinsic::sqrt) &&
      R.Opts.allows(spv::Extension::SPV_INTEL_rounded_divide_sqrt) &&
      R.hasBuiltinsFor(Ty);
  if (Mode && Mode != spv::FPRoundingMode::RTE && !TakesMode)
    if (Value *Result = lowerDirected(Call, *Mode, R))
      return Result;
  Value *Result = Opcode
                      ? static_cast<Value *>(R.Insert(BinaryOperator::Create(
                            Instruction::BinaryOps(Opcode), Args[0], Args[1])))
                      : R.CreateIntrinsic(Ty, Plain, Args);
  return withMode(inherit(Result, Call), TakesMode ? Mode : std::nullopt, R);
}

} // namespace

Value *lowerRoundingIntrinsic(IntrinsicInst &Call, Rebuilder &R) {
  if (auto *Constrained = dyn_cast<ConstrainedFPIntrinsic>(&Call))
    return lowerConstrained(*Constrained, R);
  switch (Call.getIntrinsicID()) {
  case Intrinsic::fptrunc_round: {
    Metadata *Mode =
        cast<MetadataAsValue>(Call.getArgOperand(1))->getMetadata();
    return convert(
        Instruction::FPTrunc, Call.getArgOperand(0), Call.getType(),
        modeOf(convertStrToRoundingMode(cast<MDString>(Mode)->getString())), R);
  }
  case Intrinsic::get_rounding:
    return R.getInt32(unsigned(RoundingMode::NearestTiesToEven));
  default:
    return nullptr;
  }
}

} // namespace spirv_bridge
