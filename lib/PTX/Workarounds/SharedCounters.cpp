// shared-counter, a fault of NVIDIA's assembler (CUDA 13.0). It takes a warp to
// be whole in a block that all its lanes must come to, and keeps a value such
// as a counter there in a register that they share. But it does not make them
// wait for each other if some get there by going round the loop again:
//
//   for (;; x = next(x))
//     if (isWanted(x) && --left == 0)
//       break;
//
// So every way round a loop gets an exit, and no such block is left. The exit
// is never taken, but the assembler does not know that. A loop with several
// entries has the same fault, and gets one entry first.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builder.h"
#include "IR/IrreducibleLoops.h"
#include "Workarounds/Workarounds.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

void giveLoopsOneEntry(Function &F) {
  removeUnreachableBlocks(F);
  IRBuilder<> B(F.getContext());
  if (!makeReducible(F, B))
    return;
  SmallVector<AllocaInst *> Slots;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Slot = dyn_cast<AllocaInst>(&I); Slot && isAllocaPromotable(Slot))
      Slots.push_back(Slot);
  DominatorTree Dominators(F);
  PromoteMemToReg(Slots, Dominators);
}

/// The assembler leaves lanes that end out of its count.
bool endsWorkItem(const BasicBlock *Block) {
  return isa<UnreachableInst>(Block->getTerminator()) ||
         isa<ReturnInst>(Block->getFirstNonPHIOrDbg());
}

/// Where the new exit should lead, or null if the loop needs none.
BasicBlock *findTargetOfNewExit(const Loop &L) {
  SmallVector<BasicBlock *> Exits;
  L.getUniqueExitBlocks(Exits);
  if (!all_of(Exits, endsWorkItem))
    erase_if(Exits, endsWorkItem);
  if (Exits.empty())
    return nullptr;
  SmallSetVector<BasicBlock *, 16> Reached;
  Reached.insert(L.getHeader());
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    const auto Followers = successors(Reached[Next]);
    if (any_of(Followers, [&](auto *To) { return is_contained(Exits, To); }))
      continue;
    if (is_contained(Followers, L.getHeader()))
      return Exits.front();
    Reached.insert_range(
        make_filter_range(Followers, [&](auto *To) { return L.contains(To); }));
  }
  return nullptr;
}

void addExit(BasicBlock &Header, BasicBlock &Target) {
  BasicBlock *Rest = SplitBlock(&Header, Header.getFirstNonPHIIt());
  Builder B(Header.getTerminator());
  // The same for all lanes, so that a loop which they leave together still is.
  Value *Never = B.CreateIsNull(B.pure("mov.u32 $0, %nsmid;", B.getInt32Ty()));
  B.CreateCondBr(Never, &Target, Rest);
  Header.getTerminator()->eraseFromParent();
  for (PHINode &Phi : Target.phis())
    Phi.addIncoming(Constant::getNullValue(Phi.getType()), &Header);
}

} // namespace

void separateLoopCounters(Function &F) {
  if (F.size() < 2)
    return;
  giveLoopsOneEntry(F);
  const DominatorTree Dominators(F);
  const LoopInfo Loops(Dominators);
  SmallVector<std::pair<BasicBlock *, BasicBlock *>> NewExits;
  for (const Loop *L : Loops.getLoopsInPreorder())
    if (BasicBlock *Target = findTargetOfNewExit(*L))
      NewExits.emplace_back(L->getHeader(), Target);
  if (NewExits.empty())
    return;
  // Values then leave a loop only through the phis of its exits.
  for (Loop *L : Loops)
    formLCSSARecursively(*L, Dominators, &Loops, nullptr);
  for (auto [Header, Target] : NewExits)
    addExit(*Header, *Target);
}

} // namespace spirv_bridge::ptx
