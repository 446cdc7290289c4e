// Lanes meet in a loop if they are in the same iteration. But SPIR-V for
// kernels need not say what an iteration is: a loop may have several entries,
// and optimisers merge a loop into one that starts with it. So the loops are
// read in the way that lets all lanes meet where they have to.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Warps/Flow.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/DomTreeUpdater.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

/// The edges to an entry of Loop, from inside it or from outside.
Edges edgesTo(BasicBlock *Entry, const Cycle &Loop, bool FromInside) {
  Edges Found;
  for (BasicBlock *From :
       SetVector<BasicBlock *>(from_range, predecessors(Entry)))
    if (Loop.contains(From) == FromInside)
      Found.append(
          edgesFrom(From, [&](BasicBlock *To) { return To == Entry; }));
  return Found;
}

/// Whether every way from some entry round to itself passes Block.
bool isOnEveryRound(BasicBlock *Block, const Cycle &Loop) {
  return any_of(Loop.entries(), [&](BasicBlock *Entry) {
    BlockSet Seen{Block};
    SmallVector<BasicBlock *> Work(successors(Entry));
    while (Entry != Block && !Work.empty()) {
      BasicBlock *Next = Work.pop_back_val();
      if (Next == Entry)
        return false;
      if (Loop.contains(Next) && Seen.insert(Next).second)
        append_range(Work, successors(Next));
    }
    return true;
  });
}

/// The blocks of an iteration that ends in Latch.
BlockSet iterationUpTo(BasicBlock *Latch, const Cycle &Loop) {
  BlockSet Seen{Loop.getHeader()};
  SmallVector<BasicBlock *> Work{Latch};
  while (!Work.empty())
    if (BasicBlock *Next = Work.pop_back_val(); Seen.insert(Next).second)
      append_range(Work, predecessors(Next));
  return Seen;
}

/// Each member gives the edges to funnel next, or none.
struct LoopReading {
  const Flow &Graph;
  const Cycle &Loop;
  const BlockSet &Meetings, &Whole;

  Edges next() const;
  Edges endOfIteration() const;
  Edges outerLatches(const Edges &Latches) const;
};

/// In a loop of several entries, an iteration ends after a meeting, so that
/// lanes get there together from wherever they entered.
Edges LoopReading::endOfIteration() const {
  auto Blocks = Loop.blocks();
  auto Last = find_if(Blocks, [&](BasicBlock *B) { return Whole.contains(B); });
  if (Last == Blocks.end())
    Last = find_if(Blocks, [&](BasicBlock *B) {
      return Meetings.contains(B) && Graph.Cycles.getCycle(B) == &Loop &&
             isOnEveryRound(B, Loop);
    });
  if (Last == Blocks.end())
    return edgesTo(Loop.getHeader(), Loop, /*FromInside=*/true);
  return edgesFrom(*Last, [&](BasicBlock *To) { return Loop.contains(To); });
}

/// If the loop is two merged ones, the latches of the outer.
Edges LoopReading::outerLatches(const Edges &Latches) const {
  // No lane can go round past a barrier while others go round without it.
  auto FollowsWhole = [&](Edge Latch) {
    const DomTreeNode *Node = Graph.Dominators[Latch.From];
    for (; Loop.contains(Node->getBlock()); Node = Node->getIDom())
      if (Whole.contains(Node->getBlock()))
        return true;
    return false;
  };
  // A way round with no meeting and no way out is a retry, not a `continue`.
  auto MeetsOrLeaves = [&](Edge Latch) {
    return any_of(iterationUpTo(Latch.From, Loop), [&](const BasicBlock *B) {
      return Meetings.contains(B) ||
             any_of(successors(B),
                    [&](const BasicBlock *To) { return !Loop.contains(To); });
    });
  };
  for (const Edges &Outer : {Edges(make_filter_range(Latches, FollowsWhole)),
                             Edges(make_filter_range(Latches, MeetsOrLeaves))})
    if (!Outer.empty() && Outer.size() < Latches.size())
      return Outer;
  return {};
}

Edges LoopReading::next() const {
  Edges Entries;
  for (BasicBlock *Entry : Loop.entries())
    Entries.append(edgesTo(Entry, Loop, /*FromInside=*/false));
  if (!Loop.isReducible()) {
    Entries.append(endOfIteration());
    return Entries;
  }
  Edges Latches = edgesTo(Loop.getHeader(), Loop, /*FromInside=*/true);
  if (Edges Outer = Latches.size() > 1 ? outerLatches(Latches) : Edges();
      !Outer.empty()) {
    Entries.append(Outer);
    return Entries;
  }
  for (const Edges &Side : {Entries, Latches})
    if (Side.size() > 1 || !Side.front().From->getSingleSuccessor())
      return Side;
  return {};
}

/// Puts a block on the edge, and returns it.
BasicBlock *split(Edge At) {
  BasicBlock *To = At.to();
  BasicBlock *Between =
      BasicBlock::Create(To->getContext(), "", To->getParent(), To);
  IRBuilder<>(Between).CreateBr(To);
  At.From->getTerminator()->setSuccessor(At.Index, Between);
  for (PHINode &Phi : To->phis())
    Phi.setIncomingBlock(Phi.getBasicBlockIndex(At.From), Between);
  return Between;
}

/// The phi that Block switches on, if it does nothing else, each way in names
/// its target, and the ways from outside its loop do not all name the same.
PHINode *selectorOfEntries(BasicBlock &Block, const DominatorTree &Dominators) {
  auto *Switch = dyn_cast<SwitchInst>(Block.getFirstNonPHIIt());
  auto *Phi = Switch ? dyn_cast<PHINode>(Switch->getCondition()) : nullptr;
  if (!Phi || Phi->getParent() != &Block ||
      is_contained(successors(&Block), &Block))
    return nullptr;
  SmallPtrSet<Value *, 4> Entries;
  bool IsLoop = false;
  for (auto [Number, From] : zip(Phi->incoming_values(), Phi->blocks())) {
    if (!isa<ConstantInt>(Number) || !From->getSingleSuccessor())
      return nullptr;
    if (Dominators.dominates(&Block, From))
      IsLoop = true;
    else
      Entries.insert(Number);
  }
  return IsLoop && Entries.size() > 1 ? Phi : nullptr;
}

/// Values then pass through variables.
void bypass(PHINode &Selector) {
  BasicBlock &Header = *Selector.getParent();
  auto *Switch = cast<SwitchInst>(Header.getTerminator());
  SmallVector<std::pair<BasicBlock *, BasicBlock *>> Ways;
  for (auto [Number, From] : zip(Selector.incoming_values(), Selector.blocks()))
    Ways.emplace_back(
        From,
        Switch->findCaseValue(cast<ConstantInt>(Number))->getCaseSuccessor());
  for (BasicBlock *Target : successors(&Header))
    for (PHINode &Phi : make_early_inc_range(Target->phis()))
      DemotePHIToStack(&Phi);
  for (PHINode &Phi : make_early_inc_range(Header.phis()))
    DemoteRegToStack(Phi);
  DomTreeUpdater Unused(DomTreeUpdater::UpdateStrategy::Lazy);
  for (auto [From, Target] : Ways) {
    ValueToValueMapTy Copies;
    BasicBlock *Way = DuplicateInstructionsInSplitBetween(&Header, From, Switch,
                                                          Copies, Unused);
    Header.removePredecessor(Way, /*KeepOneInputPHIs=*/true);
    Way->getTerminator()->setSuccessor(0, Target);
  }
}

} // namespace

void restoreLoopEntries(Function &F) {
  DominatorTree Dominators(F);
  SmallVector<BasicBlock *> Headers;
  for (BasicBlock &Block : F)
    if (selectorOfEntries(Block, Dominators))
      Headers.push_back(&Block);
  for (BasicBlock *Header : Headers)
    if (PHINode *Selector = selectorOfEntries(*Header, Dominators)) {
      bypass(*Selector);
      Dominators.recalculate(F);
    }
  EliminateUnreachableBlocks(F);
}

Edges edgesFrom(BasicBlock *Block, function_ref<bool(BasicBlock *)> Keep) {
  Edges Found;
  for (auto [Index, To] : enumerate(successors(Block)))
    if (Keep(To))
      Found.push_back({Block, unsigned(Index)});
  return Found;
}

void Flow::analyze() {
  Dominators.recalculate(F);
  Cycles.clear();
  Cycles.compute(F);
}

BasicBlock *Flow::funnel(ArrayRef<Edge> Through) {
  SmallVector<BasicBlock *> Sources;
  SetVector<BasicBlock *> Targets;
  for (Edge Each : Through) {
    Targets.insert(Each.to());
    Sources.push_back(split(Each));
  }
  BasicBlock *Funnel = BasicBlock::Create(F.getContext(), "", &F, Targets[0]);
  IRBuilder<> B(Funnel);
  auto Gather = [&](Type *Ty, function_ref<Value *(BasicBlock *)> From) {
    PHINode *Phi = B.CreatePHI(Ty, Sources.size());
    for (BasicBlock *Source : Sources)
      Phi->addIncoming(From(Source), Source);
    return Phi;
  };
  for (BasicBlock *Target : Targets)
    for (PHINode &Phi : Target->phis())
      Phi.addIncoming(Gather(Phi.getType(),
                             [&](BasicBlock *Source) {
                               return Source->getSingleSuccessor() == Target
                                          ? Phi.removeIncomingValue(Source,
                                                                    false)
                                          : PoisonValue::get(Phi.getType());
                             }),
                      Funnel);

  if (Targets.size() == 1) {
    B.CreateBr(Targets[0]);
  } else {
    Value *Choice = Gather(B.getInt32Ty(), [&](BasicBlock *Source) {
      return B.getInt32(find(Targets, Source->getSingleSuccessor()) -
                        Targets.begin());
    });
    SwitchInst *Switch = B.CreateSwitch(Choice, Targets.back());
    for (auto [Index, Target] : enumerate(drop_end(Targets)))
      Switch->addCase(B.getInt32(Index), Target);
  }
  for (BasicBlock *Source : Sources)
    Source->getTerminator()->setSuccessor(0, Funnel);
  Funnels.insert(Funnel);
  analyze();
  return Funnel;
}

void Flow::restoreDominance() {
  if (Funnels.empty())
    return;
  for (Instruction *I : to_vector(make_pointer_range(instructions(F)))) {
    SmallVector<Use *> Strays;
    BasicBlock *Top = I->getParent();
    for (Use &U : I->uses()) {
      if (Dominators.dominates(I, U))
        continue;
      Strays.push_back(&U);
      auto *Phi = dyn_cast<PHINode>(U.getUser());
      Top = Dominators.findNearestCommonDominator(
          Top, Phi ? Phi->getIncomingBlock(U)
                   : cast<Instruction>(U.getUser())->getParent());
    }
    if (Strays.empty())
      continue;
    // No work-item takes the value through an older block that dominates it
    // and its uses. Saying so keeps it from being carried round outer loops.
    while (Funnels.contains(Top))
      Top = Dominators[Top]->getIDom()->getBlock();
    SSAUpdater Updater;
    Updater.Initialize(I->getType(), I->getName());
    Updater.AddAvailableValue(Top, PoisonValue::get(I->getType()));
    Updater.AddAvailableValue(I->getParent(), I);
    for (Use *U : Strays)
      Updater.RewriteUse(*U);
  }
  Funnels.clear();
}

void Flow::simplifyLoops(const BlockSet &Meetings, const BlockSet &Whole) {
  // Outer loops go first, as their entries decide what the inner ones are.
  auto FirstChange = [&](BasicBlock *Meeting) {
    SmallVector<const Cycle *> Around;
    for (const Cycle *C = Cycles.getCycle(Meeting); C; C = C->getParentCycle())
      Around.push_back(C);
    for (const Cycle *Loop : reverse(Around))
      if (Edges Change = LoopReading{*this, *Loop, Meetings, Whole}.next();
          !Change.empty())
        return Change;
    return Edges();
  };
  for (BasicBlock *Block : to_vector(make_pointer_range(F)))
    if (Meetings.contains(Block))
      for (Edges Change; !(Change = FirstChange(Block)).empty();)
        funnel(Change);
  restoreDominance();
}

} // namespace spirv_bridge::ptx
