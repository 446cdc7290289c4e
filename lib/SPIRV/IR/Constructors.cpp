// The lists of constructors and destructors, and running functions only once.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "IR/Constructors.h"
#include "IR/Signatures.h"
#include "Support/AddressSpaces.h"
#include "Support/Failure.h"

#include "llvm/IR/Module.h"

#include <map>

using namespace llvm;

namespace spirv_bridge {

ListedFunctions readList(Module &M, StringRef List) {
  std::multimap<uint32_t, ListedFunction> Entries;
  GlobalVariable *Variable = M.getNamedGlobal(List);
  if (!Variable || !Variable->hasInitializer())
    return {};
  for (Value *Operand : Variable->getInitializer()->operands()) {
    auto *Entry = cast<Constant>(Operand);
    Constant *Callee = Entry->getAggregateElement(1);
    if (Callee && Callee->isNullValue())
      continue;
    auto *Priority =
        dyn_cast_or_null<ConstantInt>(Entry->getAggregateElement(0U));
    auto *F =
        Callee ? dyn_cast<Function>(Callee->stripPointerCasts()) : nullptr;
    if (!Priority || !F)
      fail(*Variable, "each entry must be a priority and a function");
    uint32_t Number = Priority->getLimitedValue(UINT32_MAX);
    Entries.insert({Number, {Number, F}});
  }
  return ListedFunctions(make_second_range(Entries));
}

void eraseList(Module &M, StringRef List) {
  GlobalVariable *Variable = M.getNamedGlobal(List);
  if (!Variable)
    return;
  if (!Variable->use_empty())
    fail(*Variable, "a program cannot read this list");
  Variable->eraseFromParent();
}

Function &defineProcedure(const Twine &Name, Module &M, IRBuilderBase &B) {
  Function &F = *Function::Create(FunctionType::get(B.getVoidTy(), false),
                                  Function::InternalLinkage, Name, M);
  F.setCallingConv(CallingConv::SPIR_FUNC);
  B.SetInsertPoint(ReturnInst::Create(
      B.getContext(), BasicBlock::Create(B.getContext(), "", &F)));
  return F;
}

void callListed(Function &F, IRBuilderBase &B) {
  SmallVector<Value *> Args;
  for (Argument &Param : F.args())
    Args.push_back(Constant::getNullValue(Param.getType()));
  callAsDeclared(F, Args, B);
}

Function &defineOnce(ArrayRef<Function *> Callees) {
  enum : uint8_t { NotBegun, Running, Done };
  Module &M = *Callees[0]->getParent();
  IRBuilder<> B(M.getContext());
  auto *State = new GlobalVariable(
      M, B.getInt32Ty(), /*isConstant=*/false, GlobalValue::InternalLinkage,
      B.getInt32(NotBegun), "spirv_bridge.constructed", nullptr,
      GlobalValue::NotThreadLocal, addrspace::Global);
  State->setAlignment(Align(4));
  SyncScope::ID Device = B.getContext().getOrInsertSyncScopeID("device");

  Function &Once = defineProcedure("spirv_bridge.construct", M, B);
  BasicBlock *End = B.GetInsertBlock();
  auto NewBlock = [&] {
    return BasicBlock::Create(B.getContext(), "", &Once, End);
  };
  BasicBlock *Entry = NewBlock(), *Look = NewBlock(), *Claim = NewBlock(),
             *Work = NewBlock(), *Again = NewBlock();
  B.SetInsertPoint(Entry);
  B.CreateBr(Look);

  // The work lies inside the loop, so that work-items which run in lockstep
  // with the winner do not wait for it while it waits for them.
  B.SetInsertPoint(Look);
  LoadInst *Seen = B.CreateLoad(B.getInt32Ty(), State);
  Seen->setAtomic(AtomicOrdering::Acquire, Device);
  B.CreateCondBr(B.CreateICmpEQ(Seen, B.getInt32(NotBegun)), Claim, Again);

  B.SetInsertPoint(Claim);
  Value *Exchange = B.CreateAtomicCmpXchg(
      State, B.getInt32(NotBegun), B.getInt32(Running), Align(4),
      AtomicOrdering::Monotonic, AtomicOrdering::Monotonic, Device);
  B.CreateCondBr(B.CreateExtractValue(Exchange, 1), Work, Again);

  B.SetInsertPoint(Work);
  for (Function *F : Callees)
    callListed(*F, B);
  B.CreateStore(B.getInt32(Done), State)
      ->setAtomic(AtomicOrdering::Release, Device);
  B.CreateBr(Again);

  B.SetInsertPoint(Again);
  B.CreateCondBr(B.CreateICmpNE(Seen, B.getInt32(Done)), Look, End);
  return Once;
}

void callOnEntry(Function &F, Function &Procedure) {
  F.removeFnAttr(Attribute::Memory);
  IRBuilder<> B(F.getContext());
  B.SetInsertPointPastAllocas(&F);
  B.SetCurrentDebugLocation({});
  callAsDeclared(Procedure, {}, B);
}

} // namespace spirv_bridge
