// Turns loads from builtin variables into calls.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Variables.h"
#include "Builtins/HWThreads.h"
#include "Restore/Families.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

bool takesDimension(const Type *Ty) { return lanesOf(Ty) == 3; }

bool returnsSize(const VariableRow &Row) {
  return Row.BeyondLast || Row.Name.ends_with("linear_id");
}

Function *declareGetter(GlobalVariable &Global, TargetEnv Env) {
  spv::BuiltIn Variable = *builtinVariable(Global.getName());
  const VariableRow *Row =
      Env == TargetEnv::SPIRVFriendly ? nullptr : findVariable(Variable);
  Type *Ty = Global.getValueType(), *Index = Type::getInt32Ty(Ty->getContext());
  // OpenCL C fixes the width of the result, whichever the variable has.
  if (Row && Ty->isIntOrIntVectorTy() && !isSubgroupMask(Variable))
    Ty = Ty->getWithNewBitWidth(
        returnsSize(*Row) ? Global.getDataLayout().getPointerSizeInBits() : 32);
  SmallVector<ParamType, 1> Params;
  FunctionType *Signature = FunctionType::get(Ty, false);
  if (takesDimension(Ty)) {
    Params.push_back({Index, Row != nullptr});
    Signature = FunctionType::get(Ty->getScalarType(), Index, false);
  }
  Function *F = declareFunction(
      *Global.getParent(),
      mangle(Row ? Row->Name.str() : variableName(Global.getName(), Variable),
             Params),
      Signature);
  F->setWillReturn();
  F->setDoesNotAccessMemory();
  return F;
}

Value *callGetter(IRBuilderBase &B, Function *Getter, Type *Ty, Value *Lane) {
  auto Get = [&](Type *Wanted, ArrayRef<Value *> Args) {
    Value *Got = callFunction(B, Getter, Args);
    return Got->getType() == Wanted ? Got : B.CreateZExtOrTrunc(Got, Wanted);
  };
  if (!takesDimension(Ty)) {
    Value *Whole = Get(Ty, {});
    return Lane ? B.CreateExtractElement(Whole, Lane) : Whole;
  }
  if (Lane)
    return Get(Ty->getScalarType(), B.CreateZExtOrTrunc(Lane, B.getInt32Ty()));
  Value *Whole = PoisonValue::get(Ty);
  for (unsigned Index = 0; Index < lanesOf(Ty); ++Index)
    Whole = B.CreateInsertElement(
        Whole, Get(Ty->getScalarType(), B.getInt32(Index)), B.getInt32(Index));
  return Whole;
}

/// A load for the sake of one element is one call.
void restoreSingleElements(GlobalVariable &Global, Function *&Getter,
                           TargetEnv Env) {
  for (User *U : make_early_inc_range(Global.users())) {
    auto *Load = dyn_cast<LoadInst>(U);
    if (!Load || !Load->hasOneUse() || Load->getType() != Global.getValueType())
      continue;
    auto *Element = dyn_cast<ExtractElementInst>(Load->user_back());
    if (!Element || Element != Load->getNextNode())
      continue;
    if (!Getter)
      Getter = declareGetter(Global, Env);
    IRBuilder<> B(Element);
    Value *Call =
        callGetter(B, Getter, Load->getType(), Element->getIndexOperand());
    Call->takeName(Element);
    Element->replaceAllUsesWith(Call);
    Element->eraseFromParent();
    Load->eraseFromParent();
  }
}

} // namespace

void restoreVariables(Module &M, const ReadOptions &Opts) {
  checkHWThreadQueries(M, Opts, /*IsAllowed=*/true);
  if (Opts.Env == TargetEnv::SPIRVFriendly &&
      Opts.Builtins == BuiltinFormat::Global)
    return;
  SmallVector<GlobalVariable *, 8> Inputs;
  for (GlobalVariable &Global : M.globals())
    if (Global.isDeclaration() && builtinVariable(Global.getName()) &&
        Global.getValueType()->isSized())
      Inputs.push_back(&Global);

  SmallDenseMap<GlobalVariable *, Function *> Getters;
  for (GlobalVariable *Input : Inputs)
    restoreSingleElements(*Input, Getters[Input], Opts.Env);
  replaceVariables(Inputs,
                   [&](IRBuilderBase &B, GlobalVariable &Input, Value *Lane) {
                     Function *&Getter = Getters[&Input];
                     if (!Getter)
                       Getter = declareGetter(Input, Opts.Env);
                     return callGetter(B, Getter, Input.getValueType(), Lane);
                   });
}

} // namespace spirv_bridge
