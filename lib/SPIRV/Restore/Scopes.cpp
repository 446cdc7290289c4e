// Execution scopes that are only known at run time. OpenCL C has the scope in a
// function's name, so such a call becomes a choice among calls.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Restore/Families.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::Op;
using spv::Scope;

/// The scopes that the OpenCL environment admits for the instruction.
SmallVector<Scope, 3> executionScopes(const Restoration &R) {
  if (R.Opcode == Op::GroupNonUniformQuadBroadcast ||
      R.Opcode == Op::GroupNonUniformQuadSwap)
    return {Scope::Subgroup};
  if (R.Opcode == Op::UntypedGroupAsyncCopyKHR)
    return {Scope::Workgroup};
  for (const OperationRow &Row : operationRows()) {
    if (Row.Uniform.contains(R.Opcode))
      return {Scope::Workgroup, Scope::Subgroup};
    if (Row.NonUniform.contains(R.Opcode))
      return {Scope::Subgroup};
  }
  SmallSetVector<Scope, 3> Scopes;
  for (const BuiltinRow *Row : R.Rows)
    if (Row->Scope)
      Scopes.insert(*Row->Scope);
  if (R.Opcode == Op::ControlBarrier) {
    Scopes.insert(Scope::Invocation);
    if (R.HasDeviceBarriers)
      Scopes.insert(Scope::Device);
  }
  return Scopes.takeVector();
}

/// A wider scope than the device offers ends the work-item. To wait for fewer
/// work-items than were asked for would give a wrong result.
void trapOnWiderScopes(SwitchInst &Switch, ArrayRef<Scope> Offered) {
  IRBuilder<> B(&Switch);
  BasicBlock *Trap =
      BasicBlock::Create(B.getContext(), "scope.none", Switch.getFunction(),
                         Switch.getDefaultDest());
  for (Scope Wider : {Scope::Device, Scope::CrossDevice})
    if (!is_contained(Offered, Wider))
      Switch.addCase(B.getInt32(spv::Word(Wider)), Trap);
  B.SetInsertPoint(Trap);
  B.CreateIntrinsic(B.getVoidTy(), Intrinsic::trap, {});
  B.CreateUnreachable();
}

/// The first of Scopes is the default.
void branchOnScope(CallInst &Call, ArrayRef<Scope> Scopes) {
  Value *Given = Call.getArgOperand(0);
  auto Number = [&](Scope Each) {
    return ConstantInt::get(cast<IntegerType>(Given->getType()),
                            spv::Word(Each));
  };
  if (Scopes.size() == 1)
    return Call.setArgOperand(0, Number(Scopes[0]));

  BasicBlock *Head = Call.getParent();
  BasicBlock *Tail = Head->splitBasicBlock(&Call, "scope.end");
  Head->getTerminator()->eraseFromParent();
  IRBuilder<> B(&Call);
  PHINode *Result = Call.getType()->isVoidTy()
                        ? nullptr
                        : B.CreatePHI(Call.getType(), Scopes.size());
  SwitchInst *Switch = nullptr;
  for (Scope Each : Scopes) {
    BasicBlock *Case = BasicBlock::Create(
        B.getContext(), "scope." + spv::nameOf(Each), Head->getParent(), Tail);
    B.SetInsertPoint(Head);
    if (Switch)
      Switch->addCase(Number(Each), Case);
    else
      Switch = B.CreateSwitch(Given, Case);
    B.SetInsertPoint(Case);
    Instruction *Copy = B.Insert(Call.clone());
    Copy->setOperand(0, Number(Each));
    B.CreateBr(Tail);
    if (Result)
      Result->addIncoming(Copy, Case);
  }
  trapOnWiderScopes(*Switch, Scopes);
  if (Result) {
    Result->takeName(&Call);
    Call.replaceAllUsesWith(Result);
  }
  Call.eraseFromParent();
}

} // namespace

void specializeScopes(Restoration &R) {
  SmallVector<Scope, 3> Scopes = executionScopes(R);
  if (Scopes.empty() || R.Callee.arg_empty() ||
      !R.Callee.getArg(0)->getType()->isIntegerTy(32))
    return;
  // The newest use comes first, so each split moves few instructions.
  SmallVector<CallInst *> Calls;
  for (User *U : R.Callee.users())
    if (auto *Call = dyn_cast<CallInst>(U);
        Call && Call->getCalledFunction() == &R.Callee &&
        !isa<ConstantInt>(Call->getArgOperand(0)) &&
        (Calls.empty() || Calls.back() != Call))
      Calls.push_back(Call);
  for (CallInst *Call : Calls)
    branchOnScope(*Call, Scopes);
}

} // namespace spirv_bridge
