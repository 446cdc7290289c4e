// Replaces an integer of an illegal width by limbs, least significant first:
// one of 32 bits if that is enough, or else as many of 64 bits as it takes. The
// bits of the last limb that lie beyond the width are always zero.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Values/Splitter.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using Limbs = ArrayRef<Value *>;

unsigned limbBits(unsigned Width) { return Width <= 32 ? 32 : 64; }
unsigned countLimbs(unsigned Width) { return divideCeil(Width, 64); }
unsigned spareBits(unsigned Width) {
  return countLimbs(Width) * limbBits(Width) - Width;
}
unsigned widthOf(Value *V) { return V->getType()->getIntegerBitWidth(); }
bool isZero(Value *V) {
  return isa<ConstantInt>(V) && cast<ConstantInt>(V)->isZero();
}

class IntegerSplitter final : public Splitter {
public:
  explicit IntegerSplitter(Rebuilder &R) : Splitter(R, Split::Integer) {}

private:
  Parts splitConstant(Constant *C) override {
    unsigned Width = widthOf(C), Bits = limbBits(Width);
    // Multiplication takes the square of the number of limbs.
    constexpr unsigned MaxWidth = 1 << 15;
    if (Width > MaxWidth)
      fail("integers of more than " + Twine(MaxWidth) +
           " bits cannot be lowered");
    // Undefined values become zero, to keep the spare bits clear.
    auto *Known = dyn_cast<ConstantInt>(C);
    APInt Padded = (Known ? Known->getValue() : APInt(Width, 0))
                       .zext(Width + spareBits(Width));
    Parts Result;
    for (unsigned Index = 0; Index < countLimbs(Width); ++Index)
      Result.push_back(R.getInt(Padded.extractBits(Bits, Index * Bits)));
    return Result;
  }

  Parts clearSpare(Parts X, unsigned Width) {
    if (unsigned Spare = spareBits(Width)) {
      unsigned Bits = limbBits(Width);
      X.back() =
          R.CreateAnd(X.back(), APInt::getLowBitsSet(Bits, Bits - Spare));
    }
    return X;
  }

  /// The limbs of V; if Signed, with its sign in the spare bits.
  Parts operand(Value *V, bool Signed) {
    if (!splits(V->getType()))
      return {V};
    Parts X = partsOf(V).vec();
    R.spend(X.size());
    if (unsigned Spare = spareBits(widthOf(V)); Signed && Spare)
      X.back() = R.CreateAShr(R.CreateShl(X.back(), Spare), Spare);
    return X;
  }

  /// What lies beyond the last limb.
  Value *extensionOf(Limbs X, bool Signed) {
    return Signed ? R.CreateAShr(X.back(), widthOf(X.back()) - 1)
                  : R.constant(X.back()->getType(), 0);
  }

  /// A plus or minus B. Unless Carry is null, what overflows is added to it.
  Value *addLimb(Value *A, Value *B, bool Subtract, Value **Carry) {
    if (isZero(B))
      return A;
    if (isZero(A) && !Subtract)
      return B;
    Value *Result = Subtract ? R.CreateSub(A, B) : R.CreateAdd(A, B);
    if (Carry) {
      Value *Out =
          Subtract ? R.CreateICmpULT(A, B) : R.CreateICmpULT(Result, A);
      *Carry = addLimb(*Carry, R.CreateZExt(Out, A->getType()), false, nullptr);
    }
    return Result;
  }

  Parts add(Limbs A, Limbs B, bool Subtract) {
    Parts Sum;
    Value *Zero = R.constant(A[0]->getType(), 0), *In = Zero;
    for (size_t Index = 0; Index < A.size(); ++Index) {
      Value *Out = Zero, **Carry = Index + 1 < A.size() ? &Out : nullptr;
      Value *Limb = addLimb(A[Index], B[Index], Subtract, Carry);
      Sum.push_back(addLimb(Limb, In, Subtract, Carry));
      In = Out;
    }
    return Sum;
  }

  Parts multiply(Limbs A, Limbs B) {
    Value *Zero = R.constant(A[0]->getType(), 0);
    Parts Product(A.size(), Zero);
    for (size_t Row = 0; Row < A.size(); ++Row) {
      R.spend(A.size());
      Value *In = Zero;
      for (size_t Index = Row; Index < A.size(); ++Index) {
        Value *X = A[Row], *Y = B[Index - Row], *Low = Zero, *High = Zero;
        Value **Carry = Index + 1 < A.size() ? &High : nullptr;
        if (!isZero(X) && !isZero(Y)) {
          Low = R.CreateMul(X, Y);
          if (Carry)
            High = R.openCL("u_mul_hi", {X, Y});
        }
        Low = addLimb(Low, In, false, Carry);
        Product[Index] = addLimb(Product[Index], Low, false, Carry);
        In = High;
      }
    }
    return Product;
  }

  /// Own shifted by Bits, below 64, and filled up from its neighbour.
  Value *funnel(Value *Own, Value *Neighbour, Value *Bits, bool Left) {
    auto Shift = [&](Value *V, Value *By, bool ToLeft) {
      if (isZero(V) || isZero(By))
        return V;
      return ToLeft ? R.CreateShl(V, By) : R.CreateLShr(V, By);
    };
    if (isZero(Bits))
      return Own;
    Value *Kept = Shift(Own, Bits, Left);
    if (isa<ConstantInt>(Bits))
      return R.bitOr(
          Kept, Shift(Neighbour, R.CreateSub(R.getInt64(64), Bits), !Left));
    // In two steps, because a shift by 64 is undefined.
    Neighbour = Shift(Neighbour, R.getInt64(1), !Left);
    return R.bitOr(Kept, Shift(Neighbour, R.CreateXor(Bits, 63), !Left));
  }

  /// Moves whole limbs by each power of two, and then the bits within them.
  Parts shift(Parts X, Value *Amount, Instruction::BinaryOps Opcode) {
    bool Left = Opcode == Instruction::Shl;
    Value *Fill = extensionOf(X, Opcode == Instruction::AShr);
    if (Left)
      std::ranges::reverse(X);
    auto At = [&](size_t Index) { return Index < X.size() ? X[Index] : Fill; };
    for (size_t Step = 1; Step < X.size(); Step *= 2) {
      R.spend(X.size());
      Value *Moves = R.CreateIsNotNull(R.CreateAnd(Amount, Step * 64));
      for (size_t Index = 0; Index < X.size(); ++Index)
        X[Index] = R.choose(Moves, At(Index + Step), X[Index]);
    }
    Value *Bits = R.CreateAnd(Amount, 63);
    for (size_t Index = 0; Index < X.size(); ++Index)
      X[Index] = funnel(X[Index], At(Index + 1), Bits, Left);
    if (Left)
      std::ranges::reverse(X);
    return X;
  }

  Value *bitwise(Instruction::BinaryOps Opcode, Value *A, Value *B) {
    if (isZero(A))
      std::swap(A, B);
    if (isZero(B))
      return Opcode == Instruction::And ? B : A;
    return R.CreateBinOp(Opcode, A, B);
  }

  Parts binary(BinaryOperator &I) {
    Instruction::BinaryOps Opcode = I.getOpcode();
    bool Divides = Opcode == Instruction::SDiv || Opcode == Instruction::SRem;
    bool Signed = Divides || Opcode == Instruction::AShr;
    Parts A = operand(I.getOperand(0), Signed);
    Parts B = operand(I.getOperand(1), Divides);
    if (I.isBitwiseLogicOp()) {
      for (auto [X, Y] : zip(A, B))
        X = bitwise(Opcode, X, Y);
      return A;
    }
    if (A.size() == 1)
      A[0] = R.CreateBinOp(Opcode, A[0], B[0]);
    else if (I.isShift())
      A = shift(std::move(A), B[0], Opcode);
    else if (Opcode == Instruction::Mul)
      A = multiply(A, B);
    else if (!I.isIntDivRem())
      A = add(A, B, Opcode == Instruction::Sub);
    else
      refuse(I);
    bool Shrinks = !Signed && (I.isIntDivRem() || Opcode == Instruction::LShr);
    return Shrinks ? A : clearSpare(std::move(A), widthOf(&I));
  }

  /// The most significant limbs that differ decide.
  Value *compare(ICmpInst &I) {
    Parts A = operand(I.getOperand(0), I.isSigned());
    Parts B = operand(I.getOperand(1), I.isSigned());
    Value *Result = nullptr;
    for (size_t Index = 0; Index < A.size(); ++Index) {
      Value *Own = R.CreateICmp(Index + 1 < A.size() ? I.getUnsignedPredicate()
                                                     : I.getPredicate(),
                                A[Index], B[Index]);
      if (!Result)
        Result = Own;
      else if (I.getPredicate() == ICmpInst::ICMP_EQ)
        Result = R.CreateAnd(Result, Own);
      else if (I.getPredicate() == ICmpInst::ICMP_NE)
        Result = R.CreateOr(Result, Own);
      else
        Result = R.choose(R.CreateICmpEQ(A[Index], B[Index]), Result, Own);
    }
    return Result;
  }

  Parts resize(CastInst &I) {
    bool Signed = isa<SExtInst>(I);
    Parts X = operand(I.getOperand(0), Signed);
    unsigned Width = widthOf(&I);
    if (!splits(I.getType()))
      return {R.CreateIntCast(X[0], I.getType(), Signed)};
    // This also checks the width.
    Limbs Zero = partsOf(R.constant(I.getType(), 0));
    R.spend(Zero.size());
    X[0] = R.CreateIntCast(X[0], Zero[0]->getType(), Signed);
    X.resize(Zero.size(),
             X.size() < Zero.size() ? extensionOf(X, Signed) : nullptr);
    return isa<ZExtInst>(I) ? X : clearSpare(std::move(X), Width);
  }

  Parts visit(Instruction &I) override {
    if (auto *Binary = dyn_cast<BinaryOperator>(&I))
      return binary(*Binary);
    if (auto *Compare = dyn_cast<ICmpInst>(&I))
      return {compare(*Compare)};
    if (isa<TruncInst, ZExtInst, SExtInst>(I))
      return resize(cast<CastInst>(I));
    refuse(I);
  }
};

} // namespace

void splitIntegers(Function &F, Work, Rebuilder &R) {
  IntegerSplitter(R).run(F);
}

} // namespace spirv_bridge
