// Computes bfloat in float, and keeps it in an i16 where SPIR-V lacks the type.
//
// A bfloat is the upper half of a float. A float has more than twice its
// precision, so a sum, product, quotient or root may be rounded twice. Other
// results are first rounded to odd, which a second rounding does not disturb.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Intrinsics/Intrinsics.h"
#include "Legalize/Values/Splitter.h"
#include "Support/LLVMVersions.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/VectorUtils.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::FPRoundingMode;

constexpr uint64_t SignBit = 0x8000, QuietBit = 0x40, LowHalf = 0xFFFF;

bool isBFloat(const Type *Ty) { return Ty->getScalarType()->isBFloatTy(); }

Type *widened(Type *Ty) {
  if (Ty->isStructTy())
    return StructType::get(Ty->getContext(),
                           map_to_vector(Ty->subtypes(), widened));
  return isBFloat(Ty) ? Ty->getWithNewType(Type::getFloatTy(Ty->getContext()))
                      : Ty;
}

Value *widen(Value *V, Rebuilder &R) {
  Type *Ty = V->getType();
  if (!isBFloat(Ty))
    return V;
  Value *Bits = R.CreateZExt(R.asBits(V), Ty->getWithNewType(R.getInt32Ty()));
  return R.CreateBitCast(R.CreateShl(Bits, 16), widened(Ty));
}

Value *narrow(Value *V, Type *Ty, Rebuilder &R,
              FPRoundingMode Mode = FPRoundingMode::RTE) {
  if (V->getType() == Ty)
    return V;
  if (Ty->isStructTy()) {
    auto Member = [&](unsigned Index) {
      return narrow(R.CreateExtractValue(V, Index), memberType(Ty, Index), R);
    };
    Value *First = Member(0);
    return R.pair(Ty, First, Member(1));
  }
  Value *Bits = R.asBits(V), *Upper = R.CreateLShr(Bits, 16);
  Type *Int = Bits->getType();
  Value *Bias = R.constant(Int, 0);
  if (Mode == FPRoundingMode::RTE) {
    Bias = R.CreateAdd(R.CreateAnd(Upper, 1), R.constant(Int, LowHalf / 2));
  } else if (Mode != FPRoundingMode::RTZ) {
    Value *Negative = R.isNegative(Bits);
    Bias = R.CreateSelect(Mode == FPRoundingMode::RTN ? Negative
                                                      : R.CreateNot(Negative),
                          R.constant(Int, LowHalf), Bias);
  }
  Value *Rounded = R.CreateLShr(R.CreateAdd(Bits, Bias), 16);
  Value *Quiet = R.CreateOr(Upper, QuietBit);
  Value *Result = R.CreateSelect(R.CreateFCmpUNO(V, V), Quiet, Rounded);
  return R.CreateBitCast(R.CreateTrunc(Result, Int->getWithNewBitWidth(16)),
                         Ty);
}

/// Error is the exact result less Nearest; NaN counts as zero.
Value *roundToOdd(Value *Nearest, Value *Error, Rebuilder &R) {
  Value *Bits = R.asBits(Nearest), *Negative = R.isNegative(Bits);
  Constant *Zero = ConstantFP::getZero(Error->getType());
  Value *TooLarge = R.CreateXor(R.CreateFCmpOLT(Error, Zero), Negative);
  Value *Odd =
      R.CreateOr(R.CreateSub(Bits, R.CreateZExt(TooLarge, Bits->getType())), 1);
  return R.CreateBitCast(
      R.CreateSelect(R.CreateFCmpONE(Error, Zero), Odd, Bits),
      Nearest->getType());
}

/// The last of the 24 bits that a float holds also stands for all that follow.
Value *integerToOddFloat(Value *X, bool Signed, Type *Float, Rebuilder &R) {
  constexpr unsigned Precision = 24;
  Type *Int = X->getType();
  unsigned Bits = Int->getScalarSizeInBits();
  if (Bits <= Precision)
    return Signed ? R.CreateSIToFP(X, Float) : R.CreateUIToFP(X, Float);
  Value *Size = Signed ? R.intrinsic(Intrinsic::abs, {X, R.getFalse()}) : X;
  Value *Excess =
      R.intrinsic(Intrinsic::usub_sat,
                  {R.constant(Int, Bits - Precision),
                   R.intrinsic(Intrinsic::ctlz, {Size, R.getFalse()})});
  Value *Top = R.CreateLShr(Size, Excess);
  Value *Sticky =
      R.CreateZExt(R.CreateICmpNE(R.CreateShl(Top, Excess), Size), Int);
  Value *Result =
      R.CreateUIToFP(R.CreateShl(R.CreateOr(Top, Sticky), Excess), Float);
  if (!Signed)
    return Result;
  Value *Negated = R.CreateFNeg(Result);
  return R.CreateSelect(R.isNegative(X), Negated, Result);
}

FPRoundingMode roundingOf(const Instruction &I) {
  auto Number = [](const MDNode *Node, unsigned Index) {
    return mdconst::dyn_extract_or_null<ConstantInt>(Node->getOperand(Index));
  };
  if (const MDNode *List = I.getMetadata("spirv.Decorations"))
    for (const Metadata *Each : List->operands())
      if (const auto *Node = dyn_cast_or_null<MDNode>(Each);
          Node && Node->getNumOperands() == 2 && Number(Node, 0) &&
          Number(Node, 1) &&
          Number(Node, 0)->getValue() ==
              uint32_t(spv::Decoration::FPRoundingMode))
        return FPRoundingMode(Number(Node, 1)->getLimitedValue());
  return FPRoundingMode::RTE;
}

Value *lowerCast(CastInst &Cast, Rebuilder &R) {
  Value *X = Cast.getOperand(0);
  Type *To = Cast.getType(), *Float = widened(To);
  if (!isBFloat(To)) {
    X = widen(X, R);
    if (X->getType() == To)
      return X;
    Instruction *New = R.convert(Cast.getOpcode(), X, To);
    New->copyMetadata(Cast);
    return New;
  }
  if (!isa<FPTruncInst>(Cast)) {
    X = integerToOddFloat(X, isa<SIToFPInst>(Cast), Float, R);
  } else if (X->getType() != Float) {
    Value *Nearest = R.CreateFPTrunc(X, Float);
    X = roundToOdd(Nearest,
                   R.CreateFSub(X, R.CreateFPExt(Nearest, X->getType())), R);
  }
  return narrow(X, To, R, roundingOf(Cast));
}

/// The product is exact, and so is the error of its sum with C.
Value *fusedMultiplyAdd(ArrayRef<Value *> Args, Rebuilder &R) {
  Value *Sum = R.intrinsic(Intrinsic::fma, Args);
  Value *Product = R.CreateFMul(Args[0], Args[1]), *C = Args[2];
  Value *OfC = R.CreateFSub(Sum, Product);
  Value *LostOfProduct = R.CreateFSub(Product, R.CreateFSub(Sum, OfC));
  return roundToOdd(Sum, R.CreateFAdd(LostOfProduct, R.CreateFSub(C, OfC)), R);
}

bool isElementWise(Intrinsic::ID ID) {
  return isTriviallyVectorizable(ID) ||
         is_contained({Intrinsic::frexp, Intrinsic::modf, Intrinsic::sincos,
                       Intrinsic::sincospi, Intrinsic::ldexp, Intrinsic::lround,
                       Intrinsic::llround},
                      ID);
}

/// By now a bfloat is only moved about, or cast to and from its bits.
class BFloatSplitter final : public Splitter {
public:
  explicit BFloatSplitter(Rebuilder &R) : Splitter(R, Split::BFloat) {}

private:
  Parts splitConstant(Constant *C) override { return {R.asBits(C)}; }
  Parts visit(Instruction &I) override {
    if (!isa<BitCastInst>(I))
      refuse(I);
    Value *X = I.getOperand(0);
    return {splits(X->getType()) ? partsOf(X)[0] : X};
  }
};

} // namespace

Value *lowerBFloat(Instruction &I, Rebuilder &R) {
  if (auto *Cast = dyn_cast<CastInst>(&I))
    return lowerCast(*Cast, R);
  if (isa<UnaryOperator>(I))
    return R.CreateBitCast(R.CreateXor(R.asBits(I.getOperand(0)), SignBit),
                           I.getType());
  Instruction *Wide = I.clone();
  Wide->mutateType(widened(I.getType()));
  for (Use &Operand : Wide->operands())
    Operand = widen(Operand, R);
  return narrow(R.Insert(Wide), I.getType(), R);
}

Value *lowerBFloatIntrinsic(IntrinsicInst &Call, Rebuilder &R) {
  Intrinsic::ID ID = Call.getIntrinsicID();
  Value *X = Call.getOperand(0);
  if (!R.Types.computesInFloat(X->getType()) || !isElementWise(ID))
    return nullptr;
  Type *Ty = Call.getType();
  // These two leave a signalling NaN as it is.
  if (ID == Intrinsic::fabs || ID == Intrinsic::copysign) {
    Value *Bits = R.CreateAnd(R.asBits(X), SignBit - 1);
    if (ID == Intrinsic::copysign)
      Bits =
          R.CreateOr(Bits, R.CreateAnd(R.asBits(Call.getOperand(1)), SignBit));
    return R.CreateBitCast(Bits, Ty);
  }
  if (ID == Intrinsic::fmuladd)
    return R.CreateFAddFMF(R.CreateFMulFMF(X, Call.getOperand(1), &Call),
                           Call.getOperand(2), &Call);
  Values Args;
  for (Value *Arg : Call.args())
    Args.push_back(widen(Arg, R));
  return narrow(ID == Intrinsic::fma
                    ? fusedMultiplyAdd(Args, R)
                    : inherit(R.CreateIntrinsic(widened(Ty), ID, Args), Call),
                Ty, R);
}

void splitBFloats(Function &F, Work, Rebuilder &R) { BFloatSplitter(R).run(F); }

} // namespace spirv_bridge
