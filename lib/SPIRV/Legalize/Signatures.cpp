// Passes values of illegal types into and out of functions in carriers. The
// host sets the arguments of a kernel as bytes, so there they come in memory.
// So do aggregates wherever the signature is ours to choose, because Intel's
// CPU driver crashes on one that is passed as a value.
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

/// Who calls a function.
enum class Callers : uint8_t { Host, AnyModule, ThisModule };

Callers callersOf(CallingConv::ID Convention, bool AreAllKnown) {
  if (Convention == CallingConv::SPIR_KERNEL)
    return Callers::Host;
  return AreAllKnown ? Callers::ThisModule : Callers::AnyModule;
}

bool staysAsItIs(Type *Ty, Callers From, Rebuilder &R) {
  return From != Callers::ThisModule && R.Types.isLegal(Ty);
}

bool comesInMemory(Type *Ty, Callers From, Rebuilder &R) {
  if (staysAsItIs(Ty, From, R))
    return false;
  if (From == Callers::Host)
    return !Ty->isIntegerTy() || Ty->getIntegerBitWidth() > 64;
  return R.Types.carrierOf(Ty)->isAggregateType() && !Ty->isEmptyTy();
}

FunctionType *legalSignature(FunctionType *Ty, Callers From, Rebuilder &R) {
  auto AsValue = [&](Type *Part) {
    return staysAsItIs(Part, From, R) ? Part : R.Types.carrierOf(Part);
  };
  SmallVector<Type *> Params;
  for (Type *Param : Ty->params())
    Params.push_back(comesInMemory(Param, From, R) ? R.getPtrTy()
                                                   : AsValue(Param));
  return FunctionType::get(AsValue(Ty->getReturnType()), Params,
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

void lowerSignature(Function &Old, Callers From, Rebuilder &R) {
  Function &F =
      *moveToSignature(Old, legalSignature(Old.getFunctionType(), From, R));
  if (!F.isDeclaration()) {
    R.SetInsertPointPastAllocas(&F);
    R.SetCurrentDebugLocation({});
  }
  for (auto [Before, Arg] : zip(Old.args(), F.args())) {
    Type *Ty = Before.getType();
    bool InMemory = comesInMemory(Ty, From, R);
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
      FunctionType *Ty = F.getFunctionType();
      Callers From = callersOf(F.getCallingConv(),
                               F.hasLocalLinkage() && !F.hasAddressTaken());
      if (legalSignature(Ty, From, R) == Ty)
        lowerPointees(F, R);
      else
        lowerSignature(F, From, R);
    } catch (const Failure &Caught) {
      fail(F, Caught.what());
    }
  }
}

bool calleeChoseSignature(const CallInst &Call, Rebuilder &R) {
  const auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
  return Callee && Callee->hasLocalLinkage() &&
         Callee->getFunctionType() != Call.getFunctionType() &&
         Callee->getFunctionType() ==
             legalSignature(Call.getFunctionType(), Callers::ThisModule, R);
}

Value *lowerCall(Instruction &I, Rebuilder &R) {
  auto &Call = cast<CallInst>(I);
  auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
  // A splitter will say which extension these need.
  if (Call.isInlineAsm() || (Callee && isBuiltinOrIntrinsic(*Callee)))
    return &I;

  CallingConv::ID Convention = Call.getCallingConv();
  Callers From = callersOf(Convention, calleeChoseSignature(Call, R));
  AttributeList Attributes = Call.getAttributes();
  Values Args;
  for (Value *Arg : Call.args()) {
    Type *Ty = Arg->getType();
    if (!R.Types.isLegal(Ty))
      Attributes =
          Attributes.removeParamAttributes(R.getContext(), Args.size());
    if (!comesInMemory(Ty, From, R)) {
      Args.push_back(staysAsItIs(Ty, From, R) ? Arg : toCarrier(Arg, R));
      continue;
    }
    Attributes = Attributes.addParamAttribute(
        R.getContext(), Args.size(),
        Attribute::getWithByValType(R.getContext(), R.Types.storageOf(Ty)));
    R.CreateStore(Arg, Args.emplace_back(R.temporary(Ty)));
  }
  CallInst *New = R.CreateCall(legalSignature(Call.getFunctionType(), From, R),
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
