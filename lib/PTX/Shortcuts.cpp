// Chooses the GPU's single instructions that LLVM's back end passes over. This
// runs last, as the optimiser knows little of them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builder.h"
#include "FloatModes.h"
#include "Optimizations.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace spirv_bridge::ptx {
namespace {

/// Such as a sum of squares plus a constant, which no rounding makes smaller.
bool isNeverTiny(Value *V, const DataLayout &Layout) {
  const APFloat *Number = nullptr;
  if (match(V, m_APFloat(Number)))
    return Number->isNormal() && !Number->isNegative();
  auto *I = dyn_cast<Instruction>(V);
  auto IsPositive = [&](Value *Term) {
    return cannotBeOrderedLessThanZero(Term, SimplifyQuery(Layout));
  };
  Value *X = nullptr, *Y = nullptr;
  if (match(V, m_FAdd(m_Value(X), m_Value(Y))))
    return (IsPositive(X) && isNeverTiny(Y, Layout)) ||
           (IsPositive(Y) && isNeverTiny(X, Layout));
  return (match(V, m_Intrinsic<Intrinsic::fma>(m_Value(X), m_Deferred(X))) ||
          match(V,
                m_Intrinsic<Intrinsic::fmuladd>(m_Value(X), m_Deferred(X)))) &&
         isNeverTiny(I->getOperand(2), Layout);
}

/// The hardware's functions flush, and take three more instructions not to.
Value *rootOfNormalNumber(Instruction &I) {
  Value *X = nullptr;
  return match(&I, m_Intrinsic<Intrinsic::nvvm_rsqrt_approx_f>(m_Value(X))) &&
                 isNeverTiny(X, I.getDataLayout())
             ? Builder(&I).call("llvm.nvvm.rsqrt.approx.ftz.f", I.getType(), X)
             : nullptr;
}

/// NVIDIA gives at most 2 ULPs for each, over the whole range.
Value *inexactDivisionOrRoot(Instruction &I) {
  if (!I.getType()->getScalarType()->isFloatTy() ||
      !I.hasMetadata(LLVMContext::MD_fpmath) || I.hasApproxFunc())
    return nullptr;
  Builder B(&I);
  auto Each = [&](const Twine &Name, ArrayRef<Value *> Args) {
    return B.eachLane(Args, [&](ArrayRef<Value *> Lane) {
      return B.call(Name, B.getFloatTy(), Lane);
    });
  };
  StringRef Flush = mayFlush(*I.getFunction()) ? ".ftz" : "";
  Value *X = nullptr, *Y = nullptr;
  if (match(&I, m_FDiv(m_Value(X), m_Value(Y))))
    return Each("llvm.nvvm.div.full" + Flush, {X, Y});
  if (!match(&I, m_Sqrt(m_Value(X))))
    return nullptr;
  if (isNeverTiny(X, I.getDataLayout()))
    Flush = ".ftz";
  return Each("llvm.nvvm.sqrt.approx" + Flush + ".f", X);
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
    // Not straight to a narrow type: see the workaround float-to-short.
    Value *Wide =
        B.pure("cvt." + Mode + (IsSigned ? ".s" : ".u") + "32.f32 $0, $1;",
               B.getInt32Ty(), Lane);
    if (IsSigned)
      Wide = B.CreateBinaryIntrinsic(Intrinsic::smax, Wide,
                                     B.getInt32(minIntN(Width)));
    Wide = B.CreateBinaryIntrinsic(
        IsSigned ? Intrinsic::smin : Intrinsic::umin, Wide,
        B.getInt32(IsSigned ? maxIntN(Width) : maxUIntN(Width)));
    return B.CreateTrunc(Wide, B.getIntNTy(Width));
  });
}

/// A dot product of bytes can add its result to a sum.
Value *accumulatingDot(Instruction &I) {
  if (I.getOpcode() != Instruction::Add)
    return nullptr;
  for (unsigned Index : {0, 1}) {
    auto *Dot = dyn_cast<IntrinsicInst>(I.getOperand(Index));
    if (!Dot || !Dot->hasOneUse() || Dot->getParent() != I.getParent() ||
        !Dot->getCalledFunction()->getName().starts_with("llvm.nvvm.idp4a.") ||
        !match(Dot->getArgOperand(2), m_Zero()))
      continue;
    Instruction *Joined = Builder(&I).Insert(Dot->clone());
    Joined->setOperand(2, I.getOperand(1 - Index));
    return Joined;
  }
  return nullptr;
}

/// With P = A * Y, the optimiser turns P * Y + P, which is one instruction,
/// into (P + A) * Y.
Value *productPlusFactor(Instruction &I) {
  Value *P = nullptr, *A = nullptr, *Y = nullptr;
  for (unsigned Side : {0, 1}) {
    if (I.getOpcode() != Instruction::Mul ||
        !match(I.getOperand(Side), m_OneUse(m_Add(m_Value(P), m_Value(A)))))
      continue;
    Y = I.getOperand(1 - Side);
    if (match(A, m_c_Mul(m_Specific(P), m_Specific(Y))))
      std::swap(P, A);
    if (match(P, m_c_Mul(m_Specific(A), m_Specific(Y)))) {
      Builder B(&I);
      return B.CreateAdd(B.CreateMul(P, Y), P);
    }
  }
  return nullptr;
}

/// The back end turns (X + 1) * Y into X * Y + Y, which then shares no work
/// with the high half of the same product.
Value *lowHalfOfProduct(Instruction &I) {
  Value *Sum = nullptr, *Y = nullptr;
  if (!I.getType()->isIntegerTy(64) ||
      !match(&I,
             m_c_Mul(m_Value(Sum, m_Add(m_Value(), m_One())), m_Value(Y))) ||
      none_of(Sum->users(),
              [](User *U) { return U->getType()->isIntegerTy(128); }))
    return nullptr;
  return Builder(&I).pure("mul.lo.s64 $0, $1, $2;", I.getType(), {Sum, Y});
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
         {inexactDivisionOrRoot, rootOfNormalNumber, saturatingConversion,
          accumulatingDot, productPlusFactor, lowHalfOfProduct,
          combineByteProducts})
      if (Value *Better = Shortcut(I)) {
        I.replaceAllUsesWith(Better);
        Replaced.emplace_back(&I);
        break;
      }
  RecursivelyDeleteTriviallyDeadInstructions(Replaced);
  return PreservedAnalyses::none();
}

} // namespace spirv_bridge::ptx
