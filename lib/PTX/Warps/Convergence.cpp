// Brings together the lanes that take the same path. A warp that has parted
// need never join again, and `activemask` only tells who happens to be there.
// But a warp instruction waits for the lanes that its mask names, so the mask
// of each is computed from the path:
//
// - A kernel starts with all lanes, and a function with those of its call.
// - A loop's header has the lanes that enter it, and then those that go round.
// - Any other block starts from its dominator's lanes. If the ways between the
//   two lose none of them, it has the same. Otherwise they vote at the branch
//   that decides; several such branches are first funnelled into one.
//
// So a vote is taken where all of its lanes pass, and nobody waits for a lane
// that will not come. This precedes the optimiser, which then cannot change who
// meets, whatever it does to the branches.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Passes.h"
#include "Warps/Flow.h"
#include "Warps/Lanes.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

/// A ballot whose result only the lanes that voted for it use. It claims to
/// have an effect, or LLVM would let lanes leave a loop ahead of it, convergent
/// or not.
constexpr StringLiteral BranchVote = "spirv.ptx.vote";

bool isWorkGroupBarrier(const CallInst &Call) {
  const auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand());
  return Assembly && Assembly->getAsmString().contains("bar.");
}

bool mayRelease(const Instruction &I) {
  return I.isAtomic() || I.isVolatile() || definitionCalledBy(I);
}

/// Whether a lane that gets here ends at once. No warp instruction waits for
/// such a lane, so masks may go on naming it.
bool endsKernel(const BasicBlock *Block) {
  auto IsEmpty = [](const BasicBlock &B) {
    return all_of(B, [](const Instruction &I) {
      return I.isTerminator() || I.isLifetimeStartOrEnd();
    });
  };
  for (BlockSet Seen; Block && IsEmpty(*Block) && Seen.insert(Block).second;
       Block = Block->getSingleSuccessor())
    if (isa<ReturnInst>(Block->getTerminator()))
      return isKernel(*Block->getParent());
  return false;
}

/// Whether the work-item is about to go from B's block to Target.
Value *goesTo(Builder &B, BasicBlock *Target) {
  Instruction *End = B.GetInsertBlock()->getTerminator();
  if (auto *Branch = dyn_cast<BranchInst>(End))
    return Branch->getSuccessor(0) == Target
               ? Branch->getCondition()
               : B.CreateNot(Branch->getCondition());
  auto *Switch = cast<SwitchInst>(End);
  bool IsDefault = Switch->getDefaultDest() == Target;
  Value *Matches = B.getFalse();
  for (auto Case : Switch->cases())
    if ((Case.getCaseSuccessor() == Target) != IsDefault)
      Matches = B.CreateOr(
          B.CreateICmpEQ(Switch->getCondition(), Case.getCaseValue()), Matches);
  return IsDefault ? B.CreateNot(Matches) : Matches;
}

/// The sub-groups of a warp keep in step, which makes most masks constant,
/// unless one of them may wait for another.
Value *lanesOfKernel(Function &Kernel) {
  Builder B(&*Kernel.front().getFirstNonPHIOrDbgOrAlloca());
  return mayWait(Kernel) ? Layout(B).ownLanes() : B.getInt32(~0U);
}

/// The ways from a block to one that it dominates.
struct Region {
  Region(BasicBlock *Start, BasicBlock *End) : Start(Start), End(End) {
    Blocks.insert(Start);
    Blocks.insert_range(predecessors(End));
    for (size_t Next = 1; Next < Blocks.size(); ++Next)
      Blocks.insert_range(predecessors(Blocks[Next]));
    for (BasicBlock *From : Blocks)
      Out.append(edgesFrom(From, [&](BasicBlock *To) {
        return To == End || (!Blocks.contains(To) && !endsKernel(To));
      }));
  }

  BasicBlock *Start, *End;
  SetVector<BasicBlock *> Blocks;
  /// To End, or away from it.
  Edges Out;
};

class Tracker {
public:
  Tracker(Function &F, Function &Getter, Value *AtEntry)
      : F(F), Getter(Getter), Graph(F) {
    Masks[&F.front()] = AtEntry;
  }
  void run();

private:
  Value *lanesOf(BasicBlock *Block);
  Value *derive(BasicBlock *Block);
  BasicBlock *dominatorOf(BasicBlock *Block) const;
  bool losesLanes(const Region &Ways) const;
  Value *vote(const Region &Ways);
  Value *fromLastMeeting(BasicBlock *Block);
  Edge pastRelease(Edge Leaving);

  Function &F;
  Function &Getter;
  Flow Graph;
  BlockSet Meetings, Whole, Divergent;
  DenseMap<BasicBlock *, WeakTrackingVH> Masks;
  /// Calls of Getter that stand for the lanes of their blocks.
  SmallVector<Instruction *> Pending;
};

Value *Tracker::lanesOf(BasicBlock *Block) {
  WeakTrackingVH &Known = Masks[Block];
  if (!Known) {
    IRBuilder<> B(Block, Block->getFirstInsertionPt());
    Known = Pending.emplace_back(B.CreateCall(&Getter, B.getFalse()));
  }
  return Known;
}

/// Lanes leave a loop at different times, so this is before any that they left.
BasicBlock *Tracker::dominatorOf(BasicBlock *Block) const {
  for (const DomTreeNode *Node = Graph.Dominators[Block];;) {
    Node = Node->getIDom();
    const Cycle *Loop = Graph.Cycles.getCycle(Node->getBlock());
    if (!Loop || Loop->contains(Block))
      return Node->getBlock();
  }
}

bool Tracker::losesLanes(const Region &Ways) const {
  return any_of(Ways.Out, [&](Edge Each) { return Each.to() != Ways.End; }) &&
         any_of(Ways.Blocks,
                [&](BasicBlock *Block) { return Divergent.contains(Block); });
}

Value *Tracker::vote(const Region &Ways) {
  BasicBlock *At = Ways.Start;
  if (Ways.Blocks.size() > 1) {
    At = Graph.funnel(Ways.Out);
    Divergent.insert(At);
  }
  Builder B(At->getTerminator());
  Value *Voters = lanesOf(Ways.Start);
  auto *Vote = cast<CallInst>(
      B.call(BranchVote, B.getInt32Ty(), {Voters, goesTo(B, Ways.End)}));
  Function &Callee = *Vote->getCalledFunction();
  Callee.setOnlyAccessesInaccessibleMemory();
  for (Attribute::AttrKind Kind :
       {Attribute::Convergent, Attribute::NoUnwind, Attribute::WillReturn})
    Callee.addFnAttr(Kind);
  return Vote;
}

/// If the edge leads to what may be the release of a lock, the edge after that.
Edge Tracker::pastRelease(Edge Leaving) {
  BasicBlock *Block = Leaving.to();
  if (!Block->getSinglePredecessor() || Meetings.contains(Block) ||
      Whole.contains(Block) || any_of(*Block, definitionCalledBy) ||
      none_of(*Block, mayRelease))
    return Leaving;
  BasicBlock *Rest = Block->splitBasicBlock(Block->getTerminator());
  if (Divergent.erase(Block))
    Divergent.insert(Rest);
  return {Block, 0};
}

/// A lane that waits at a vote may hold a lock which another one wants. So this
/// takes one vote, as late as it can, for all branches since lanes last met.
Value *Tracker::fromLastMeeting(BasicBlock *Block) {
  BasicBlock *Start = Block;
  bool LosesLanes = false;
  do {
    BasicBlock *End = std::exchange(Start, dominatorOf(Start));
    LosesLanes = LosesLanes || losesLanes(Region(Start, End));
  } while (!Start->isEntryBlock() && !Meetings.contains(Start) &&
           !Graph.isHeader(Start));
  if (!LosesLanes)
    return lanesOf(Start);
  Region Ways(Start, Block);
  for (Edge &Each : Ways.Out)
    if (Ways.Blocks.size() > 1 && Each.to() != Block)
      Each = pastRelease(Each);
  return vote(Ways);
}

Value *Tracker::derive(BasicBlock *Block) {
  if (Graph.isHeader(Block)) {
    PHINode *Phi =
        PHINode::Create(Getter.getReturnType(), 2, "", Block->begin());
    for (BasicBlock *From : predecessors(Block))
      Phi->addIncoming(lanesOf(From), From);
    return Phi;
  }
  if (mayWait(F))
    return fromLastMeeting(Block);
  Region Ways(dominatorOf(Block), Block);
  return losesLanes(Ways) ? vote(Ways) : lanesOf(Ways.Start);
}

void Tracker::run() {
  SmallVector<CallInst *> Requests;
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (!Call)
      continue;
    bool IsRequest = Call->getCalledFunction() == &Getter;
    if (IsRequest) {
      Requests.push_back(Call);
      Meetings.insert(Call->getParent());
    }
    if (IsRequest ? cast<ConstantInt>(Call->getArgOperand(0))->isOne()
                  : isWorkGroupBarrier(*Call))
      Whole.insert(Call->getParent());
  }
  Graph.simplifyLoops(Meetings, Whole);
  Divergent = findDivergentBranches(F);

  for (CallInst *Request : Requests) {
    Request->replaceAllUsesWith(lanesOf(Request->getParent()));
    Request->eraseFromParent();
  }
  while (!Pending.empty()) {
    Instruction *Next = Pending.pop_back_val();
    Next->replaceAllUsesWith(derive(Next->getParent()));
    Next->eraseFromParent();
  }
  Graph.restoreDominance();
}

/// Lanes vote before a block. This lets them release their locks first.
void startBlocksAtMeetings(Function &F, Function &Getter) {
  for (BasicBlock &Block : F) {
    auto Request = find_if(make_range(find_if(Block, mayRelease), Block.end()),
                           [&](const Instruction &I) {
                             return is_contained(I.operands(), &Getter);
                           });
    if (Request != Block.end())
      Block.splitBasicBlock(Request);
  }
}

/// An unoptimised function hides in memory which branches are uniform.
void promoteVariables(Function &F) {
  SmallVector<AllocaInst *> Variables;
  for (Instruction &I : F.front())
    if (auto *Variable = dyn_cast<AllocaInst>(&I);
        Variable && isAllocaPromotable(Variable))
      Variables.push_back(Variable);
  DominatorTree Dominators(F);
  PromoteMemToReg(Variables, Dominators);
}

/// So does a call. An unoptimised kernel of OpenCL C is nothing but one.
void inlineSoleCalls(Function &Kernel) {
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(Kernel))
    if (auto *Call = dyn_cast<CallInst>(&I))
      Calls.push_back(Call);
  while (!Calls.empty()) {
    CallBase &Call = *Calls.pop_back_val();
    Function *Callee = Call.getCalledFunction();
    InlineFunctionInfo Inlined;
    if (!Callee || !Callee->hasLocalLinkage() || !Callee->hasOneUse() ||
        !InlineFunction(Call, Inlined).isSuccess())
      continue;
    Callee->eraseFromParent();
    Calls.append(Inlined.InlinedCallSites);
  }
}

} // namespace

void trackLanes(Module &M) {
  Function *Getter = M.getFunction(LanesGetter);
  if (!Getter)
    return;
  for (Function *F : functionsThatReach(*Getter))
    restoreLoopEntries(*F);
  FunctionSet Kernels = functionsThatReach(*Getter);
  Kernels.remove_if([](Function *F) { return !isKernel(*F); });
  for (Function *Kernel : Kernels)
    inlineSoleCalls(*Kernel);
  MapVector<Function *, Value *> AtEntry = passHiddenParameter(
      functionsThatReach(*Getter), Getter->getReturnType(),
      [](Function &F) { return isKernel(F) ? lanesOfKernel(F) : nullptr; });
  for (Function *F : make_first_range(AtEntry))
    for (CallInst *Call :
         isKernel(*F) ? SmallVector<CallInst *>() : callsOf(*F)) {
      IRBuilder<> B(Call);
      Call->setArgOperand(Call->arg_size() - 1,
                          B.CreateCall(Getter, B.getFalse()));
    }
  for (auto [F, Entering] : AtEntry) {
    EliminateUnreachableBlocks(*F);
    promoteVariables(*F);
    if (mayWait(*F))
      startBlocksAtMeetings(*F, *Getter);
    Tracker(*F, *Getter, Entering).run();
  }
  Getter->eraseFromParent();
}

void lowerBranchVotes(Module &M) {
  Function *Vote = M.getFunction(BranchVote);
  if (!Vote)
    return;
  // Without its effect, a vote that nothing needs any more can go.
  Vote->setDoesNotAccessMemory();
  SmallVector<WeakTrackingVH> Votes(Vote->users());
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Votes);
  for (User *U : make_early_inc_range(Vote->users())) {
    auto *Call = cast<CallInst>(U);
    Value *Voters = Call->getArgOperand(0), *Choice = Call->getArgOperand(1);
    Builder B(Call);
    Call->replaceAllUsesWith(isa<Constant>(Choice)
                                 ? Voters
                                 : Lanes(B, WarpSize, Voters).ballot(Choice));
    Call->eraseFromParent();
  }
  Vote->eraseFromParent();
}

} // namespace spirv_bridge::ptx
