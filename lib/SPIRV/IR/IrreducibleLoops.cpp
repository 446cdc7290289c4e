// Gives each loop one entry. SPIR-V allows several, but PoCL crashes on some,
// and NVIDIA's assembler gets some wrong.
//
// The outermost loop with several entries gets a new header, which switches on
// the number of the block to go to. The edges into the loop lead there, and so
// do those that go back within it; only inner loops that are in order stay as
// they are. The header's phis serve all its targets, so a state machine grows
// by a constant for each edge. A value whose definition no longer dominates a
// use reaches it through memory.
//
// LLVM's FixIrreducible gives each value a phi of its own in the header, with
// an entry for each edge, so a state machine grows by the square of its states.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "IR/IrreducibleLoops.h"
#include "Support/LLVMVersions.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using Blocks = SmallVector<BasicBlock *>;
using Edge = std::pair<BasicBlock *, BasicBlock *>;

struct Tangle {
  /// In reverse postorder.
  Blocks Members;
  /// Those that must lead through the new header.
  SmallSetVector<Edge, 8> Edges;
};

class TangleFinder {
public:
  TangleFinder(Function &F, const BlockNumbers &Numbers)
      : Numbers(Numbers), Dominators(F), Rank(Numbers.size()),
        Group(Numbers.size()) {
    append_range(Order, ReversePostOrderTraversal<Function *>(&F));
    for (auto [Index, BB] : enumerate(Order))
      Rank[Numbers[BB]] = Index;
    for (BasicBlock *From : Order)
      for (BasicBlock *To : successors(From))
        if (leadsBack(From, To) && !Dominators.dominates(To, From))
          SideEntries.insert(To);
  }

  /// Descends through the loops that have one entry.
  SmallVector<Tangle, 0> find() {
    SmallVector<Tangle, 0> Found;
    if (SideEntries.empty())
      return Found;
    for (SmallVector<Blocks, 0> Bodies = {Order}; !Bodies.empty();) {
      Blocks Body = Bodies.pop_back_val();
      unsigned Unvisited = group(Body[0]);
      for (BasicBlock *First : Body) {
        if (group(First) != Unvisited)
          continue;
        Blocks Loop = takeComponent(First);
        if (none_of(Loop, [&](auto *BB) { return SideEntries.contains(BB); }))
          continue;
        if (any_of(drop_begin(Loop), [&](auto *BB) { return isEntry(BB); })) {
          Found.push_back(describe(std::move(Loop)));
        } else {
          group(First) = ++Groups;
          Bodies.emplace_back(drop_begin(Loop));
        }
      }
    }
    return Found;
  }

private:
  unsigned rank(BasicBlock *BB) const { return Rank[Numbers[BB]]; }
  unsigned &group(BasicBlock *BB) { return Group[Numbers[BB]]; }
  bool leadsBack(BasicBlock *From, BasicBlock *To) const {
    return rank(To) <= rank(From);
  }
  bool isEntry(BasicBlock *BB) {
    return any_of(predecessors(BB),
                  [&](BasicBlock *From) { return group(From) != group(BB); });
  }

  /// Makes a group of the strongly connected component of First, which is the
  /// earliest block left in its own (Kosaraju's algorithm).
  Blocks takeComponent(BasicBlock *First) {
    unsigned Old = std::exchange(group(First), ++Groups);
    Blocks Component = {First};
    for (size_t Next = 0; Next < Component.size(); ++Next)
      for (BasicBlock *From : predecessors(Component[Next]))
        if (group(From) == Old) {
          group(From) = Groups;
          Component.push_back(From);
        }
    sort(Component, [&](auto *A, auto *B) { return rank(A) < rank(B); });
    return Component;
  }

  Tangle describe(Blocks Members) {
    // An inner loop cannot stay if the new header leads into its middle.
    SmallPtrSet<BasicBlock *, 8> Bypassed;
    for (BasicBlock *BB : Members)
      if (SideEntries.contains(BB))
        for (DomTreeNode *Above = Dominators[BB]->getIDom();
             group(Above->getBlock()) == group(BB) &&
             Bypassed.insert(Above->getBlock()).second;)
          Above = Above->getIDom();

    Tangle Result = {std::move(Members), {}};
    for (BasicBlock *To : Result.Members)
      for (BasicBlock *From : predecessors(To))
        if (group(From) != group(To) ||
            (leadsBack(From, To) &&
             (Bypassed.contains(To) || !Dominators.dominates(To, From))))
          Result.Edges.insert({From, To});
    return Result;
  }

  const BlockNumbers &Numbers;
  DominatorTree Dominators;
  Blocks Order;
  /// By the block's number.
  std::vector<unsigned> Rank, Group;
  unsigned Groups = 0;
  /// The targets of edges that lead back to a block that does not dominate.
  SmallPtrSet<BasicBlock *, 8> SideEntries;
};

/// The one entry of a tangle.
class Header {
public:
  explicit Header(const Tangle &Loop)
      : Loop(Loop), B(newBlock(Loop.Members[0])) {}

  void build() {
    Selector = B.CreatePHI(B.getInt32Ty(), Loop.Edges.size());
    SwitchInst *Switch = B.CreateSwitch(Selector, Loop.Members[0]);
    B.SetInsertPoint(Switch);

    SmallPtrSet<BasicBlock *, 8> Members(Loop.Members.begin(),
                                         Loop.Members.end());
    SmallSetVector<BasicBlock *, 8> Sources, Targets;
    for (auto [From, To] : Loop.Edges) {
      if (Targets.insert(To) && Targets.size() > 1)
        Switch->addCase(B.getInt32(Targets.size() - 1), To);
      Sources.insert(From);
      BasicBlock *Detour = newBlock(B.GetInsertBlock());
      Detour->moveAfter(From);
      auto *Branch = BranchInst::Create(B.GetInsertBlock(), Detour);
      // Only an edge back to the first block closed the loop as a whole.
      if (To == Loop.Members[0] && Members.contains(From))
        Branch->copyMetadata(*From->getTerminator(), {LLVMContext::MD_loop});
      Positions[{From, To}] = Selector->getNumIncomingValues();
      Selector->addIncoming(B.getInt32(Targets.size() - 1), Detour);
    }
    assert(Targets[0] == Switch->getDefaultDest() && "the first is an entry");

    for (BasicBlock *From : Sources)
      for (Use &Operand : From->getTerminator()->operands())
        if (auto Found = Positions.find({From, dyn_cast<BasicBlock>(Operand)});
            Found != Positions.end())
          Operand = Selector->getIncomingBlock(Found->second);
    for (BasicBlock *To : Targets)
      forwardPhis(*To);
  }

private:
  static BasicBlock *newBlock(BasicBlock *Before) {
    return BasicBlock::Create(Before->getContext(), "", Before->getParent(),
                              Before);
  }

  PHINode *slot(Type *Ty, unsigned Index) {
    PHINode *&Slot = Slots[{Ty, Index}];
    if (!Slot) {
      Slot = B.CreatePHI(Ty, Loop.Edges.size());
      for (BasicBlock *Detour : Selector->blocks())
        Slot->addIncoming(PoisonValue::get(Ty), Detour);
    }
    return Slot;
  }

  void forwardPhis(BasicBlock &To) {
    SmallDenseMap<Type *, unsigned> Taken;
    for (PHINode &Phi : To.phis()) {
      PHINode *Slot = slot(Phi.getType(), Taken[Phi.getType()]++);
      for (auto [V, From] : zip(Phi.incoming_values(), Phi.blocks()))
        if (auto Found = Positions.find({From, &To}); Found != Positions.end())
          Slot->setIncomingValue(Found->second, V);
      Phi.removeIncomingValueIf(
          [&](unsigned Index) {
            return Positions.contains({Phi.getIncomingBlock(Index), &To});
          },
          /*DeletePHIIfEmpty=*/false);
      Phi.addIncoming(Slot, B.GetInsertBlock());
    }
  }

  const Tangle &Loop;
  IRBuilder<> B;
  PHINode *Selector = nullptr;
  /// Of each edge among the operands of the header's phis.
  DenseMap<Edge, unsigned> Positions;
  DenseMap<std::pair<Type *, unsigned>, PHINode *> Slots;
};

/// A lifetime marker must name its alloca, and not a copy of the pointer.
void dropLifetimeMarkers(Instruction &I) {
  if (isa<AllocaInst>(I))
    for (User *U : make_early_inc_range(I.users()))
      if (auto *Marker = dyn_cast<LifetimeIntrinsic>(U))
        Marker->eraseFromParent();
}

} // namespace

void restoreDominance(Instruction &Definition, const DominatorTree &Dominators,
                      IRBuilderBase &B) {
  BasicBlock *Home = Definition.getParent();
  if (Definition.isUsedByMetadata())
    for (DbgVariableRecord *Record : debugValuesOf(Definition))
      if (!Dominators.dominates(Home, Record->getParent()))
        Record->setKillLocation();

  SmallVector<std::pair<Use *, BasicBlock *>> Broken;
  for (Use &U : Definition.uses()) {
    auto *Phi = dyn_cast<PHINode>(U.getUser());
    BasicBlock *Where = Phi ? Phi->getIncomingBlock(U)
                            : cast<Instruction>(U.getUser())->getParent();
    if (!Dominators.dominates(Home, Where))
      Broken.emplace_back(&U, Where);
  }
  if (Broken.empty())
    return;

  Type *Ty = Definition.getType();
  B.SetInsertPoint(Home->getParent()->getEntryBlock().begin());
  AllocaInst *Slot = B.CreateAlloca(Ty, /*AddrSpace=*/0U, nullptr);
  B.SetInsertPoint(*Definition.getInsertionPointAfterDef());
  B.CreateStore(&Definition, Slot);
  SmallDenseMap<BasicBlock *, Value *> Reloads;
  for (auto [U, Where] : Broken) {
    Value *&Reload = Reloads[Where];
    if (!Reload) {
      B.SetInsertPoint(Where, Where->getFirstInsertionPt());
      Reload = B.CreateLoad(Ty, Slot);
    }
    *U = Reload;
  }
}

bool makeReducible(Function &F, IRBuilderBase &B) {
  BlockNumbers Numbers(F);
  auto LeadsBack = [&](BasicBlock &BB) {
    return any_of(successors(&BB), [&](BasicBlock *Next) {
      return Numbers[Next] < Numbers[&BB];
    });
  };
  if (none_of(F, LeadsBack))
    return false;
  SmallVector<Tangle, 0> Tangles = TangleFinder(F, Numbers).find();
  // A function with exceptions or jumps from assembly is refused later.
  if (Tangles.empty() || any_of(F, [](BasicBlock &BB) {
        return BB.getTerminator()->isSpecialTerminator();
      }))
    return false;

  for (const Tangle &Loop : Tangles)
    Header(Loop).build();
  DominatorTree Dominators(F);
  for (const Tangle &Loop : Tangles)
    for (BasicBlock *BB : Loop.Members)
      for (Instruction &I : *BB) {
        dropLifetimeMarkers(I);
        // A token is dropped later, with its uses.
        if (!I.getType()->isTokenTy())
          restoreDominance(I, Dominators, B);
      }
  return true;
}

} // namespace spirv_bridge
