// Lowers integer intrinsics of any width. OpenCL.std serves the standard widths
// only; the others are widened, taken in words, or computed by a formula.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Intrinsics/Intrinsics.h"
#include "Support/LLVMVersions.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

unsigned widthOf(Value *V) { return V->getType()->getScalarSizeInBits(); }

bool usesOpenCL(Value *V, Rebuilder &R) {
  return isStandardWidth(widthOf(V)) && R.Opts.IntrinsicsUseOpenCLStd;
}

/// X, padded with zeros, in words of a standard width; the lowest first.
Values wordsOf(Value *X, Rebuilder &R) {
  unsigned Padded = standardWidthFor(widthOf(X)), Bits = std::min(Padded, 64u);
  R.checkParts(X->getType(), Padded);
  Values Words;
  for (int64_t Start = 0; Start < Padded; Start += Bits)
    Words.push_back(R.CreateZExtOrTrunc(
        R.shiftBy(X, -Start), X->getType()->getWithNewBitWidth(Bits)));
  return Words;
}

Value *countByWords(Intrinsic::ID ID, Value *X, Rebuilder &R) {
  Values Words = wordsOf(X, R);
  Type *Ty = Words[0]->getType();
  unsigned Bits = widthOf(Words[0]), Padding = Words.size() * Bits - widthOf(X);
  if (ID == Intrinsic::cttz) {
    if (Padding)
      Words.back() =
          R.CreateOr(Words.back(), APInt::getHighBitsSet(Bits, Padding));
    std::ranges::reverse(Words);
  }
  // The word that is counted from comes last.
  Value *Count = nullptr;
  for (Value *Word : Words) {
    Value *Own = ID == Intrinsic::ctpop ? R.intrinsic(ID, Word)
                                        : R.intrinsic(ID, {Word, R.getFalse()});
    Value *Both = Count ? R.CreateAdd(Count, Own) : Own;
    Count = Count && ID != Intrinsic::ctpop
                ? R.CreateSelect(R.CreateIsNull(Word), Both, Own)
                : Both;
  }
  if (ID == Intrinsic::ctlz && Padding)
    Count = R.CreateSub(Count, R.constant(Ty, Padding));
  return R.CreateZExtOrTrunc(Count, X->getType());
}

/// Reverses the order of the bits, or of the bytes.
Value *reverseOrder(Intrinsic::ID ID, Value *X, Rebuilder &R) {
  unsigned Bits = widthOf(X);
  if (isStandardWidth(Bits)) {
    for (unsigned Step = Bits / 2; Step >= (ID == Intrinsic::bswap ? 8 : 1);
         Step /= 2) {
      APInt Low = APInt::getSplat(Bits, APInt::getLowBitsSet(2 * Step, Step));
      Value *Up = R.CreateShl(R.CreateAnd(X, Low), Step);
      X = R.CreateOr(Up, R.CreateAnd(R.CreateLShr(X, Step), Low));
    }
    return X;
  }
  Type *Padded = X->getType()->getWithNewBitWidth(standardWidthFor(Bits));
  Values Words = wordsOf(X, R);
  Value *Result = R.constant(Padded, 0);
  for (auto [Index, Word] : enumerate(reverse(Words)))
    Result =
        R.bitOr(Result, R.shiftBy(R.CreateZExt(R.intrinsic(ID, Word), Padded),
                                  Index * 64));
  return R.CreateTrunc(R.shiftBy(Result, int64_t(Bits) - widthOf(Result)),
                       X->getType());
}

Value *funnelShift(bool Left, ArrayRef<Value *> Args, Rebuilder &R) {
  Value *High = Args[0], *Low = Args[1];
  Type *Ty = High->getType();
  unsigned Bits = widthOf(High);
  if (Bits == 1)
    return Left ? High : Low;
  Value *Amount = isPowerOf2_32(Bits)
                      ? R.CreateAnd(Args[2], Bits - 1)
                      : R.CreateURem(Args[2], R.constant(Ty, Bits));
  // The other half moves in two steps, because it may have to go all the way.
  Value *Rest = R.CreateSub(R.constant(Ty, Bits - 1), Amount);
  High = Left ? R.CreateShl(High, Amount)
              : R.CreateShl(R.CreateShl(High, 1), Rest);
  Low = Left ? R.CreateLShr(R.CreateLShr(Low, 1), Rest)
             : R.CreateLShr(Low, Amount);
  return R.CreateOr(High, Low);
}

Value *widen(Value *V, unsigned Bits, bool Signed, Rebuilder &R) {
  return R.CreateIntCast(
      V, V->getType()->getWithNewBitWidth(standardWidthFor(Bits)), Signed);
}

/// The wrapped result, and whether it overflowed.
std::pair<Value *, Value *> withOverflow(Instruction::BinaryOps Op, bool Signed,
                                         Value *A, Value *B, Rebuilder &R) {
  Type *Ty = A->getType();
  unsigned Bits = widthOf(A);
  if (Op == Instruction::Mul && !isStandardWidth(Bits)) {
    Value *WideA = widen(A, 2 * Bits, Signed, R);
    Value *Exact = R.CreateMul(WideA, widen(B, 2 * Bits, Signed, R));
    Value *Result = R.CreateTrunc(Exact, Ty);
    return {Result, R.CreateICmpNE(widen(Result, 2 * Bits, Signed, R), Exact)};
  }
  Value *Result = R.CreateBinOp(Op, A, B);
  if (Op == Instruction::Mul) {
    Value *High = R.openCL(Signed ? "s_mul_hi" : "u_mul_hi", {A, B});
    return {Result, R.CreateICmpNE(High, Signed ? R.CreateAShr(Result, Bits - 1)
                                                : R.constant(Ty, 0))};
  }
  bool Adds = Op == Instruction::Add;
  if (!Signed)
    return {Result, Adds ? R.CreateICmpULT(Result, A) : R.CreateICmpULT(A, B)};
  Value *Flipped = R.CreateXor(Result, A);
  return {Result, R.isNegative(
                      R.CreateAnd(Flipped, R.CreateXor(Adds ? Result : A, B)))};
}

/// The limit that a signed operation on A runs into.
Value *signedLimit(Value *A, Rebuilder &R) {
  return R.CreateXor(R.CreateAShr(A, widthOf(A) - 1),
                     APInt::getSignedMaxValue(widthOf(A)));
}

Value *saturate(SaturatingInst &Call, Rebuilder &R) {
  Value *A = Call.getLHS();
  bool Signed = Call.isSigned(), Adds = Call.getBinaryOp() == Instruction::Add;
  if (usesOpenCL(A, R))
    return asOpenCL(Call,
                    Signed ? (Adds ? "s_add_sat" : "s_sub_sat")
                           : (Adds ? "u_add_sat" : "u_sub_sat"),
                    2, R);
  auto [Result, Overflow] =
      withOverflow(Call.getBinaryOp(), Signed, A, Call.getRHS(), R);
  return R.CreateSelect(
      Overflow, Signed ? signedLimit(A, R) : R.constant(A->getType(), -Adds),
      Result);
}

Value *saturateShift(bool Signed, Value *A, Value *Amount, Rebuilder &R) {
  Value *Result = R.CreateShl(A, Amount);
  Value *Exact = R.CreateICmpEQ(
      Signed ? R.CreateAShr(Result, Amount) : R.CreateLShr(Result, Amount), A);
  return R.CreateSelect(
      Exact, Result, Signed ? signedLimit(A, R) : R.constant(A->getType(), -1));
}

/// Computes exactly in a wider type, rounding down.
Value *fixedPoint(IntrinsicInst &Call, bool Divides, bool Signed,
                  bool Saturates, Rebuilder &R) {
  unsigned Bits = widthOf(&Call);
  unsigned Scale = cast<ConstantInt>(Call.getArgOperand(2))->getZExtValue();
  unsigned Needed = Divides ? Bits + Scale + Signed : 2 * Bits;
  Value *A = widen(Call.getArgOperand(0), Needed, Signed, R);
  Value *B = widen(Call.getArgOperand(1), Needed, Signed, R), *Result;
  if (!Divides) {
    Result = R.CreateMul(A, B);
    Result = Signed ? R.CreateAShr(Result, Scale) : R.CreateLShr(Result, Scale);
  } else if (A = R.CreateShl(A, Scale); !Signed) {
    Result = R.CreateUDiv(A, B);
  } else {
    Result = R.CreateSDiv(A, B);
    Value *Inexact = R.CreateICmpNE(R.CreateMul(Result, B), A);
    Value *RoundedUp = R.CreateAnd(Inexact, R.isNegative(R.CreateXor(A, B)));
    Result = R.CreateSub(Result, R.CreateZExt(RoundedUp, A->getType()));
  }
  auto Limit = [&](Intrinsic::ID ID, const APInt &Bound) {
    Constant *Narrow = ConstantInt::get(Call.getType(), Bound);
    Result = R.intrinsic(ID, {Result, widen(Narrow, Needed, Signed, R)});
  };
  if (Saturates && Signed) {
    Limit(Intrinsic::smin, APInt::getSignedMaxValue(Bits));
    Limit(Intrinsic::smax, APInt::getSignedMinValue(Bits));
  } else if (Saturates) {
    Limit(Intrinsic::umin, APInt::getMaxValue(Bits));
  }
  return R.CreateTrunc(Result, Call.getType());
}

Value *carrylessMultiply(Value *A, Value *B, Rebuilder &R) {
  Type *Ty = A->getType();
  if (widthOf(A) == 1)
    return R.CreateAnd(A, B);
  Value *State[] = {A, B, R.constant(Ty, 0), R.getInt32(widthOf(A))};
  Value *&Row = State[0], *&Rest = State[1], *&Sum = State[2],
        *&Left = State[3];
  R.repeat(State, [&] {
    Sum = R.CreateXor(Sum, R.CreateAnd(Row, R.CreateNeg(R.CreateAnd(Rest, 1))));
    Row = R.CreateShl(Row, 1);
    Rest = R.CreateLShr(Rest, 1);
    Left = R.CreateSub(Left, R.getInt32(1));
    return R.CreateIsNotNull(Left);
  });
  return Sum;
}

Value *compareThreeWays(CmpIntrinsic &Call, Rebuilder &R) {
  Type *Ty = Call.getType();
  Value *AtMost =
      R.CreateICmp(CmpInst::getNonStrictPredicate(Call.getLTPredicate()),
                   Call.getLHS(), Call.getRHS());
  Value *Less =
      R.CreateICmp(Call.getLTPredicate(), Call.getLHS(), Call.getRHS());
  return R.CreateSelect(
      AtMost, R.CreateSelect(Less, R.constant(Ty, -1), R.constant(Ty, 0)),
      R.constant(Ty, 1));
}

Value *lowerOverflow(WithOverflowInst &Call, Rebuilder &R) {
  auto Expand = [&](ArrayRef<Value *> Args) {
    auto [Result, Overflow] =
        withOverflow(Call.getBinaryOp(), Call.isSigned(), Args[0], Args[1], R);
    return R.pair(Call.getType(), Result, Overflow);
  };
  if (Call.getIntrinsicID() == Intrinsic::sadd_with_overflow)
    return outline(Call, "", Expand, R);
  return Expand(Values(Call.args()));
}

} // namespace

Value *lowerIntegerIntrinsic(IntrinsicInst &Call, Rebuilder &R) {
  if (auto *Extremum = dyn_cast<MinMaxIntrinsic>(&Call)) {
    Value *A = Extremum->getLHS(), *B = Extremum->getRHS();
    return R.CreateSelect(R.CreateICmp(Extremum->getPredicate(), A, B), A, B);
  }
  if (auto *Checked = dyn_cast<WithOverflowInst>(&Call))
    return lowerOverflow(*Checked, R);
  if (auto *Saturating = dyn_cast<SaturatingInst>(&Call))
    return saturate(*Saturating, R);
  if (auto *Compare = dyn_cast<CmpIntrinsic>(&Call))
    return compareThreeWays(*Compare, R);

  Intrinsic::ID ID = Call.getIntrinsicID();
  Value *X = Call.getOperand(0);
  Type *Ty = Call.getType();
  bool Standard = isStandardWidth(Ty->getScalarSizeInBits());
  auto Is = [&](auto... Any) { return ((ID == Any) || ...); };
  switch (ID) {
  case Intrinsic::abs: {
    if (usesOpenCL(X, R))
      return asOpenCL(Call, "s_abs", 1, R);
    Value *Negated = R.CreateNeg(X);
    return R.CreateSelect(R.isNegative(X), Negated, X);
  }
  case Intrinsic::ctpop:
    return Standard ? R.builtin("__spirv_BitCount", Ty, X)
                    : countByWords(ID, X, R);
  case Intrinsic::ctlz:
  case Intrinsic::cttz:
    return Standard
               ? asOpenCL(Call, ID == Intrinsic::ctlz ? "clz" : "ctz", 1, R)
               : countByWords(ID, X, R);
  case Intrinsic::bitreverse:
    if (Standard && R.Opts.allows(spv::Extension::SPV_KHR_bit_instructions))
      return R.builtin("__spirv_BitReverse", Ty, X);
    [[fallthrough]];
  case Intrinsic::bswap:
    return outline(
        Call, ID == Intrinsic::bswap ? "spirv." : "",
        [&](ArrayRef<Value *> Args) { return reverseOrder(ID, Args[0], R); },
        R);
  case Intrinsic::fshl:
  case Intrinsic::fshr:
    return outline(
        Call, "spirv.",
        [&](ArrayRef<Value *> Args) {
          return funnelShift(ID == Intrinsic::fshl, Args, R);
        },
        R);
  case Intrinsic::sshl_sat:
  case Intrinsic::ushl_sat:
    return saturateShift(ID == Intrinsic::sshl_sat, X, Call.getArgOperand(1),
                         R);
  case Intrinsic::smul_fix:
  case Intrinsic::umul_fix:
  case Intrinsic::smul_fix_sat:
  case Intrinsic::umul_fix_sat:
    return fixedPoint(Call, /*Divides=*/false,
                      Is(Intrinsic::smul_fix, Intrinsic::smul_fix_sat),
                      Is(Intrinsic::smul_fix_sat, Intrinsic::umul_fix_sat), R);
  case Intrinsic::sdiv_fix:
  case Intrinsic::udiv_fix:
  case Intrinsic::sdiv_fix_sat:
  case Intrinsic::udiv_fix_sat:
    return fixedPoint(Call, /*Divides=*/true,
                      Is(Intrinsic::sdiv_fix, Intrinsic::sdiv_fix_sat),
                      Is(Intrinsic::sdiv_fix_sat, Intrinsic::udiv_fix_sat), R);
  case Intrinsic::clmul:
    return carrylessMultiply(X, Call.getArgOperand(1), R);
  default:
    return nullptr;
  }
}

} // namespace spirv_bridge
