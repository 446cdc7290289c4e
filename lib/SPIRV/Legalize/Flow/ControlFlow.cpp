// Removes unreachable blocks, and lowers indirect branches, switches on unusual
// integers, switches and phis that are too long, and selects of composites.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Passes.h"
#include "Support/LLVMVersions.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace spirv_bridge {

/// A block's address becomes its number plus one, and indirectbr a switch.
static void lowerBlockAddresses(Function &F, Rebuilder &R) {
  Type *Integer = R.DL.getIntPtrType(F.getType());
  auto Number = [&](unsigned Block) {
    return cast<ConstantInt>(R.constant(Integer, Block + 1));
  };
  BlockNumbers Numbers(F);
  unsigned Unused = Numbers.size();
  for (BasicBlock &BB : F) {
    if (BlockAddress *Address = BlockAddress::lookup(&BB)) {
      Address->replaceAllUsesWith(
          ConstantExpr::getIntToPtr(Number(Numbers[&BB]), Address->getType()));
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
          Number(Seen.insert(Target).second ? Numbers[Target] : Unused++),
          Target);
    Branch->eraseFromParent();
  }
}

void normalizeBlocks(Function &F, Rebuilder &R) {
  if (any_of(F, [](BasicBlock &BB) {
        return BB.hasAddressTaken() || isa<IndirectBrInst>(BB.back());
      }))
    lowerBlockAddresses(F, R);

  BlockNumbers Numbers(F);
  BitVector Reached(Numbers.size());
  SmallVector<BasicBlock *, 32> Stack = {&F.getEntryBlock()};
  Reached.set(Numbers[Stack[0]]);
  while (!Stack.empty())
    for (BasicBlock *Next : successors(Stack.pop_back_val()))
      if (!Reached.test(Numbers[Next])) {
        Reached.set(Numbers[Next]);
        Stack.push_back(Next);
      }
  for (BasicBlock &BB : F)
    if (!Reached.test(Numbers[&BB]))
      Stack.push_back(&BB);
  if (!Stack.empty())
    DeleteDeadBlocks(Stack, nullptr, /*KeepOneInputPHIs=*/true);
}

/// Each switch of the chain has the next as its default.
static void chainSwitches(SwitchInst &Old, Rebuilder &R) {
  BasicBlock *Head = Old.getParent();
  DenseMap<PHINode *, Value *> Incoming;
  for (BasicBlock *Target :
       SmallSetVector<BasicBlock *, 8>(succ_begin(Head), succ_end(Head)))
    for (PHINode &Phi : Target->phis()) {
      Incoming[&Phi] = Phi.getIncomingValueForBlock(Head);
      Phi.removeIncomingValueIf(
          [&](unsigned Index) { return Phi.getIncomingBlock(Index) == Head; },
          /*DeletePHIIfEmpty=*/false);
    }

  for (auto Case = Old.case_begin(); Case != Old.case_end();) {
    BasicBlock *Here = R.GetInsertBlock();
    SwitchInst *Link = R.CreateSwitch(Old.getCondition(), Old.getDefaultDest());
    for (; Case != Old.case_end() &&
           Link->getNumCases() < spv::limit::SwitchCases;
         ++Case)
      Link->addCase(Case->getCaseValue(), Case->getCaseSuccessor());
    if (Case != Old.case_end()) {
      Link->setDefaultDest(BasicBlock::Create(
          R.getContext(), "", Here->getParent(), Here->getNextNode()));
      R.SetInsertPoint(Link->getDefaultDest());
    }
    for (BasicBlock *Target : successors(Link))
      for (PHINode &Phi : Target->phis())
        Phi.addIncoming(Incoming[&Phi], Here);
  }
}

Value *lowerSwitch(Instruction &I, Rebuilder &R) {
  auto &Switch = cast<SwitchInst>(I);
  Value *Old = Switch.getCondition(), *Selector;
  unsigned Bits = Old->getType()->getIntegerBitWidth();
  if (isStandardWidth(Bits)) {
    chainSwitches(Switch, R);
    return R.nothing();
  }
  if (Bits < 64) {
    Type *Ty = R.getIntNTy(Bits < 32 ? 32 : 64);
    Selector = R.CreateZExt(Old, Ty);
    for (auto Case : Switch.cases())
      Case.setValue(cast<ConstantInt>(R.CreateZExt(Case.getCaseValue(), Ty)));
  } else {
    // Switch on the number of the case that matches.
    Selector = R.getInt32(Switch.getNumCases());
    for (auto Case : Switch.cases()) {
      R.earnCredit();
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

// SPIR-V has one entry for each predecessor, however many edges it has.
bool hasTooManySources(const PHINode &Phi) {
  return Phi.getNumIncomingValues() > MaxSources &&
         DenseSet<BasicBlock *>(Phi.block_begin(), Phi.block_end()).size() >
             MaxSources;
}

Value *lowerPhi(Instruction &I, Rebuilder &R) {
  BasicBlock *Join = I.getParent();
  SmallSetVector<BasicBlock *, 8> Sources(pred_begin(Join), pred_end(Join));
  for (ArrayRef<BasicBlock *> Left = Sources.getArrayRef(); !Left.empty();
       Left = Left.drop_front(std::min(MaxSources, Left.size())))
    for (Instruction &New :
         *SplitBlockPredecessors(Join, Left.take_front(MaxSources), ""))
      R.revisit(New);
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
    R.spend(isa<Constant>(Result) ? countMembers(Ty) : 1);
    Value *First = R.CreateExtractValue(A, Index);
    Value *Second = R.CreateExtractValue(B, Index);
    Result =
        R.CreateInsertValue(Result, R.choose(Condition, First, Second), Index);
  }
  return Result;
}

} // namespace spirv_bridge
