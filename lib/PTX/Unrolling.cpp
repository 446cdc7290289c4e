// A warp waits for one load after another unless a loop is unrolled. LLVM's
// costs are a CPU's: it will not spend a division on the trip count of a
// grid-stride loop, nor repeat a body of a few dozen instructions.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Optimizations.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

constexpr unsigned Copies = 4, LargestBody = 48;

bool isWorthUnrolling(const Loop &L) {
  if (L.getNumBlocks() != 1 || L.hasNoExitBlocks() ||
      hasUnrollTransformation(&L) != TM_Unspecified)
    return false;
  const BasicBlock &Body = *L.getHeader();
  return Body.size() <= LargestBody && any_of(Body, IsaPred<LoadInst>) &&
         none_of(Body, [](const Instruction &I) {
           const auto *Call = dyn_cast<CallInst>(&I);
           return I.isVolatile() || (isa<LoadInst>(I) && I.isAtomic()) ||
                  (Call && (Call->isConvergent() || !isa<IntrinsicInst>(Call)));
         });
}

/// LLVM would mark the unrolled loop as done. NVIDIA's assembler unrolls it
/// further where the registers allow, which only it can tell.
void leaveToAssembler(Loop &L) {
  LLVMContext &Context = L.getHeader()->getContext();
  MDNode *Progress =
      MDNode::get(Context, MDString::get(Context, "llvm.loop.mustprogress"));
  MDNode *Afterwards = MDNode::get(
      Context,
      {MDString::get(Context, LLVMLoopUnrollFollowupUnrolled), Progress});
  L.setLoopID(
      makePostTransformationMetadata(Context, L.getLoopID(), {}, Afterwards));
}

} // namespace

PreservedAnalyses AskForUnrolling::run(Function &F,
                                       FunctionAnalysisManager &Analyses) {
  auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  for (Loop *L : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
    if (!isWorthUnrolling(*L))
      continue;
    // A step of unknown sign gives no trip count otherwise. As in C, a loop
    // that has a condition and no effect is taken to end.
    addStringMetadataToLoop(L, "llvm.loop.mustprogress", 1);
    Evolution.forgetLoop(L);
    // Without a trip count each copy keeps its test, and waits for its load.
    if (!Evolution.hasLoopInvariantBackedgeTakenCount(L))
      continue;
    addStringMetadataToLoop(L, "llvm.loop.unroll.count", Copies);
    leaveToAssembler(*L);
  }
  return PreservedAnalyses::none();
}

} // namespace spirv_bridge::ptx
