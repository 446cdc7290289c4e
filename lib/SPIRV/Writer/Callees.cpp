// The pointee types that instructions prescribe.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Writer/Callees.h"
#include "Writer/PipeStorage.h"

#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/TypedPointerType.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::Op;

Op preferredOpcode(Op Opcode) {
  switch (Opcode) {
  case Op::LessOrGreater: // gone from SPIR-V 1.6
    return Op::FOrdNotEqual;
  case Op::ConstantComposite: // a call's arguments need not be constants
    return Op::CompositeConstruct;
  case Op::UntypedAccessChainKHR: // the options decide which form is written
    return Op::AccessChain;
  default:
    return Opcode;
  }
}

Type *extInstPointee(spv::OpenCLStd Opcode, const CallInst &Call) {
  LLVMContext &Context = Call.getContext();
  using enum spv::OpenCLStd;
  switch (Opcode) {
  case Vloadn:
    return Call.getType()->getScalarType();
  case Vstoren:
    return Call.getArgOperand(0)->getType()->getScalarType();
  case VloadHalf:
  case VloadHalfn:
  case VloadaHalfn:
  case VstoreHalf:
  case VstoreHalfR:
  case VstoreHalfn:
  case VstoreHalfnR:
  case VstoreaHalfn:
  case VstoreaHalfnR:
    return Type::getHalfTy(Context);
  case Fract:
  case Modf:
  case Sincos:
    return Call.getType();
  case Frexp:
  case LgammaR:
  case Remquo:
    return Call.getType()->getWithNewType(Type::getInt32Ty(Context));
  case Printf:
    return Type::getInt8Ty(Context);
  default:
    return nullptr;
  }
}

/// The matrix that Pointer points to. SYCL's mangled names do not tell, so it
/// is read off the variable, which may wrap it in a struct, or off an access.
Type *matrixAt(const Value *Pointer) {
  SmallVector<Type *> Candidates;
  const Value *Base = Pointer->stripPointerCasts();
  if (const auto *Alloca = dyn_cast<AllocaInst>(Base))
    Candidates.push_back(Alloca->getAllocatedType());
  if (const auto *GEP = dyn_cast<GetElementPtrInst>(Base))
    Candidates.push_back(GEP->getResultElementType());
  if (const auto *Alloca = dyn_cast<AllocaInst>(Base->stripInBoundsOffsets()))
    Candidates.push_back(Alloca->getAllocatedType());
  if (Pointer->hasUseList())
    for (const User *U : Pointer->users())
      if (isa<LoadInst, StoreInst>(U))
        Candidates.push_back(getLoadStoreType(U));
  for (Type *Ty : Candidates) {
    while (Ty->isAggregateType() && Ty->getNumContainedTypes())
      Ty = Ty->getContainedType(0);
    if (asMatrix(Ty))
      return Ty;
  }
  return nullptr;
}

Type *prescribedPointee(const SPIRVBuiltin &Builtin, const CallInst &Call,
                        unsigned Index) {
  LLVMContext &Context = Call.getContext();
  if (isAtomic(Builtin.Opcode))
    return Index == 0 ? atomicValueType(Call, Builtin.Opcode) : nullptr;
  switch (Builtin.Opcode) {
  case Op::ExtInst:
    return extInstPointee(Builtin.ExtOpcode, Call);
  case Op::Load:
  case Op::PredicatedLoadINTEL:
    return Index == 0 ? Call.getType() : nullptr;
  case Op::Store:
  case Op::PredicatedStoreINTEL:
    return Index == 0 && Call.arg_size() > 1 ? Call.getArgOperand(1)->getType()
                                             : nullptr;
  case Op::AccessChain:
    return Index == 0 ? matrixAt(Call.getArgOperand(0)) : nullptr;
  case Op::SubgroupBlockReadINTEL:
    return Call.getType()->getScalarType();
  case Op::SubgroupBlockWriteINTEL:
    return Call.getArgOperand(Call.arg_size() - 1)->getType()->getScalarType();
  // Intel's GPU compiler has these for bytes alone.
  case Op::GenericCastToPtrExplicit:
  case Op::GenericPtrMemSemantics:
    return Type::getInt8Ty(Context);
  case Op::CreatePipeFromPipeStorage:
    return pipeStoragePointee(Context);
  case Op::GroupWaitEvents:
    return TargetExtType::get(Context, "spirv.Event");
  case Op::EnqueueMarker:
    return TargetExtType::get(Context, "spirv.DeviceEvent");
  case Op::EnqueueKernel:
    if (Index == 4 || Index == 5)
      return TargetExtType::get(Context, "spirv.DeviceEvent");
    return Index == 7 ? Type::getInt8Ty(Context) : nullptr;
  default:
    return nullptr;
  }
}

} // namespace

bool isAtomic(Op Opcode) {
  return (Opcode >= Op::AtomicLoad && Opcode <= Op::AtomicXor) ||
         is_contained({Op::AtomicFlagTestAndSet, Op::AtomicFlagClear,
                       Op::AtomicFAddEXT, Op::AtomicFMinEXT, Op::AtomicFMaxEXT},
                      Opcode);
}

TargetExtType *asMatrix(Type *Ty) {
  auto *Opaque = dyn_cast_or_null<TargetExtType>(Ty);
  return Opaque && Opaque->getName() == "spirv.CooperativeMatrixKHR" &&
                 Opaque->getNumTypeParameters() == 1
             ? Opaque
             : nullptr;
}

Type *atomicValueType(const CallInst &Call, Op Opcode) {
  if (Opcode == Op::AtomicFlagTestAndSet || Opcode == Op::AtomicFlagClear)
    return Type::getInt32Ty(Call.getContext());
  if (Opcode == Op::AtomicStore && !Call.arg_empty())
    return Call.getArgOperand(Call.arg_size() - 1)->getType();
  return Call.getType();
}

Type *BuiltinCallee::pointeeOf(const CallInst &Call, unsigned Index) const {
  if (Index == 0 && Call.hasStructRetAttr())
    return Call.getParamStructRetType(0);
  if (Type *ByValue = Call.getParamByValType(Index))
    return ByValue;
  if (Type *Prescribed = prescribedPointee(*this, Call, Index))
    return Prescribed->isVoidTy() ? nullptr : Prescribed;
  // Of a pair, one may be a pointer to void.
  bool AnyWillDo = pairsPointers() && measuresPointee();
  for (auto [Position, Param] : enumerate(Params))
    if (auto *Mangled = dyn_cast<TypedPointerType>(Param.Ty);
        Mangled && (Position == Index || AnyWillDo))
      return Mangled->getElementType();
  return nullptr;
}

Type *BuiltinCallee::resultPointee(const CallInst &Call) const {
  if (Opcode == Op::GenericCastToPtrExplicit && Call.getType()->isPointerTy())
    return Type::getInt8Ty(Call.getContext());
  TargetExtType *Matrix = Opcode == Op::AccessChain && !Call.arg_empty()
                              ? asMatrix(pointeeOf(Call, 0))
                              : nullptr;
  return Matrix ? Matrix->getTypeParameter(0) : nullptr;
}

bool BuiltinCallee::pairsPointers() const {
  return is_contained({Op::GroupAsyncCopy, Op::CopyMemory, Op::CopyObject,
                       Op::PtrEqual, Op::PtrNotEqual, Op::PtrDiff,
                       Op::PtrCastToGeneric, Op::GenericCastToPtr,
                       Op::FPGARegINTEL},
                      Opcode);
}

bool BuiltinCallee::measuresPointee() const {
  return is_contained({Op::GroupAsyncCopy, Op::CopyMemory, Op::PtrDiff,
                       Op::SizeOf, Op::SubgroupBlockReadINTEL,
                       Op::SubgroupBlockWriteINTEL},
                      Opcode);
}

bool Callees::isCallOf(const Value *V, Op Opcode) const {
  const auto *Call = dyn_cast<CallInst>(V);
  const BuiltinCallee *Builtin =
      Call ? builtin(Call->getCalledFunction()) : nullptr;
  return Builtin && Builtin->Opcode == Opcode;
}

Callees::Callees(const Module &M) {
  for (const Function &F : M)
    if (F.isDeclaration() && !F.isIntrinsic())
      if (std::optional<SPIRVBuiltin> Builtin = classifyBuiltin(F.getName())) {
        Builtin->Opcode = preferredOpcode(Builtin->Opcode);
        Builtins[&F] = {*Builtin, demangleParams(F)};
      }
}

} // namespace spirv_bridge
