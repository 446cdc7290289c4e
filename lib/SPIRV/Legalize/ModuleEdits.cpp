// What the passes over the module need to change functions and variables.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/ModuleEdits.h"
#include "Support/LLVMVersions.h"

#include "llvm/IR/AttributeMask.h"

using namespace llvm;

namespace spirv_bridge {

bool isBuiltinOrIntrinsic(const Function &F) {
  return F.isDeclaration() &&
         (F.isIntrinsic() || F.getName().contains("__spirv_") ||
          F.getName().contains("__builtin_spirv_"));
}

bool isCompilerData(const GlobalVariable &GV) {
  return GV.getName().starts_with("llvm.") ||
         GV.getSection() == "llvm.metadata";
}

bool isListedOnly(const User *U) {
  if (const auto *GV = dyn_cast<GlobalVariable>(U))
    return isCompilerData(*GV);
  return isa<Constant>(U) && all_of(U->users(), isListedOnly);
}

bool isOnlyUsedBy(ArrayRef<CallInst *> Calls, const Function &F) {
  return size_t(count_if(F.users(), std::not_fn(isListedOnly))) == Calls.size();
}

bool staysInRegisters(const GlobalVariable &GV, const WriteOptions &Opts) {
  return GV.hasAttribute("VCGlobalVariable") &&
         Opts.allows(spv::Extension::SPV_INTEL_vector_compute);
}

void withdrawExport(const GlobalValue &GV, const Twine &Reason, Rebuilder &R) {
  if (none_of(R.M, isKernel))
    fail(GV, "it cannot be exported: " + Reason);
  R.Opts.warn(locate(GV, "it is not exported: " + Reason));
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

Function &appendParameter(Function &F, Rebuilder &R) {
  SmallVector<Type *> Params(F.getFunctionType()->params());
  Params.push_back(R.getPtrTy());
  Function &New =
      *moveToSignature(F, FunctionType::get(F.getReturnType(), Params, false));
  New.removeFnAttr(Attribute::Memory);
  for (auto [Old, Arg] : zip(F.args(), New.args()))
    Old.replaceAllUsesWith(&Arg);
  F.eraseFromParent();
  return New;
}

static CallInst *callAsDeclared(Function &Callee, ArrayRef<Value *> Args,
                                IRBuilderBase &B) {
  CallInst *Call = B.CreateCall(&Callee, Args);
  Call->setCallingConv(Callee.getCallingConv());
  Call->setAttributes(
      Callee.getAttributes().removeFnAttributes(B.getContext()));
  return Call;
}

void redirectCall(CallInst &Call, Function &Callee, Value *Last, Rebuilder &R) {
  Values Args(Call.arg_begin(),
              Call.arg_begin() + (Callee.arg_size() - (Last != nullptr)));
  if (Last)
    Args.push_back(Last);
  R.SetInsertPoint(&Call);
  CallInst *New = callAsDeclared(Callee, Args, R);
  New->copyMetadata(Call);
  R.replace(Call, New);
}

CallInst &returnCallOf(Function &Callee, ArrayRef<Value *> Args,
                       IRBuilderBase &B) {
  CallInst *Call = callAsDeclared(Callee, Args, B);
  if (Call->getType()->isVoidTy())
    B.CreateRetVoid();
  else
    B.CreateRet(Call);
  return *Call;
}

} // namespace spirv_bridge
