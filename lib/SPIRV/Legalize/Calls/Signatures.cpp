// Passes values of illegal types into and out of functions: as one legal scalar
// if they fit, and otherwise in memory. The host sets the arguments of a kernel
// as bytes, so there only a narrow integer is a scalar.
//
// Legal aggregates go through memory too where the signature is ours to choose,
// because Intel's CPU driver crashes on many that are passed as values.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Passes.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// Who calls a function.
enum class Callers : uint8_t { Host, AnyModule, ThisModule };

Callers callersOf(CallingConv::ID Convention, bool AreAllKnown) {
  if (Convention == CallingConv::SPIR_KERNEL)
    return Callers::Host;
  return AreAllKnown ? Callers::ThisModule : Callers::AnyModule;
}

/// The type of the value that stands for one of Ty; null if memory does.
Type *carrierOf(Type *Ty, Callers From, Rebuilder &R) {
  if (R.Types.isLegal(Ty) &&
      (From != Callers::ThisModule || !Ty->isAggregateType()))
    return Ty;
  if (Ty->isBFloatTy() || (Ty->isIntegerTy() && Ty->getIntegerBitWidth() <= 64))
    return R.getIntNTy(standardWidthFor(Ty->getScalarSizeInBits()));
  if (Ty->isVectorTy() && lanesOf(Ty) == 1 && From != Callers::Host)
    return carrierOf(Ty->getScalarType(), From, R);
  return nullptr;
}

Value *toCarrier(Value *V, Type *Carrier, Rebuilder &R) {
  if (V->getType() == Carrier)
    return V;
  return R.CreateZExtOrBitCast(R.lane(V, 0), Carrier);
}

Value *fromCarrier(Value *V, Type *Ty, Rebuilder &R) {
  if (V->getType() == Ty)
    return V;
  return R.fromLanes(Ty, [&](unsigned) {
    return R.CreateTruncOrBitCast(V, Ty->getScalarType());
  });
}

/// A result in memory takes a last parameter, so that the others keep their
/// numbers.
FunctionType *legalSignature(FunctionType *Ty, Callers From, Rebuilder &R) {
  SmallVector<Type *> Params;
  for (Type *Param : Ty->params()) {
    Type *Carrier = carrierOf(Param, From, R);
    Params.push_back(Carrier ? Carrier : R.getPtrTy());
  }
  Type *Result = carrierOf(Ty->getReturnType(), From, R);
  if (!Result)
    Params.push_back(R.getPtrTy());
  return FunctionType::get(Result ? Result : R.getVoidTy(), Params,
                           Ty->isVarArg());
}

void lowerPointees(Function &F, Rebuilder &R) {
  for (Argument &Arg : F.args())
    for (auto Kind :
         {Attribute::ByVal, Attribute::StructRet, Attribute::ByRef}) {
      if (!Arg.hasAttribute(Kind))
        continue;
      Type *Ty = Arg.getAttribute(Kind).getValueAsType();
      // Intel's CPU driver aligns a copy only as far as it is told to.
      if (R.Types.hasPortableLayout(Ty) &&
          (Kind != Attribute::ByVal || isKernel(F)))
        continue;
      Arg.addAttr(Attribute::get(R.getContext(), Kind, R.Types.storageOf(Ty)));
      if (!Arg.getParamAlign())
        Arg.addAttr(Attribute::getWithAlignment(R.getContext(),
                                                R.DL.getABITypeAlign(Ty)));
    }
}

void lowerReturns(Function &F, Rebuilder &R) {
  F.removeRetAttr(Attribute::SExt);
  for (BasicBlock &BB : F) {
    auto *Return = dyn_cast<ReturnInst>(BB.getTerminator());
    if (!Return)
      continue;
    R.SetInsertPoint(Return);
    Value *Result = Return->getReturnValue();
    if (!F.getReturnType()->isVoidTy()) {
      Return->setOperand(0, toCarrier(Result, F.getReturnType(), R));
      continue;
    }
    R.CreateStore(Result, F.getArg(F.arg_size() - 1));
    R.replace(*Return, R.CreateRetVoid());
  }
}

void lowerSignature(Function &Old, Callers From, Rebuilder &R) {
  Function &F =
      *moveToSignature(Old, legalSignature(Old.getFunctionType(), From, R));
  F.removeFnAttr(Attribute::Memory);
  if (!F.isDeclaration())
    R.startOf(F);
  for (auto [Before, Arg] : zip(Old.args(), F.args())) {
    Type *Ty = Before.getType();
    bool InMemory = !carrierOf(Ty, From, R);
    if (InMemory)
      Arg.addAttr(Attribute::getWithByValType(R.getContext(), Ty));
    if (Ty != Arg.getType())
      Arg.removeAttr(Attribute::SExt);
    if (!F.isDeclaration())
      Before.replaceAllUsesWith(InMemory ? R.CreateLoad(Ty, &Arg)
                                         : fromCarrier(&Arg, Ty, R));
  }
  if (F.getReturnType() != Old.getReturnType())
    lowerReturns(F, R);
  Old.eraseFromParent();
  lowerPointees(F, R);
}

} // namespace

// C calls a function without a prototype as if it were variadic.
void matchCalls(Rebuilder &R) {
  for (Function &F : R.M)
    if (!F.isVarArg() && !isBuiltinOrIntrinsic(F))
      for (Use &U : F.uses())
        if (auto *Call = dyn_cast<CallInst>(U.getUser());
            Call && Call->isCallee(&U) && Call->getFunctionType()->isVarArg() &&
            withoutEllipsis(*Call) == F.getFunctionType())
          Call->mutateFunctionType(F.getFunctionType());
}

FunctionType *withoutEllipsis(const CallInst &Call) {
  SmallVector<Type *> Params;
  for (const Value *Arg : Call.args())
    Params.push_back(Arg->getType());
  return FunctionType::get(Call.getType(), Params, /*isVarArg=*/false);
}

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
  LLVMContext &Context = R.getContext();
  Callers From =
      callersOf(Call.getCallingConv(), calleeChoseSignature(Call, R));
  AttributeList Attributes =
      Call.getAttributes().removeFnAttribute(Context, Attribute::Memory);
  Values Args;
  for (Value *Arg : Call.args()) {
    Type *Ty = Arg->getType(), *Carrier = carrierOf(Ty, From, R);
    if (Carrier != Ty)
      Attributes = Attributes.removeParamAttributes(Context, Args.size());
    if (Carrier) {
      Args.push_back(toCarrier(Arg, Carrier, R));
      continue;
    }
    Attributes = Attributes.addParamAttribute(
        Context, Args.size(),
        Attribute::getWithByValType(Context, R.Types.storageOf(Ty)));
    R.CreateStore(Arg, Args.emplace_back(R.temporary(Ty)));
  }
  Type *Result = Call.getType();
  bool ReturnsInMemory = !carrierOf(Result, From, R);
  if (ReturnsInMemory)
    Args.push_back(R.temporary(Result));

  CallInst *New = R.CreateCall(legalSignature(Call.getFunctionType(), From, R),
                               Call.getCalledOperand(), Args);
  New->setCallingConv(Call.getCallingConv());
  New->copyMetadata(Call);
  if (New->getType() != Result) {
    Attributes =
        Attributes.removeAttributesAtIndex(Context, AttributeList::ReturnIndex);
    New->dropPoisonGeneratingMetadata();
  }
  New->setAttributes(Attributes);
  return ReturnsInMemory ? R.CreateLoad(Result, Args.back())
                         : fromCarrier(New, Result, R);
}

} // namespace spirv_bridge
