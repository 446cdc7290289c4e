// A function with more parameters than SPIR-V allows takes the last of them in
// one structure, if all its callers are known.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/Limits.h"
#include "Legalize/Globals/Symbols.h"
#include "Legalize/ModuleEdits.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// Later rewrites may add parameters of their own.
constexpr unsigned Wanted = spv::limit::Parameters / 2;

bool isCallOf(const Use &U, const Function &F) {
  const auto *Call = dyn_cast<CallInst>(U.getUser());
  return Call && Call->isCallee(&U) && !Call->isMustTailCall() &&
         Call->getFunctionType() == F.getFunctionType();
}

bool canBeMember(const Argument &Param) {
  return !Param.hasPointeeInMemoryValueAttr() && !Param.hasSwiftErrorAttr() &&
         Param.getType()->isSingleValueType() &&
         !Param.getType()->isTargetExtTy();
}

} // namespace

void packParameters(Function &F) {
  if (!F.hasLocalLinkage() || F.isVarArg() ||
      !all_of(F.uses(), [&](const Use &U) { return isCallOf(U, F); }))
    return;
  SmallVector<unsigned> Kept, Packed;
  SmallVector<Type *> Params, Members;
  SmallVector<AttributeSet> ParamAttrs;
  AttributeList Attrs = F.getAttributes();
  for (const Argument &Param : F.args()) {
    bool Packs = Kept.size() >= Wanted && canBeMember(Param);
    (Packs ? Packed : Kept).push_back(Param.getArgNo());
    (Packs ? Members : Params).push_back(Param.getType());
    if (!Packs)
      ParamAttrs.push_back(Attrs.getParamAttrs(Param.getArgNo()));
  }
  LLVMContext &Context = F.getContext();
  StructType *Pack = StructType::get(Context, Members);
  Params.push_back(Pack);
  Attrs = AttributeList::get(Context, Attrs.getFnAttrs(), Attrs.getRetAttrs(),
                             ParamAttrs);

  F.setAttributes({});
  Function &New = *moveToSignature(
      F, FunctionType::get(F.getReturnType(), Params, /*isVarArg=*/false));
  New.setAttributes(Attrs);
  New.eraseMetadata(Context.getMDKindID("spirv.ParameterDecorations"));
  IRBuilder<> B(&New.front(), New.front().getFirstNonPHIOrDbgOrAlloca());
  for (auto [Index, Old] : enumerate(Kept))
    F.getArg(Old)->replaceAllUsesWith(New.getArg(Index));
  for (auto [Index, Old] : enumerate(Packed))
    F.getArg(Old)->replaceAllUsesWith(
        B.CreateExtractValue(New.getArg(Kept.size()), Index));
  F.eraseFromParent();

  for (User *Each : SmallVector<User *>(New.users())) {
    auto *Call = cast<CallInst>(Each);
    B.SetInsertPoint(Call);
    SmallVector<Value *> Args;
    for (unsigned Old : Kept)
      Args.push_back(Call->getArgOperand(Old));
    Value *&Rest = Args.emplace_back(PoisonValue::get(Pack));
    for (auto [Index, Old] : enumerate(Packed))
      Rest = B.CreateInsertValue(Rest, Call->getArgOperand(Old), Index);
    CallInst *NewCall = B.CreateCall(&New, Args);
    NewCall->setCallingConv(New.getCallingConv());
    NewCall->setAttributes(Attrs.removeFnAttributes(Context));
    NewCall->takeName(Call);
    Call->replaceAllUsesWith(NewCall);
    Call->eraseFromParent();
  }
}

} // namespace spirv_bridge
