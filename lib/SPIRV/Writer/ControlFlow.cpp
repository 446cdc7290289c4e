// Block order, phis and terminators.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Core/Limits.h"
#include "Support/LLVMVersions.h"
#include "Writer/ModuleWriter.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"

using namespace llvm;

namespace spirv_bridge {

/// SPIR-V wants each block after its dominators. That holds if each block
/// follows one of its predecessors, and then the author's order is kept.
void ModuleWriter::orderBlocks(Function &F) {
  BlockNumbers Numbers(F);
  auto FollowsPredecessor = [&](const BasicBlock &BB) {
    return pred_empty(&BB) || any_of(predecessors(&BB), [&](auto *Pred) {
             return Numbers[Pred] < Numbers[&BB];
           });
  };
  if (all_of(F, FollowsPredecessor))
    return;
  BasicBlock *Last = nullptr;
  for (BasicBlock *BB : ReversePostOrderTraversal(&F)) {
    if (Last)
      BB->moveAfter(Last);
    Last = BB;
  }
}

void ModuleWriter::writePhi(const PHINode &Phi) {
  Type *Ty = typeOf(&Phi);
  // LLVM has an entry per edge, SPIR-V one per predecessor.
  SmallPtrSet<const BasicBlock *, 8> Seen;
  Words Operands;
  for (auto [Incoming, From] : zip(Phi.incoming_values(), Phi.blocks()))
    if (Seen.insert(From).second) {
      if (Known.isCallOf(Incoming, Op::SpecConstant))
        writeCall(*cast<CallInst>(Incoming));
      Operands.append({operand(Incoming, Ty), id(From)});
    }
  define(Phi, Op::Phi, Operands);
}

/// The call's one argument is the message.
void ModuleWriter::writeAbort(const CallInst &Call) {
  if (Call.arg_size() != 1 || !succ_empty(Call.getParent()))
    fail("__spirv_AbortKHR takes one message, and does not return");
  const Value *Given = Call.getArgOperand(0);
  Type *InMemory = Call.getParamByValType(0);
  Type *Ty = InMemory ? Pointees.canonical(InMemory) : typeOf(Given);
  Id Message =
      InMemory ? temporary(Op::Load, Ty, pointerTo(Given, Ty)) : operand(Given);
  B.emit(Section::Body, Op::AbortKHR, type(Ty), Message);
  HasAborted = true;
}

void ModuleWriter::writeTerminator(const Instruction &I) {
  if (const auto *Return = dyn_cast<ReturnInst>(&I)) {
    if (!Return->getReturnValue())
      return B.emit(Section::Body, Op::Return);
    Type *Ty = Pointees.signature(*I.getFunction())->getReturnType();
    return B.emit(Section::Body, Op::ReturnValue,
                  operand(Return->getReturnValue(), Ty));
  }
  if (isa<UnreachableInst>(I))
    return B.emit(Section::Body, Op::Unreachable);

  Metadata->beforeBranch(*I.getParent());
  if (const auto *Branch = dyn_cast<BranchInst>(&I)) {
    // From SPIR-V 1.6 the two targets of a conditional branch must differ.
    if (Branch->isUnconditional() ||
        Branch->getSuccessor(0) == Branch->getSuccessor(1))
      return B.emit(Section::Body, Op::Branch, id(Branch->getSuccessor(0)));
    return B.emit(Section::Body, Op::BranchConditional,
                  Words{id(Branch->getCondition()), id(Branch->getSuccessor(0)),
                        id(Branch->getSuccessor(1))});
  }

  const auto &Switch = cast<SwitchInst>(I);
  checkLimit(Switch.getNumCases(), spv::limit::SwitchCases,
             "cases of a switch");
  Words Operands = {id(Switch.getCondition()), id(Switch.getDefaultDest())};
  for (const auto &Case : Switch.cases()) {
    Operands.append(literal(Case.getCaseValue()->getValue()));
    Operands.push_back(id(Case.getCaseSuccessor()));
  }
  B.emit(Section::Body, Op::Switch, Operands);
}

} // namespace spirv_bridge
