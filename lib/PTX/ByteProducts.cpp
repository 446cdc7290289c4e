// Finds, in a sum of 32-bit integers, the four products of the bytes of two
// words, which are one instruction. Programs take the bytes apart in many ways.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builder.h"
#include "Optimizations.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace spirv_bridge::ptx {
namespace {

/// A scalar, or one lane of a vector.
struct Lane {
  Lane(Value *Whole, unsigned Index = 0) : V(Whole), Index(Index) {
    uint64_t Taken = 0;
    if (match(Whole, m_ExtractElt(m_Value(), m_ConstantInt(Taken))))
      *this = Lane(cast<Instruction>(Whole)->getOperand(0), Taken);
  }
  Value *V;
  unsigned Index;
};

/// In bytes; 0 unless the lanes are integers of whole bytes.
unsigned laneSize(const Value *V) {
  unsigned Bits = V->getType()->getScalarSizeInBits();
  return V->getType()->isIntOrIntVectorTy() && Bits % 8 == 0 ? Bits / 8 : 0;
}

/// A byte of a value, counted through all of its lanes.
struct Byte {
  /// The byte of an operand that this one is a copy of.
  std::optional<Byte> before() const;

  Value *Source;
  unsigned Place;
};

std::optional<Byte> Byte::before() const {
  auto *I = dyn_cast<Instruction>(Source);
  if (!I || I->getNumOperands() == 0)
    return std::nullopt;
  unsigned Size = laneSize(I), Index = Place / Size, Within = Place % Size;
  auto In = [&](unsigned Operand, uint64_t AtIndex, uint64_t AtByte) {
    Value *V = I->getOperand(Operand);
    uint64_t At = (AtIndex * laneSize(V)) + AtByte;
    return AtByte < laneSize(V) &&
                   At < V->getType()->getPrimitiveSizeInBits() / 8
               ? std::optional(Byte{V, unsigned(At)})
               : std::nullopt;
  };
  // The last operand, or this lane of it.
  auto *Last = dyn_cast<Constant>(I->getOperand(I->getNumOperands() - 1));
  auto *Known = dyn_cast_or_null<ConstantInt>(
      Last && Last->getType()->isVectorTy() ? Last->getAggregateElement(Index)
                                            : Last);
  uint64_t Number = Known ? Known->getLimitedValue() : 0;

  if (isa<TruncInst, ZExtInst, SExtInst>(I))
    return In(0, Index, Within);
  if (unsigned From = laneSize(I->getOperand(0)); From && isa<BitCastInst>(I))
    return In(0, Place / From, Place % From);
  if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(I)) {
    auto Lanes =
        cast<FixedVectorType>(I->getOperand(0)->getType())->getNumElements();
    int Taken = Shuffle->getMaskValue(Index);
    return Taken < 0 ? std::nullopt : In(Taken / Lanes, Taken % Lanes, Within);
  }
  if (!Known)
    return std::nullopt;
  if (isa<ExtractElementInst>(I))
    return In(0, Number, Within);
  if (isa<InsertElementInst>(I))
    return Number == Index ? In(1, 0, Within) : In(0, Index, Within);
  if (I->isShift() && Number % 8 == 0)
    return In(0, Index,
              I->getOpcode() == Instruction::Shl ? Within - (Number / 8)
                                                 : Within + (Number / 8));
  if (I->getOpcode() == Instruction::And &&
      Known->getValue().extractBits(8, Within * 8).isAllOnes())
    return In(0, Index, Within);
  return std::nullopt;
}

/// A byte, extended to 32 bits.
struct Factor : Byte {
  static std::optional<Factor> of(Lane From, const DataLayout &Layout) {
    bool IsSigned = computeKnownBits(From.V, Layout).countMaxActiveBits() > 8;
    if (IsSigned && ComputeMaxSignificantBits(From.V, Layout) > 8)
      return std::nullopt;
    Byte Origin{From.V, From.Index * 4};
    while (std::optional<Byte> Earlier = Origin.before())
      Origin = *Earlier;
    return Factor{Origin, IsSigned};
  }

  bool IsSigned;
};

class ByteProducts {
public:
  explicit ByteProducts(Instruction &Sum) : B(&Sum) { addOperands(Sum); }
  Value *combine();

private:
  struct Word {
    Value *Source;
    unsigned Number;
    bool IsSigned;
    auto operator<=>(const Word &) const = default;
  };
  struct Group {
    Word First, Second;
    /// The term for each byte.
    std::array<std::optional<Lane>, 4> Terms;
  };

  bool addOperands(Instruction &I);
  void addTerm(Lane Term);
  Value *valueOf(const Word &W);

  static constexpr size_t MostTerms = 512;
  Builder B;
  SmallVector<Group> Groups;
  SmallVector<Lane> Others;
  size_t NumSums = 0;
};

bool ByteProducts::addOperands(Instruction &I) {
  Value *Vector = nullptr;
  if (match(&I, m_Intrinsic<Intrinsic::vector_reduce_add>(m_Value(Vector)))) {
    for (unsigned Index = 0;
         Index < cast<FixedVectorType>(Vector->getType())->getNumElements();
         ++Index)
      addTerm({Vector, Index});
    return true;
  }
  if (I.getOpcode() != Instruction::Add || ++NumSums > MostTerms)
    return false;
  for (Value *Operand : I.operands())
    if (auto *Inner = dyn_cast<Instruction>(Operand);
        !Inner || !Inner->hasOneUse() || Inner->getParent() != I.getParent() ||
        !addOperands(*Inner))
      addTerm(Operand);
  return true;
}

void ByteProducts::addTerm(Lane Term) {
  Value *Left = nullptr, *Right = nullptr;
  std::optional<Factor> X, Y;
  if (match(Term.V, m_Mul(m_Value(Left), m_Value(Right)))) {
    X = Factor::of({Left, Term.Index}, B.module().getDataLayout());
    Y = Factor::of({Right, Term.Index}, B.module().getDataLayout());
  }
  if (!X || !Y || X->Place % 4 != Y->Place % 4)
    return Others.push_back(Term);
  Word First{X->Source, X->Place / 4, X->IsSigned},
      Second{Y->Source, Y->Place / 4, Y->IsSigned};
  auto *Found = find_if(Groups, [&](const Group &Each) {
    return std::minmax(Each.First, Each.Second) == std::minmax(First, Second) &&
           !Each.Terms[X->Place % 4];
  });
  if (Found == Groups.end())
    Found = &Groups.emplace_back(Group{First, Second, {}});
  Found->Terms[X->Place % 4] = Term;
}

Value *ByteProducts::valueOf(const Word &W) {
  int First = int(W.Number * 4);
  unsigned Size = W.Source->getType()->getPrimitiveSizeInBits() / 8;
  Value *Bytes = W.Source;
  if (Size != 4)
    Bytes = B.CreateShuffleVector(
        B.CreateBitCast(Bytes, FixedVectorType::get(B.getInt8Ty(), Size)),
        {First, First + 1, First + 2, First + 3});
  return Bytes;
}

Value *ByteProducts::combine() {
  auto IsWhole = [](const Group &Each) {
    return all_of(Each.Terms, [](auto &Term) { return Term.has_value(); });
  };
  if (none_of(Groups, IsWhole))
    return nullptr;
  for (const Group &Each : Groups)
    for (const std::optional<Lane> &Term : Each.Terms)
      if (Term && !IsWhole(Each))
        Others.push_back(*Term);
  Value *Sum = nullptr;
  for (auto [V, Index] : Others) {
    Value *Term =
        V->getType()->isVectorTy() ? B.CreateExtractElement(V, Index) : V;
    Sum = Sum ? B.CreateAdd(Sum, Term) : Term;
  }
  for (const Group &Each : make_filter_range(Groups, IsWhole)) {
    Value *First = valueOf(Each.First);
    Sum = B.dotOfBytes(First, Each.First.IsSigned, valueOf(Each.Second),
                       Each.Second.IsSigned, Sum ? Sum : B.getInt32(0));
  }
  return Sum;
}

} // namespace

Value *combineByteProducts(Instruction &I) {
  // Only the last addition of a sum.
  auto *Next = I.hasOneUse() ? I.user_back() : nullptr;
  if (!I.getType()->isIntegerTy(32) ||
      (Next && Next->getOpcode() == Instruction::Add &&
       Next->getParent() == I.getParent()))
    return nullptr;
  return ByteProducts(I).combine();
}

} // namespace spirv_bridge::ptx
