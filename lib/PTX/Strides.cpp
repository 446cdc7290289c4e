// Gives each stream of addresses in a loop one pointer, before the loop is
// unrolled. Its copies then reach their elements by constant offsets, or by one
// addition each. LLVM's own strength reduction comes after unrolling, and gives
// each copy a pointer of its own, whose registers keep loads from overlapping.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Optimizations.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace spirv_bridge::ptx {
namespace {

/// Each takes two registers throughout the loop.
constexpr size_t MostStreams = 8;

struct Stream {
  const SCEVAddRecExpr *First;
  /// The addresses, each with its distance from the first.
  SmallVector<std::pair<Use *, APInt>> Members;
};

/// The index, extended to 64 bits. LLVM does not see that the extension of a
/// sum that cannot overflow steps evenly, although the access would fail
/// otherwise.
const SCEV *wideIndex(Value *Index, ScalarEvolution &Evolution,
                      unsigned Depth = 0) {
  constexpr unsigned Deepest = 8;
  Value *X = nullptr, *Y = nullptr;
  const APInt *Shift = nullptr;
  auto Of = [&](Value *Part) { return wideIndex(Part, Evolution, Depth + 1); };
  if (Depth < Deepest) {
    if (match(Index, m_SExtLike(m_Value(X))))
      return Of(X);
    if (match(Index, m_NSWAddLike(m_Value(X), m_Value(Y))))
      return Evolution.getAddExpr(Of(X), Of(Y));
    if (match(Index, m_NSWSub(m_Value(X), m_Value(Y))))
      return Evolution.getMinusSCEV(Of(X), Of(Y));
    if (match(Index, m_NSWMul(m_Value(X), m_Value(Y))))
      return Evolution.getMulExpr(Of(X), Of(Y));
    if (match(Index, m_NSWShl(m_Value(X), m_APInt(Shift))) && Shift->ult(64))
      return Evolution.getMulExpr(
          Of(X), Evolution.getConstant(
                     APInt::getOneBitSet(64, Shift->getZExtValue())));
  }
  return Evolution.getTruncateOrSignExtend(
      Evolution.getSCEV(Index), Type::getInt64Ty(Index->getContext()));
}

const SCEV *formulaOf(Value *Address, ScalarEvolution &Evolution) {
  auto *Element = dyn_cast<GetElementPtrInst>(Address);
  SmallMapVector<Value *, APInt, 4> Scaled;
  APInt Fixed(64, 0);
  if (!Element ||
      !Element->collectOffset(Element->getDataLayout(), 64, Scaled, Fixed))
    return Evolution.getSCEV(Address);
  const SCEV *Sum =
      Evolution.getAddExpr(formulaOf(Element->getPointerOperand(), Evolution),
                           Evolution.getConstant(Fixed));
  for (const auto &[Index, Scale] : Scaled)
    Sum = Evolution.getAddExpr(
        Sum, Evolution.getMulExpr(wideIndex(Index, Evolution),
                                  Evolution.getConstant(Scale)));
  return Sum;
}

/// Neighbouring elements may become one wide access, for which the back end
/// must see the alignment of their index.
bool isContiguous(const SCEVAddRecExpr &Steps, ScalarEvolution &Evolution) {
  const auto *Step = dyn_cast<SCEVConstant>(Steps.getStepRecurrence(Evolution));
  return Step && Step->getAPInt().abs().ult(16);
}

SmallVector<Stream> findStreams(const Loop &L, LoopInfo &Loops,
                                ScalarEvolution &Evolution) {
  SmallVector<Stream> Streams;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      if (!isa<LoadInst, StoreInst>(I) || Loops.getLoopFor(Block) != &L)
        continue;
      Use &Address = I.getOperandUse(isa<StoreInst>(I));
      const Value *Object = getUnderlyingObject(Address);
      const auto *Param = dyn_cast<Argument>(Object);
      // A phi would keep these in memory.
      if (isa<AllocaInst>(Object) || (Param && Param->hasByValAttr()))
        continue;
      const auto *Steps =
          dyn_cast<SCEVAddRecExpr>(formulaOf(Address, Evolution));
      if (!Steps || Steps->getLoop() != &L || !Steps->isAffine() ||
          isContiguous(*Steps, Evolution))
        continue;
      auto DistanceFrom = [&](const Stream &Each) {
        return Each.First->getType() == Steps->getType()
                   ? Evolution.computeConstantDifference(Steps, Each.First)
                   : std::nullopt;
      };
      Stream *Found = find_if(Streams, DistanceFrom);
      if (Found == Streams.end())
        Found = &Streams.emplace_back(Stream{Steps, {}});
      if (std::optional<APInt> Distance = DistanceFrom(*Found))
        Found->Members.emplace_back(&Address, *Distance);
    }
  return Streams;
}

void addPointer(const Stream &Addresses, const Loop &L,
                ScalarEvolution &Evolution,
                SmallVectorImpl<WeakTrackingVH> &Replaced) {
  SCEVExpander Expander(Evolution, "");
  Instruction *Before = L.getLoopPreheader()->getTerminator();
  const SCEV *Start = Addresses.First->getStart(),
             *Step = Addresses.First->getStepRecurrence(Evolution);
  if (!Expander.isSafeToExpandAt(Start, Before) ||
      !Expander.isSafeToExpandAt(Step, Before))
    return;
  Value *First = Expander.expandCodeFor(Start, nullptr, Before);
  Value *Stride = Expander.expandCodeFor(Step, nullptr, Before);
  IRBuilder<> B(&L.getHeader()->front());
  PHINode *Pointer = B.CreatePHI(First->getType(), 2);
  B.SetInsertPoint(L.getLoopLatch()->getTerminator());
  Pointer->addIncoming(First, L.getLoopPreheader());
  Pointer->addIncoming(B.CreatePtrAdd(Pointer, Stride), L.getLoopLatch());
  for (const auto &[Address, Distance] : Addresses.Members) {
    B.SetInsertPoint(cast<Instruction>(Address->getUser()));
    Replaced.emplace_back(Address->get());
    Address->set(B.CreatePtrAdd(Pointer, B.getInt(Distance)));
  }
}

} // namespace

PreservedAnalyses StepPointers::run(Function &F,
                                    FunctionAnalysisManager &Analyses) {
  LoopInfo &Loops = Analyses.getResult<LoopAnalysis>(F);
  auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  SmallVector<WeakTrackingVH> Replaced;
  for (Loop *L : Loops.getLoopsInPreorder()) {
    if (!L->isLoopSimplifyForm())
      continue;
    SmallVector<Stream> Streams = findStreams(*L, Loops, Evolution);
    if (Streams.size() <= MostStreams)
      for (const Stream &Each : Streams)
        addPointer(Each, *L, Evolution, Replaced);
  }
  if (Replaced.empty())
    return PreservedAnalyses::all();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Replaced);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

} // namespace spirv_bridge::ptx
