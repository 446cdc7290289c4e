// Calls of LLVM's intrinsics. Producers import some under their own names, and
// write others as functions named after them, such as spirv.llvm_fshl_i32.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reader/ModuleReader.h"
#include "Support/LLVMVersions.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// Null unless F stands for an intrinsic and has its signature.
Function *intrinsicFor(Function &F) {
  std::string Name = F.getName().drop_front(StringRef("spirv.").size()).str();
  std::ranges::replace(Name, '_', '.');
  Intrinsic::ID ID = Intrinsic::lookupIntrinsicID(Name);
  if (!is_contained({Intrinsic::fshl, Intrinsic::fshr, Intrinsic::memset,
                     Intrinsic::bswap, Intrinsic::umul_with_overflow},
                    ID))
    return nullptr;
  if (ID == Intrinsic::bswap && F.getReturnType()->getScalarSizeInBits() % 16)
    return nullptr;
  return declareIntrinsic(*F.getParent(), Name, F.getFunctionType());
}

void replaceCall(CallInst &Call, Function &Intrinsic) {
  // Whether a memset is volatile must be a constant.
  if (Intrinsic.getIntrinsicID() == Intrinsic::memset &&
      !isa<ConstantInt>(Call.getArgOperand(3)))
    return;
  IRBuilder<> B(&Call);
  CallInst *New = B.CreateCall(&Intrinsic, SmallVector<Value *>(Call.args()));
  New->takeName(&Call);
  Call.replaceAllUsesWith(intrinsicResult(B, New, Call.getType()));
  Call.eraseFromParent();
}

} // namespace

Function *declareIntrinsic(Module &M, StringRef Name, FunctionType *Ty) {
  if (!Name.starts_with("llvm."))
    return nullptr;
  Intrinsic::ID ID = Intrinsic::lookupIntrinsicID(Name);
  // An intrinsic's structure has no name.
  if (auto *Struct = dyn_cast<StructType>(Ty->getReturnType()))
    Ty = FunctionType::get(StructType::get(M.getContext(), Struct->elements()),
                           Ty->params(), /*isVarArg=*/false);
  SmallVector<Type *> Overloads;
  if (!ID || !Intrinsic::getIntrinsicSignature(ID, Ty, Overloads))
    return nullptr;
  // The name is made afresh: the way to spell its types has changed over time.
  GlobalValue *Taken =
      M.getNamedValue(Intrinsic::getName(ID, Overloads, &M, Ty));
  if (Taken && Taken->getValueType() != Ty)
    return nullptr;
  return Intrinsic::getOrInsertDeclaration(&M, ID, Overloads);
}

Value *intrinsicResult(IRBuilderBase &B, CallInst *Call, Type *Ty) {
  auto *Given = dyn_cast<StructType>(Call->getType());
  auto *Wanted = dyn_cast<StructType>(Ty);
  if (!Given || !Wanted || !Given->isLiteral() ||
      Given->elements() != Wanted->elements())
    return Call;
  Value *Result = PoisonValue::get(Wanted);
  for (unsigned Index = 0; Index < Wanted->getNumElements(); ++Index)
    Result =
        B.CreateInsertValue(Result, B.CreateExtractValue(Call, Index), Index);
  return Result;
}

void restoreIntrinsics(Module &M) {
  for (Function &F : make_early_inc_range(M)) {
    if (!F.getName().starts_with("spirv.llvm_") ||
        F.getCallingConv() == CallingConv::SPIR_KERNEL)
      continue;
    Function *Intrinsic = intrinsicFor(F);
    if (!Intrinsic)
      continue;
    for (CallInst *Call : directCalls(F))
      replaceCall(*Call, *Intrinsic);
    if (F.use_empty() && !F.isUsedByMetadata())
      F.eraseFromParent();
  }
}

} // namespace spirv_bridge
