// The walk that replaces each value of an illegal type by a list of parts.
// Definitions are visited before their uses; phis are filled in at the end.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Values/Splitter.h"
#include "Support/LLVMVersions.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace spirv_bridge {

ArrayRef<Value *> Splitter::partsOf(Value *V) {
  if (auto Found = Known.find(V); Found != Known.end())
    return Found->second;
  if (!isa<Constant>(V) || isa<ConstantExpr>(V))
    fail("cannot lower a value of type " + toString(*V->getType()));
  Parts New = splitConstant(cast<Constant>(V));
  R.spend(New.size());
  return Known[V] = std::move(New);
}

Parts Splitter::takeParts(Value *V) {
  if (isa<InsertElementInst, InsertValueInst>(V) && V->hasOneUse())
    return std::move(Known[V]);
  R.spend(partsOf(V).size());
  return partsOf(V).vec();
}

void Splitter::refuse(Instruction &I) {
  Type *Ty = I.getType();
  for (Value *Operand : I.operands())
    if (splits(Operand->getType()))
      Ty = Operand->getType();
  auto *Call = dyn_cast<CallInst>(&I);
  StringRef Name = Call && Call->getCalledFunction()
                       ? Call->getCalledFunction()->getName()
                       : I.getOpcodeName();
  std::string What = ("'" + Name + "' with the type " + toString(*Ty)).str();
  Type *Element = Ty->getScalarType();
  if (Kind == Split::Aggregate)
    fail(I, "cannot translate " + What);
  using enum spv::Extension;
  if (Element->isBFloatTy() && !R.Types.isLegal(Element))
    fail(I, needsExtension(What, SPV_KHR_bfloat16));
  fail(I, needsExtension(What, !R.Types.isLegal(Element)
                                   ? SPV_INTEL_arbitrary_precision_integers
                               : Element->isPointerTy()
                                   ? SPV_INTEL_masked_gather_scatter
                                   : SPV_EXT_long_vector));
}

Parts Splitter::split(Instruction &I) {
  Parts New;
  if (auto *Phi = dyn_cast<PHINode>(&I)) {
    ArrayRef<Value *> Shape = partsOf(PoisonValue::get(I.getType()));
    R.spend(Shape.size() * Phi->getNumIncomingValues());
    for (Value *Part : Shape)
      New.push_back(R.CreatePHI(Part->getType(), Phi->getNumIncomingValues()));
  } else if (isa<SelectInst>(I) && !I.getOperand(0)->getType()->isVectorTy()) {
    ArrayRef<Value *> First = partsOf(I.getOperand(1));
    R.spend(First.size());
    for (auto [A, B] : zip(First, partsOf(I.getOperand(2))))
      New.push_back(R.choose(I.getOperand(0), A, B));
  } else {
    New = visit(I);
  }
  return New;
}

void Splitter::moveDebugUses(Instruction &I, const Parts &New) {
  if (!I.isUsedByMetadata() || New.size() != 1 || Kind == Split::Aggregate)
    return;
  for (DbgVariableRecord *Record : debugValuesOf(I))
    Record->replaceVariableLocationOp(&I, New[0]);
}

void Splitter::run(Function &F) {
  std::vector<Instruction *> Affected;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *BB)
      if (splits(I.getType()) || any_of(I.operands(), [&](Value *Operand) {
            return splits(Operand->getType());
          }))
        Affected.push_back(&I);

  for (Instruction *I : Affected) {
    R.SetInsertPoint(I);
    Parts New = split(*I);
    R.spend(1);
    if (!splits(I->getType())) {
      // Erasing it now would make its operands look as if they had one use.
      if (isa<Constant>(New[0]))
        for (User *U : I->users())
          R.revisit(*cast<Instruction>(U));
      else if (isa<Instruction>(New[0]) && !New[0]->hasName())
        New[0]->takeName(I);
      I->replaceAllUsesWith(New[0]);
      continue;
    }
    moveDebugUses(*I, New);
    Known[I] = std::move(New);
  }

  for (Instruction *I : Affected)
    if (auto *Phi = dyn_cast<PHINode>(I)) {
      ArrayRef<Value *> New = partsOf(Phi);
      for (auto [V, BB] : zip(Phi->incoming_values(), Phi->blocks()))
        for (auto [Part, Incoming] : zip(New, partsOf(V)))
          cast<PHINode>(Part)->addIncoming(Incoming, BB);
    }
  for (Instruction *I : Affected) {
    I->replaceAllUsesWith(PoisonValue::get(I->getType()));
    I->eraseFromParent();
  }
}

void legalizeDebugRecords(Function &F, Rebuilder &R) {
  for (Instruction &I : instructions(F))
    for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
      for (unsigned Index = 0; Index < Record.getNumVariableLocationOps();
           ++Index) {
        Value *V = Record.getVariableLocationOp(Index);
        if (!V || R.Types.isLegal(V->getType()))
          continue;
        auto *Number = dyn_cast<ConstantInt>(V);
        if (Number && Number->getBitWidth() < 64)
          V = R.getInt64(Number->getZExtValue());
        else
          V = PoisonValue::get(R.getInt32Ty());
        Record.replaceVariableLocationOp(Index, V);
      }
}

} // namespace spirv_bridge
