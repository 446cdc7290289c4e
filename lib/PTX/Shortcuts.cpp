// Chooses the GPU's single instructions that LLVM's back end passes over. This
// runs last, as the optimiser knows little of them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builder.h"
#include "FloatModes.h"
#include "Optimizations.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace spirv_bridge::ptx {
namespace {

/// NVIDIA gives at most 2 ULPs for each, over the whole range.
Value *inexactDivisionOrRoot(Instruction &I) {
  if (!I.getType()->getScalarType()->isFloatTy() ||
      !I.hasMetadata(LLVMContext::MD_fpmath) || I.hasApproxFunc())
    return nullptr;
  Builder B(&I);
  auto Each = [&](StringRef Name, ArrayRef<Value *> Args) {
    return B.eachLane(Args, [&](ArrayRef<Value *> Lane) {
      return B.call(Name, B.getFloatTy(), Lane);
    });
  };
  Value *X = nullptr, *Y = nullptr;
  if (match(&I, m_FDiv(m_Value(X), m_Value(Y))))
    return Each("llvm.nvvm.div.full", {X, Y});
  return match(&I, m_Sqrt(m_Value(X))) ? Each("llvm.nvvm.sqrt.approx.f", X)
                                       : nullptr;
}

/// PTX's conversion rounds in any direction, saturates, and makes 0 of a NaN
/// unless one of the types has 64 bits.
Value *saturatingConversion(Instruction &I) {
  Value *X = nullptr;
  bool IsSigned = match(&I, m_Intrinsic<Intrinsic::fptosi_sat>(m_Value(X)));
  unsigned Width = I.getType()->getScalarSizeInBits();
  if (!(IsSigned ||
        match(&I, m_Intrinsic<Intrinsic::fptoui_sat>(m_Value(X)))) ||
      !X->getType()->getScalarType()->isFloatTy() ||
      !is_contained({8U, 16U, 32U}, Width))
    return nullptr;
  StringRef Mode = match(X, m_Intrinsic<Intrinsic::rint>(m_Value(X)))   ? "rni"
                   : match(X, m_Intrinsic<Intrinsic::ceil>(m_Value(X))) ? "rpi"
                   : match(X, m_Intrinsic<Intrinsic::floor>(m_Value(X)))
                       ? "rmi"
                       : "rzi";
  Builder B(&I);
  return B.eachLane(X, [&](ArrayRef<Value *> Lane) {
    return B.CreateTrunc(B.pure("cvt." + Mode + (IsSigned ? ".s" : ".u") +
                                    Twine(Width) + ".f32 $0, $1;",
                                B.getInt32Ty(), Lane),
                         B.getIntNTy(Width));
  });
}

/// A value, or one lane of it.
struct Lane {
  Lane(Value *Whole, unsigned Index = 0) : V(Whole), Index(Index) {
    uint64_t Taken = 0;
    if (match(Whole, m_ExtractElt(m_Value(), m_ConstantInt(Taken))))
      *this = Lane(cast<Instruction>(Whole)->getOperand(0), Taken);
  }
  Value *V;
  unsigned Index;
};

/// A byte of an integer or of a vector of bytes, extended.
struct Factor {
  static std::optional<Factor> of(Lane From);

  Value *Source;
  unsigned Byte;
  bool IsSigned;
};

std::optional<Factor> Factor::of(Lane From) {
  Value *X = nullptr;
  uint64_t Left = 0, Right = 0;
  auto InWord = [&](uint64_t Bit, bool IsSigned) {
    return Bit % 8 == 0 && Bit < 32 && X->getType()->isIntegerTy(32)
               ? std::optional(Factor{X, unsigned(Bit / 8), IsSigned})
               : std::nullopt;
  };
  auto Shifted =
      m_CombineOr(m_Shr(m_Value(X), m_ConstantInt(Right)), m_Value(X));
  if (match(From.V, m_ZExtOrSExt(m_Value(X))) &&
      X->getType()->isIntOrIntVectorTy(8)) {
    bool IsSigned = isa<SExtInst>(From.V);
    Lane Byte(X, From.Index);
    if (Byte.V->getType()->isVectorTy())
      return Factor{Byte.V, Byte.Index, IsSigned};
    return match(X, m_Trunc(Shifted)) && Right <= 24 ? InWord(Right, IsSigned)
                                                     : std::nullopt;
  }
  if (match(From.V, m_And(Shifted, m_SpecificInt(0xFF))))
    return InWord(Right, false);
  if (match(From.V,
            m_AShr(m_Shl(m_Value(X), m_ConstantInt(Left)), m_SpecificInt(24))))
    return InWord(24 - Left, true);
  if (match(From.V, m_Shr(m_Value(X), m_SpecificInt(24))))
    return InWord(24, match(From.V, m_AShr(m_Value(), m_Value())));
  return std::nullopt;
}

/// A sum of 32-bit integers, in which four products of the bytes of two words
/// become one instruction.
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
    X = Factor::of({Left, Term.Index});
    Y = Factor::of({Right, Term.Index});
  }
  if (!X || !Y || X->Byte % 4 != Y->Byte % 4)
    return Others.push_back(Term);
  Word First{X->Source, X->Byte / 4, X->IsSigned},
      Second{Y->Source, Y->Byte / 4, Y->IsSigned};
  auto *Found = find_if(Groups, [&](const Group &Each) {
    return std::minmax(Each.First, Each.Second) == std::minmax(First, Second) &&
           !Each.Terms[X->Byte % 4];
  });
  if (Found == Groups.end())
    Found = &Groups.emplace_back(Group{First, Second, {}});
  Found->Terms[X->Byte % 4] = Term;
}

Value *ByteProducts::valueOf(const Word &W) {
  int First = int(W.Number * 4);
  Value *Bytes = W.Source->getType()->isVectorTy()
                     ? B.CreateShuffleVector(
                           W.Source, {First, First + 1, First + 2, First + 3})
                     : W.Source;
  return B.CreateBitCast(Bytes, B.getInt32Ty());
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
  for (const Group &Each : make_filter_range(Groups, IsWhole))
    Sum = B.call(
        Twine("llvm.nvvm.idp4a.") + (Each.First.IsSigned ? "s." : "u.") +
            (Each.Second.IsSigned ? "s" : "u"),
        B.getInt32Ty(),
        {valueOf(Each.First), valueOf(Each.Second), Sum ? Sum : B.getInt32(0)});
  return Sum;
}

Value *dotProducts(Instruction &I) {
  // Only the last addition of a sum.
  auto *Next = I.hasOneUse() ? I.user_back() : nullptr;
  if (!I.getType()->isIntegerTy(32) ||
      (Next && Next->getOpcode() == Instruction::Add &&
       Next->getParent() == I.getParent()))
    return nullptr;
  return ByteProducts(I).combine();
}

/// For NVPTX the attribute covers 16-bit types too, whose denormals must stay.
void flushIfAllowed(Function &F) {
  auto IsShort = [](const Value *V) {
    return V->getType()->getScalarType()->is16bitFPTy();
  };
  if (mayFlush(F) && none_of(instructions(F), [&](const Instruction &I) {
        return IsShort(&I) || any_of(I.operand_values(), IsShort);
      }))
    F.addFnAttr("denormal-fp-math-f32", "preserve-sign,preserve-sign");
}

} // namespace

PreservedAnalyses TakeShortcuts::run(Function &F, FunctionAnalysisManager &) {
  flushIfAllowed(F);
  SmallVector<WeakTrackingVH> Replaced;
  for (Instruction &I : instructions(F))
    for (auto *Shortcut :
         {inexactDivisionOrRoot, saturatingConversion, dotProducts})
      if (Value *Better = Shortcut(I)) {
        I.replaceAllUsesWith(Better);
        Replaced.emplace_back(&I);
      }
  RecursivelyDeleteTriviallyDeadInstructions(Replaced);
  return PreservedAnalyses::none();
}

} // namespace spirv_bridge::ptx
