// Divides integers of more than 64 bits, one bit of the quotient at a time.
//
// LLVM's expandDivision has no short way for operands that fit 64 bits, which
// most do, and it needs ctlz and freeze of the wide type, to be lowered in
// turn.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Passes.h"

using namespace llvm;

namespace spirv_bridge {

static Value *divideUnsigned(Value *A, Value *B, bool WantsRemainder,
                             Rebuilder &R) {
  Type *Ty = A->getType();
  unsigned Bits = Ty->getIntegerBitWidth();
  if (auto *Known = dyn_cast<ConstantInt>(B);
      Known && Known->getValue().isPowerOf2())
    return WantsRemainder ? R.CreateAnd(A, Known->getValue() - 1)
                          : R.CreateLShr(A, Known->getValue().logBase2());

  auto Narrow = [&] {
    Value *X = R.CreateTrunc(A, R.getInt64Ty());
    Value *Y = R.CreateTrunc(B, R.getInt64Ty());
    return R.CreateZExt(
        WantsRemainder ? R.CreateURem(X, Y) : R.CreateUDiv(X, Y), Ty);
  };
  auto Long = [&] {
    // The dividend leaves Quotient at the top as the quotient enters below.
    Value *State[] = {A, R.constant(Ty, 0), R.getInt32(Bits)};
    Value *&Quotient = State[0], *&Rest = State[1], *&Left = State[2];
    R.repeat(State, [&] {
      Value *Next = R.CreateLShr(Quotient, Bits - 1);
      Rest = R.CreateOr(R.CreateShl(Rest, 1), Next);
      Value *Fits = R.CreateICmpUGE(Rest, B);
      Rest = R.CreateSelect(Fits, R.CreateSub(Rest, B), Rest);
      Value *Digit = R.CreateZExt(Fits, Ty);
      Quotient = R.CreateOr(R.CreateShl(Quotient, 1), Digit);
      Left = R.CreateSub(Left, R.getInt32(1));
      return R.CreateIsNotNull(Left);
    });
    return WantsRemainder ? Rest : Quotient;
  };
  return R.branch(R.CreateIsNull(R.CreateLShr(R.CreateOr(A, B), 64)), Narrow,
                  Long);
}

Value *lowerWideDivision(Instruction &I, Rebuilder &R) {
  if (I.getType()->isVectorTy())
    return R.unroll(I);
  Value *A = I.getOperand(0), *B = I.getOperand(1);
  unsigned Opcode = I.getOpcode();
  bool Remainder = Opcode == Instruction::URem || Opcode == Instruction::SRem;
  if (Opcode == Instruction::UDiv || Opcode == Instruction::URem)
    return divideUnsigned(A, B, Remainder, R);

  auto NegateIf = [&](Value *Condition, Value *V) {
    return R.choose(Condition, R.CreateNeg(V), V);
  };
  Value *NegativeA = R.isNegative(A), *NegativeB = R.isNegative(B);
  A = NegateIf(NegativeA, A);
  B = NegateIf(NegativeB, B);
  Value *Result = divideUnsigned(A, B, Remainder, R);
  return NegateIf(Remainder ? NegativeA : R.CreateXor(NegativeA, NegativeB),
                  Result);
}

} // namespace spirv_bridge
