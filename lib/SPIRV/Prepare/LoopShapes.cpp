// Gives each loop that has controls the shape that OpLoopMerge describes: a
// header that ends in a branch, one back edge, and an exit block of its own.
// Other loops stay as they are.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/Limits.h"
#include "Metadata/Loops.h"
#include "Prepare/Prepare.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

constexpr DominatorTree *NoDominators = nullptr;

class LoopShaper {
public:
  LoopShaper(Function &F, const ModuleBuilder &B)
      : B(B), Loops(DominatorTree(F)) {}

  void run();

private:
  struct Shape {
    MDNode *Hints;
    BasicBlock *Header, *Continue = nullptr, *Merge = nullptr;
  };

  MDNode *hintsOf(const Loop &L) const;
  BasicBlock *singleLatch(Loop &L);
  BasicBlock *ownExit(Loop &L, BasicBlock &Exiting);
  void shape(Loop &L, MDNode &Hints);

  const ModuleBuilder &B;
  /// Kept up to date here: with a dominator tree to update as well, each split
  /// would take time in proportion to the function.
  LoopInfo Loops;
  SmallVector<Shape> Shapes;
  SmallPtrSet<BasicBlock *, 8> Taken;
};

MDNode *hintsOn(const BasicBlock &BB, const ModuleBuilder &B) {
  MDNode *Hints = BB.getTerminator()->getMetadata(LLVMContext::MD_loop);
  return Hints && hasLoopControls(*Hints, B) ? Hints : nullptr;
}

MDNode *LoopShaper::hintsOf(const Loop &L) const {
  for (BasicBlock *Latch : predecessors(L.getHeader())) {
    if (!L.contains(Latch))
      continue;
    // A branch that closes two loops speaks of the inner one.
    const Loop *Inner = Loops.getLoopFor(Latch);
    if (Inner != &L && Inner->isLoopLatch(Latch))
      continue;
    if (MDNode *Hints = hintsOn(*Latch, B))
      return Hints;
  }
  return nullptr;
}

BasicBlock *LoopShaper::singleLatch(Loop &L) {
  BasicBlock *Latch = L.getLoopLatch();
  if (Latch && Loops.getLoopFor(Latch) == &L)
    return Latch;
  SmallSetVector<BasicBlock *, 4> Latches;
  for (BasicBlock *Each : predecessors(L.getHeader()))
    if (L.contains(Each))
      Latches.insert(Each);
  Latch = SplitBlockPredecessors(L.getHeader(), Latches.getArrayRef(),
                                 ".backedge", NoDominators);
  if (!Latch)
    return nullptr;
  Latch->moveAfter(Latches.front());
  L.addBasicBlockToLoop(Latch, Loops);
  return Latch;
}

BasicBlock *LoopShaper::ownExit(Loop &L, BasicBlock &Exiting) {
  BasicBlock *Exit = *find_if(successors(&Exiting), [&](BasicBlock *Successor) {
    return !L.contains(Successor);
  });
  if (!Taken.contains(Exit) && all_of(predecessors(Exit), [&](BasicBlock *BB) {
        return L.contains(BB);
      }))
    return Exit;
  BasicBlock *Merge =
      SplitBlockPredecessors(Exit, &Exiting, ".merge", NoDominators);
  Loop *Around = L.getParentLoop();
  while (Around && !Around->contains(Exit))
    Around = Around->getParentLoop();
  if (Merge && Around)
    Around->addBasicBlockToLoop(Merge, Loops);
  return Merge;
}

void LoopShaper::shape(Loop &L, MDNode &Hints) {
  BasicBlock *Header = L.getHeader();
  if (!isa<BranchInst>(Header->getTerminator()))
    SplitBlock(Header, Header->getTerminator(), NoDominators, &Loops);

  BasicBlock *Exiting = L.isLoopExiting(Header) ? Header : L.getLoopLatch();
  if (!Exiting || !L.isLoopExiting(Exiting)) {
    if (B.allows(Op::LoopControlINTEL))
      return Shapes.push_back({&Hints, Header});
    const auto *Found = find_if(
        L.blocks(), [&](BasicBlock *BB) { return L.isLoopExiting(BB); });
    if (Found == L.block_end())
      return;
    Exiting = *Found;
  }
  BasicBlock *Continue = singleLatch(L);
  BasicBlock *Merge = Continue ? ownExit(L, *Exiting) : nullptr;
  if (!Merge)
    return;
  Taken.insert({Continue, Merge});
  Shapes.push_back({&Hints, Header, Continue, Merge});
}

void LoopShaper::run() {
  // Splitting moves hints about, so they are all found first.
  SmallVector<std::pair<Loop *, MDNode *>> Hinted;
  for (Loop *L : Loops.getLoopsInPreorder())
    if (MDNode *Hints = hintsOf(*L))
      Hinted.push_back({L, Hints});
  for (auto [L, Hints] : Hinted)
    shape(*L, *Hints);

  for (const Shape &Each : Shapes) {
    MDNode *Mark = MDNode::getDistinct(Each.Hints->getContext(), {Each.Hints});
    Each.Header->getTerminator()->setMetadata(LoopHeaderKind, Mark);
    if (Each.Merge) {
      Each.Continue->getTerminator()->setMetadata(LLVMContext::MD_loop,
                                                  Each.Hints);
      Each.Continue->getTerminator()->setMetadata(LoopContinueKind, Mark);
      Each.Merge->getTerminator()->setMetadata(LoopMergeKind, Mark);
    }
  }
}

/// How deep loops nest. LoopInfo lists each block in every loop around it, and
/// so is too slow to ask; here each loop collapses into its header, from the
/// inside out.
unsigned loopDepth(Function &F) {
  ReversePostOrderTraversal<Function *> Order(&F);
  SmallVector<BasicBlock *> Blocks(Order.begin(), Order.end());
  DenseMap<BasicBlock *, unsigned> Numbers;
  for (auto [Number, BB] : enumerate(Blocks))
    Numbers[BB] = Number;
  auto Outer = to_vector(seq<unsigned>(0, Blocks.size()));
  SmallVector<unsigned> Depths(Blocks.size()), Pending;
  for (unsigned Header = Blocks.size(); Header--;) {
    auto AddPredecessors = [&](unsigned Block) {
      for (BasicBlock *From : predecessors(Blocks[Block]))
        if (unsigned Number = Numbers.lookup(From); Number >= Header)
          Pending.push_back(Number);
    };
    AddPredecessors(Header);
    Depths[Header] = !Pending.empty();
    while (!Pending.empty()) {
      unsigned Block = Pending.pop_back_val();
      while (Outer[Block] != Block)
        Block = Outer[Block] = Outer[Outer[Block]];
      if (Block == Header)
        continue;
      Outer[Block] = Header;
      Depths[Header] = std::max(Depths[Header], Depths[Block] + 1);
      AddPredecessors(Block);
    }
  }
  return *max_element(Depths);
}

} // namespace

void prepareLoops(Module &M, const WriteOptions &Opts) {
  const ModuleBuilder B(Opts);
  constexpr unsigned Deepest = spv::limit::ControlFlowNesting;
  for (Function &F : M) {
    if (none_of(F, [&](const BasicBlock &BB) { return hintsOn(BB, B); }))
      continue;
    if (F.size() <= Deepest || loopDepth(F) <= Deepest)
      LoopShaper(F, B).run();
    else
      Opts.warn(locate(F, "dropping the hints of loops that nest deeper than " +
                              Twine(Deepest)));
  }
}

} // namespace spirv_bridge
