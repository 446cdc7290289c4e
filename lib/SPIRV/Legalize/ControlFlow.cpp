// Removes unreachable blocks and irreducible loops, and lowers indirect
// branches, switches on unusual integers and selects of composites.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Passes.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/FixIrreducible.h"

using namespace llvm;

namespace spirv_bridge {

/// A block's address becomes its number plus one, and indirectbr a switch.
static void lowerBlockAddresses(Function &F, Rebuilder &R) {
  Type *Integer = R.DL.getIntPtrType(F.getType());
  auto Number = [&](unsigned Block) {
    return cast<ConstantInt>(R.constant(Integer, Block + 1));
  };
  unsigned Unused = F.getMaxBlockNumber();
  for (BasicBlock &BB : F) {
    if (BlockAddress *Address = BlockAddress::lookup(&BB)) {
      Address->replaceAllUsesWith(ConstantExpr::getIntToPtr(
          Number(BB.getNumber()), Address->getType()));
      Address->destroyConstant();
    }
    auto *Branch = dyn_cast<IndirectBrInst>(BB.getTerminator());
    if (!Branch)
      continue;
    R.SetInsertPoint(Branch);
    if (Branch->getNumSuccessors() == 0) {
      R.replace(*Branch, R.CreateUnreachable());
      continue;
    }
    // Phis have an entry for each edge, so repeated edges stay.
    SwitchInst *Switch =
        R.CreateSwitch(R.CreatePtrToInt(Branch->getAddress(), Integer),
                       Branch->getSuccessor(0));
    SmallPtrSet<BasicBlock *, 8> Seen;
    for (BasicBlock *Target : drop_begin(Branch->successors()))
      Switch->addCase(
          Number(Seen.insert(Target).second ? Target->getNumber() : Unused++),
          Target);
    Branch->eraseFromParent();
  }
}

/// SPIR-V allows a loop with several entries, but PoCL crashes on some.
void makeReducible(Function &F) {
  F.renumberBlocks();
  auto LeadsBack = [](BasicBlock &BB) {
    return any_of(successors(&BB), [&](BasicBlock *Next) {
      return Next->getNumber() < BB.getNumber();
    });
  };
  if (none_of(F, LeadsBack))
    return;
  CycleInfo Cycles;
  Cycles.compute(F);
  SmallVector<BasicBlock *> Entries;
  for (Cycle *Outermost : Cycles.toplevel_cycles())
    for (Cycle *Each : depth_first(Outermost))
      if (!Each->isReducible())
        append_range(Entries, Each->entries());
  if (Entries.empty())
    return;

  // LLVM's pass redirects branches, but no switches.
  for (BasicBlock *Entry : Entries)
    for (BasicBlock *From :
         SmallSetVector<BasicBlock *, 8>(from_range, predecessors(Entry)))
      if (!isa<BranchInst>(From->getTerminator()) &&
          !SplitBlockPredecessors(Entry, From, ""))
        return;
  FunctionAnalysisManager Analyses;
  Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  Analyses.registerPass([] { return DominatorTreeAnalysis(); });
  Analyses.registerPass([] { return CycleAnalysis(); });
  Analyses.registerPass([] { return LoopAnalysis(); });
  FixIrreduciblePass().run(F, Analyses);
}

void normalizeBlocks(Function &F, Rebuilder &R) {
  if (any_of(F, [](BasicBlock &BB) {
        return BB.hasAddressTaken() || isa<IndirectBrInst>(BB.back());
      }))
    lowerBlockAddresses(F, R);

  BitVector Reached(F.getMaxBlockNumber());
  SmallVector<BasicBlock *, 32> Stack = {&F.getEntryBlock()};
  Reached.set(Stack[0]->getNumber());
  while (!Stack.empty())
    for (BasicBlock *Next : successors(Stack.pop_back_val()))
      if (!Reached.test(Next->getNumber())) {
        Reached.set(Next->getNumber());
        Stack.push_back(Next);
      }
  for (BasicBlock &BB : F)
    if (!Reached.test(BB.getNumber()))
      Stack.push_back(&BB);
  if (!Stack.empty())
    DeleteDeadBlocks(Stack, nullptr, /*KeepOneInputPHIs=*/true);
}

Value *lowerSwitch(Instruction &I, Rebuilder &R) {
  auto &Switch = cast<SwitchInst>(I);
  Value *Old = Switch.getCondition(), *Selector;
  unsigned Bits = Old->getType()->getIntegerBitWidth();
  if (Bits < 64) {
    Type *Ty = R.getIntNTy(Bits < 32 ? 32 : 64);
    Selector = R.CreateZExt(Old, Ty);
    for (auto Case : Switch.cases())
      Case.setValue(cast<ConstantInt>(R.CreateZExt(Case.getCaseValue(), Ty)));
  } else {
    // Switch on the number of the case that matches.
    Selector = R.getInt32(Switch.getNumCases());
    for (auto Case : Switch.cases()) {
      ConstantInt *Number = R.getInt32(Case.getCaseIndex());
      Selector =
          R.choose(R.CreateICmpEQ(Old, Case.getCaseValue()), Number, Selector);
      Case.setValue(Number);
    }
  }
  Switch.setCondition(Selector);
  R.revisit(I);
  return &I;
}

// Before SPIR-V 1.4 a condition selects one scalar.
Value *lowerSelect(Instruction &I, Rebuilder &R) {
  Value *Condition = I.getOperand(0), *A = I.getOperand(1),
        *B = I.getOperand(2);
  Type *Ty = I.getType();
  if (Ty->isVectorTy()) {
    I.setOperand(0, R.CreateVectorSplat(lanesOf(Ty), Condition));
    return &I;
  }
  R.checkParts(Ty, countMembers(Ty));
  Value *Result = PoisonValue::get(Ty);
  for (unsigned Index = 0; Index < countMembers(Ty); ++Index) {
    Value *First = R.CreateExtractValue(A, Index);
    Value *Second = R.CreateExtractValue(B, Index);
    Result =
        R.CreateInsertValue(Result, R.choose(Condition, First, Second), Index);
  }
  return Result;
}

} // namespace spirv_bridge
