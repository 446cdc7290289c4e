// Producers write some intrinsics as functions named after them, such as
// spirv.llvm_fshl_i32. A back end does better with the intrinsics themselves.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reader/ModuleReader.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// Null unless F stands for an intrinsic and has its signature.
Function *intrinsicFor(Function &F) {
  std::string Name = F.getName().drop_front(StringRef("spirv.").size()).str();
  replace(Name, '_', '.');
  Intrinsic::ID ID = Intrinsic::lookupIntrinsicID(Name);
  if (!is_contained({Intrinsic::fshl, Intrinsic::fshr, Intrinsic::memset,
                     Intrinsic::bswap, Intrinsic::umul_with_overflow},
                    ID))
    return nullptr;
  // An intrinsic's structure has no name.
  Type *Result = F.getReturnType();
  if (auto *Struct = dyn_cast<StructType>(Result))
    Result = StructType::get(F.getContext(), Struct->elements());
  SmallVector<Type *> Overloads;
  if (!Intrinsic::getIntrinsicSignature(
          ID, FunctionType::get(Result, F.getFunctionType()->params(), false),
          Overloads) ||
      (ID == Intrinsic::bswap && Result->getScalarSizeInBits() % 16))
    return nullptr;
  return Intrinsic::getOrInsertDeclaration(F.getParent(), ID, Overloads);
}

void replaceCall(CallInst &Call, Function &Intrinsic) {
  // Whether a memset is volatile must be a constant.
  if (Intrinsic.getIntrinsicID() == Intrinsic::memset &&
      !isa<ConstantInt>(Call.getArgOperand(3)))
    return;
  IRBuilder<> B(&Call);
  Value *Result = B.CreateCall(&Intrinsic, SmallVector<Value *>(Call.args()));
  Result->takeName(&Call);
  if (Result->getType() != Call.getType())
    Result = B.CreateAggregateCast(Result, Call.getType());
  Call.replaceAllUsesWith(Result);
  Call.eraseFromParent();
}

} // namespace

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
