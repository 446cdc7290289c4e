// A non-uniform instruction works among the lanes that are active, and CUDA
// does not promise that a warp which has parted comes together again. Where
// all of its lanes must get to the instruction, naming them all makes it wait
// for them, and is faster too.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lowering.h"
#include "Passes.h"

#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge::ptx {

void widenActiveMasks(Function &Kernel, FunctionAnalysisManager &FAM) {
  Function *ActiveMask = Kernel.getParent()->getFunction(ActiveMaskName);
  if (!ActiveMask)
    return;
  UniformityInfo &Uniformity = FAM.getResult<UniformityInfoAnalysis>(Kernel);
  auto &PostDominators = FAM.getResult<PostDominatorTreeAnalysis>(Kernel);

  // Lanes are apart from a divergent branch up to its post-dominator.
  SmallPtrSet<const BasicBlock *, 32> Divergent;
  for (const BasicBlock &Branch : Kernel) {
    if (Divergent.contains(&Branch) ||
        !Uniformity.hasDivergentTerminator(Branch))
      continue;
    SmallPtrSet<const BasicBlock *, 16> Seen;
    Seen.insert(PostDominators[&Branch]->getIDom()->getBlock());
    SmallVector<const BasicBlock *> Work(successors(&Branch));
    while (!Work.empty())
      if (const BasicBlock *Next = Work.pop_back_val();
          Seen.insert(Next).second) {
        Divergent.insert(Next);
        append_range(Work, successors(Next));
      }
  }
  for (User *U : make_early_inc_range(ActiveMask->users())) {
    auto *Call = cast<CallInst>(U);
    if (Call->getFunction() != &Kernel || Divergent.contains(Call->getParent()))
      continue;
    Call->replaceAllUsesWith(Constant::getAllOnesValue(Call->getType()));
    Call->eraseFromParent();
  }
}

} // namespace spirv_bridge::ptx
