// Changes the parameters of functions, and the calls to match.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "IR/Signatures.h"
#include "Support/LLVMVersions.h"

#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge {

static bool isDirectCall(const Use &U) {
  const auto *Call = dyn_cast<CallInst>(U.getUser());
  return Call && Call->isCallee(&U) && Call->getCalledFunction();
}

SmallVector<CallInst *> callsOf(Function &F) {
  SmallVector<CallInst *> Calls;
  for (Use &U : F.uses())
    if (isDirectCall(U))
      Calls.push_back(cast<CallInst>(U.getUser()));
  return Calls;
}

void addCallers(FunctionSet &Functions) {
  for (size_t Next = 0; Next < Functions.size(); ++Next)
    for (CallInst *Call : callsOf(*Functions[Next]))
      Functions.insert(Call->getFunction());
}

Function *moveToSignature(Function &F, FunctionType *Ty) {
  Function *New = Function::Create(Ty, F.getLinkage(), F.getAddressSpace());
  F.getParent()->getFunctionList().insert(F.getIterator(), New);
  New->takeName(&F);
  New->copyAttributesFrom(&F);
  New->setComdat(F.getComdat());
  New->copyMetadata(&F, 0);
  New->splice(New->begin(), &F);
  New->removeRetAttrs(
      unfitAttributes(Ty->getReturnType(), F.getAttributes().getRetAttrs()));
  for (auto [Old, Arg] : zip(F.args(), New->args())) {
    Arg.takeName(&Old);
    AttributeMask Stale = unfitAttributes(
        Arg.getType(), F.getAttributes().getParamAttrs(Old.getArgNo()));
    Arg.removeAttrs(Stale.addAttribute(Attribute::Returned));
  }
  F.replaceAllUsesWith(New);
  return New;
}

Function &appendParameter(Function &F, Type *Ty) {
  SmallVector<Type *> Params(F.getFunctionType()->params());
  Params.push_back(Ty);
  Function &New =
      *moveToSignature(F, FunctionType::get(F.getReturnType(), Params, false));
  New.removeFnAttr(Attribute::Memory);
  for (auto [Old, Arg] : zip(F.args(), New.args()))
    Old.replaceAllUsesWith(&Arg);
  F.eraseFromParent();
  return New;
}

CallInst &callAsDeclared(Function &Callee, ArrayRef<Value *> Args,
                         IRBuilderBase &B) {
  CallInst &Call = *B.CreateCall(&Callee, Args);
  Call.setCallingConv(Callee.getCallingConv());
  Call.setAttributes(Callee.getAttributes().removeFnAttributes(B.getContext()));
  return Call;
}

void redirectCall(CallInst &Call, Function &Callee, Value *Last) {
  SmallVector<Value *> Args(Call.arg_begin(),
                            Call.arg_begin() +
                                (Callee.arg_size() - (Last != nullptr)));
  if (Last)
    Args.push_back(Last);
  IRBuilder<> B(&Call);
  CallInst &New = callAsDeclared(Callee, Args, B);
  New.copyMetadata(Call);
  New.takeName(&Call);
  Call.replaceAllUsesWith(&New);
  Call.eraseFromParent();
}

CallInst &returnCallOf(Function &Callee, ArrayRef<Value *> Args,
                       IRBuilderBase &B) {
  CallInst &Call = callAsDeclared(Callee, Args, B);
  if (Call.getType()->isVoidTy())
    B.CreateRetVoid();
  else
    B.CreateRet(&Call);
  return Call;
}

Function &separateBody(Function &F) {
  Function &Body =
      *Function::Create(F.getFunctionType(), Function::InternalLinkage,
                        F.getAddressSpace(), F.getName() + BodySuffix);
  F.getParent()->getFunctionList().insert(F.getIterator(), &Body);
  Body.setAttributes(F.getAttributes());
  Body.setCallingConv(CallingConv::SPIR_FUNC);
  Body.setSubprogram(F.getSubprogram());
  F.setSubprogram(nullptr);
  Body.splice(Body.begin(), &F);
  SmallVector<Value *> Args;
  for (auto [Outer, Inner] : zip(F.args(), Body.args())) {
    Inner.setName(Outer.getName());
    Outer.replaceAllUsesWith(&Inner);
    Args.push_back(&Outer);
  }
  for (CallInst *Call : callsOf(F)) {
    Call->setCalledFunction(&Body);
    Call->setCallingConv(Body.getCallingConv());
  }
  IRBuilder<> B(BasicBlock::Create(F.getContext(), "", &F));
  returnCallOf(Body, Args, B);
  return Body;
}

MapVector<Function *, Value *>
passHiddenParameter(const FunctionSet &Functions, Type *Ty,
                    function_ref<Value *(Function &)> Source) {
  MapVector<Function *, Value *> Hidden;
  SmallVector<CallInst *> Calls;
  for (Function *F : Functions) {
    if (Value *Own = Source(*F)) {
      Hidden[F] = Own;
      continue;
    }
    append_range(Calls, callsOf(*F));
    Function &New = appendParameter(*F, Ty);
    Hidden[&New] = New.getArg(New.arg_size() - 1);
  }
  for (CallInst *Call : Calls) {
    assert(Hidden.contains(Call->getFunction()) && "a caller is missing");
    redirectCall(*Call, *cast<Function>(Call->getCalledOperand()),
                 Hidden.lookup(Call->getFunction()));
  }
  return Hidden;
}

} // namespace spirv_bridge
