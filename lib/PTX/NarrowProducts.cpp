// Keeps arithmetic on 8 and 16 bits in 32 where it has products. The GPU has no
// narrower multiplier, and NVIDIA's assembler extends both factors of each
// product again, although their high bits cannot reach the result.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Optimizations.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

/// Whether the low bits of the result follow from those of the operands.
bool ignoresHighBits(const Value *V) {
  const auto *I = dyn_cast<Instruction>(V);
  if (!I)
    return false;
  if (I->getOpcode() == Instruction::Shl)
    return isa<Constant>(I->getOperand(1));
  return isa<PHINode>(I) || I->isBitwiseLogicOp() ||
         is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul},
                      I->getOpcode());
}

/// The narrow products, and all such instructions that are linked to them.
SetVector<Value *> findNarrowArithmetic(Function &F) {
  SetVector<Value *> Found;
  for (Instruction &I : instructions(F))
    if (I.getOpcode() == Instruction::Mul &&
        is_contained({8U, 16U}, I.getType()->getScalarSizeInBits()))
      Found.insert(&I);
  for (size_t Next = 0; Next < Found.size(); ++Next) {
    auto *I = cast<Instruction>(Found[Next]);
    SmallVector<Value *> Linked(I->operands());
    append_range(Linked, I->users());
    Found.insert_range(make_filter_range(Linked, ignoresHighBits));
  }
  return Found;
}

} // namespace

PreservedAnalyses WidenProducts::run(Function &F, FunctionAnalysisManager &) {
  SetVector<Value *> Narrow = findNarrowArithmetic(F);
  if (Narrow.empty())
    return PreservedAnalyses::all();
  DenseMap<Value *, Instruction *> Wide;
  for (Value *V : Narrow) {
    auto *I = cast<Instruction>(V);
    Instruction *Copy = Wide[I] = I->clone();
    Copy->mutateType(I->getType()->getWithNewBitWidth(32));
    Copy->dropPoisonGeneratingAnnotations();
    Copy->insertBefore(I->getIterator());
  }
  for (Value *V : Narrow) {
    Instruction *Copy = Wide[V];
    auto *Phi = dyn_cast<PHINode>(Copy);
    for (Use &Operand : Copy->operands()) {
      if (Instruction *Known = Wide.lookup(Operand)) {
        Operand = Known;
        continue;
      }
      BasicBlock *From = Phi ? Phi->getIncomingBlock(Operand) : nullptr;
      Value *Given = Phi ? Phi->getIncomingValueForBlock(From) : Operand.get();
      // A block that leads to the phi twice must bring one value.
      Operand = IRBuilder<>(Phi ? From->getTerminator() : Copy)
                    .CreateZExt(Given, Copy->getType());
    }
  }
  for (Value *V : Narrow) {
    auto *I = cast<Instruction>(V);
    IRBuilder<> B(&**Wide[I]->getInsertionPointAfterDef());
    I->replaceAllUsesWith(B.CreateTrunc(Wide[I], I->getType()));
    I->eraseFromParent();
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

} // namespace spirv_bridge::ptx
