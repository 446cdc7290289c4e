// Branches, returns and phis.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reader/ModuleReader.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;

namespace spirv_bridge {

Value *ModuleReader::readSwitch(spv::Instruction Inst) {
  Value *Selector = integerOperand(Inst[1]);
  unsigned Width = Selector->getType()->getIntegerBitWidth();
  unsigned LiteralWords = divideCeil(Width, 32), Step = LiteralWords + 1;
  SwitchInst *Switch =
      B.CreateSwitch(Selector, block(Inst[2]), Inst.from(3).size() / Step);
  for (unsigned Index = 3; Index < Inst.size(); Index += Step) {
    BasicBlock *Target = block(Inst[Index + LiteralWords]);
    APInt Literal = literal(Inst.from(Index), Width);
    Switch->addCase(ConstantInt::get(Context, Literal), Target);
  }
  return Switch;
}

Value *ModuleReader::readControlFlow(spv::Instruction Inst) {
  Type *ReturnType = Body.Info->F->getReturnType();
  switch (Inst.opcode()) {
  case Op::Phi: {
    PHINode *Phi = B.CreatePHI(valueType(Inst[1]), Inst.from(3).size() / 2);
    Body.Phis.emplace_back(Inst, Phi);
    return Phi;
  }
  case Op::Branch:
    return B.CreateBr(block(Inst[1]));
  case Op::BranchConditional: {
    Value *Condition = operand(Inst[1], B.getInt1Ty());
    BasicBlock *IfTrue = block(Inst[2]), *IfFalse = block(Inst[3]);
    MDNode *Weights = nullptr;
    if (Inst.size() > 4)
      Weights = MDBuilder(Context).createBranchWeights(Inst[4], Inst[5]);
    return B.CreateCondBr(Condition, IfTrue, IfFalse, Weights);
  }
  case Op::Switch:
    return readSwitch(Inst);
  case Op::Return:
    if (!ReturnType->isVoidTy())
      fail("the function must return a value");
    return B.CreateRetVoid();
  case Op::ReturnValue:
    return B.CreateRet(operand(Inst[1], ReturnType));
  case Op::AbortKHR:
    return readAbort(Inst);
  case Op::Unreachable:
    return B.CreateUnreachable();
  default:
    return nullptr;
  }
}

/// SPIR-V has one entry for each predecessor and IR one for each edge.
void ModuleReader::completePhis() {
  struct Predecessor {
    unsigned Edges = 0;
    const PHINode *LastUser = nullptr;
  };
  BasicBlock *Block = nullptr;
  SmallDenseMap<BasicBlock *, Predecessor> Predecessors;
  for (auto [Inst, Phi] : Body.Phis) {
    blame(Inst);
    if (Block != Phi->getParent()) {
      Block = Phi->getParent();
      Predecessors = decltype(Predecessors)();
      for (BasicBlock *From : predecessors(Block))
        ++Predecessors[From].Edges;
    }
    unsigned Covered = 0;
    for (unsigned Index = 3; Index < Inst.size(); Index += 2) {
      BasicBlock *From = block(Inst[Index + 1]);
      auto Found = Predecessors.find(From);
      if (Found == Predecessors.end() ||
          std::exchange(Found->second.LastUser, Phi) == Phi)
        continue;
      ++Covered;
      // A deferred constant is computed where it comes from.
      B.SetInsertPoint(From->getTerminator());
      Value *Incoming = operand(Inst[Index], Phi->getType());
      spend(Found->second.Edges - 1);
      for (unsigned Edge = 0; Edge < Found->second.Edges; ++Edge)
        Phi->addIncoming(Incoming, From);
    }
    if (Covered != Predecessors.size())
      fail("the phi lacks a value for one of its block's predecessors");
  }
}

} // namespace spirv_bridge
