// Passes values of illegal types into and out of functions in carriers. The
// host sets the arguments of a kernel as bytes, so there they come in memory.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Passes.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

Value *toCarrier(Value *V, Rebuilder &R) {
  Type *Ty = V->getType(), *Carrier = R.Types.carrierOf(Ty);
  if (Carrier == Ty)
    return V;
  if (Ty->isIntegerTy() && Carrier->isIntegerTy())
    return R.CreateZExt(V, Carrier);
  if (Ty->isVectorTy() && lanesOf(Ty) == 1)
    return toCarrier(R.lane(V, 0), R);
  R.checkParts(Ty, countMembers(Carrier));
  Value *Result = PoisonValue::get(Carrier);
  for (unsigned Index = 0; Index < countMembers(Carrier); ++Index) {
    Value *Part =
        Ty->isIntegerTy()
            ? R.CreateTrunc(R.shiftBy(V, -64 * int64_t(Index)), R.getInt64Ty())
        : Ty->isVectorTy() ? R.lane(V, Index)
                           : R.CreateExtractValue(V, Index);
    Result = R.CreateInsertValue(Result, toCarrier(Part, R), Index);
  }
  return Result;
}

Value *fromCarrier(Value *V, Type *Ty, Rebuilder &R) {
  Type *Carrier = V->getType();
  if (Carrier == Ty)
    return V;
  if (Ty->isVectorTy())
    return R.fromLanes(Ty, [&](unsigned Index) {
      return fromCarrier(lanesOf(Ty) == 1 ? V : R.CreateExtractValue(V, Index),
                         Ty->getScalarType(), R);
    });
  if (Carrier->isIntegerTy())
    return R.CreateTrunc(V, Ty);
  R.checkParts(Ty, countMembers(Carrier));
  Value *Result = Ty->isIntegerTy() ? R.constant(Ty, 0) : PoisonValue::get(Ty);
  for (unsigned Index = 0; Index < countMembers(Carrier); ++Index) {
    Value *Part = R.CreateExtractValue(V, Index);
    Result =
        Ty->isIntegerTy()
            ? R.bitOr(Result, R.shiftBy(R.CreateZExt(Part, Ty), 64 * Index))
            : R.CreateInsertValue(
                  Result, fromCarrier(Part, memberType(Ty, Index), R), Index);
  }
  return Result;
}

bool comesInMemory(Type *Ty, CallingConv::ID Convention, Rebuilder &R) {
  if (Convention != CallingConv::SPIR_KERNEL || R.Types.isLegal(Ty))
    return false;
  return !Ty->isIntegerTy() || Ty->getIntegerBitWidth() > 64;
}

FunctionType *legalSignature(FunctionType *Ty, CallingConv::ID Convention,
                             Rebuilder &R) {
  SmallVector<Type *> Params;
  for (Type *Param : Ty->params())
    Params.push_back(comesInMemory(Param, Convention, R)
                         ? R.getPtrTy()
                         : R.Types.carrierOf(Param));
  return FunctionType::get(R.Types.carrierOf(Ty->getReturnType()), Params,
                           Ty->isVarArg());
}

void lowerPointees(Function &F, Rebuilder &R) {
  for (Argument &Arg : F.args())
    for (auto Kind :
         {Attribute::ByVal, Attribute::StructRet, Attribute::ByRef}) {
      if (!Arg.hasAttribute(Kind))
        continue;
      Type *Ty = Arg.getAttribute(Kind).getValueAsType();
      if (R.Types.hasPortableLayout(Ty))
        continue;
      Arg.addAttr(Attribute::get(R.getContext(), Kind, R.Types.storageOf(Ty)));
      if (!Arg.getParamAlign())
        Arg.addAttr(Attribute::getWithAlignment(R.getContext(),
                                                R.DL.getABITypeAlign(Ty)));
    }
}

void lowerSignature(Function &Old, Rebuilder &R) {
  Function &F = *moveToSignature(
      Old, legalSignature(Old.getFunctionType(), Old.getCallingConv(), R));
  if (!F.isDeclaration()) {
    R.SetInsertPointPastAllocas(&F);
    R.SetCurrentDebugLocation({});
  }
  for (auto [Before, Arg] : zip(Old.args(), F.args())) {
    Type *Ty = Before.getType();
    bool InMemory = comesInMemory(Ty, F.getCallingConv(), R);
    if (InMemory)
      Arg.addAttr(Attribute::getWithByValType(R.getContext(), Ty));
    if (Ty != Arg.getType())
      Arg.removeAttr(Attribute::SExt);
    if (!F.isDeclaration())
      Before.replaceAllUsesWith(InMemory ? R.CreateLoad(Ty, &Arg)
                                         : fromCarrier(&Arg, Ty, R));
  }
  if (F.getReturnType() != Old.getReturnType()) {
    F.removeRetAttr(Attribute::SExt);
    for (BasicBlock &BB : F)
      if (auto *Return = dyn_cast<ReturnInst>(BB.getTerminator())) {
        R.SetInsertPoint(Return);
        Return->setOperand(0, toCarrier(Return->getReturnValue(), R));
      }
  }
  Old.eraseFromParent();
  lowerPointees(F, R);
}

} // namespace

void lowerSignatures(Rebuilder &R) {
  for (Function &F : make_early_inc_range(R.M)) {
    try {
      if (isBuiltinOrIntrinsic(F))
        continue;
      if (R.Types.isLegalSignature(F.getFunctionType()))
        lowerPointees(F, R);
      else
        lowerSignature(F, R);
    } catch (const Failure &Caught) {
      fail(F, Caught.what());
    }
  }
}

Value *lowerCall(Instruction &I, Rebuilder &R) {
  auto &Call = cast<CallInst>(I);
  auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
  // A splitter will say which extension these need.
  if (Call.isInlineAsm() || (Callee && isBuiltinOrIntrinsic(*Callee)))
    return &I;

  CallingConv::ID Convention = Call.getCallingConv();
  AttributeList Attributes = Call.getAttributes();
  Values Args;
  for (Value *Arg : Call.args()) {
    Type *Ty = Arg->getType();
    if (!R.Types.isLegal(Ty))
      Attributes =
          Attributes.removeParamAttributes(R.getContext(), Args.size());
    if (comesInMemory(Ty, Convention, R))
      R.CreateStore(Arg, Args.emplace_back(R.temporary(Ty)));
    else
      Args.push_back(toCarrier(Arg, R));
  }
  CallInst *New =
      R.CreateCall(legalSignature(Call.getFunctionType(), Convention, R),
                   Call.getCalledOperand(), Args);
  New->setCallingConv(Convention);
  New->copyMetadata(Call);
  if (New->getType() != Call.getType()) {
    Attributes = Attributes.removeAttributesAtIndex(R.getContext(),
                                                    AttributeList::ReturnIndex);
    New->dropPoisonGeneratingMetadata();
  }
  New->setAttributes(Attributes);
  return fromCarrier(New, Call.getType(), R);
}

} // namespace spirv_bridge
