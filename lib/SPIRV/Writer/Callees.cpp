// The pointee types that instructions prescribe.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Writer/Callees.h"

#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/TypedPointerType.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::Op;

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
  if (Index < Params.size())
    if (auto *Mangled = dyn_cast<TypedPointerType>(Params[Index].Ty))
      return Mangled->getElementType();
  return nullptr;
}

bool BuiltinCallee::pairsPointers() const {
  return is_contained({Op::GroupAsyncCopy, Op::CopyMemory, Op::CopyObject,
                       Op::PtrEqual, Op::PtrNotEqual, Op::PtrDiff,
                       Op::PtrCastToGeneric, Op::GenericCastToPtr,
                       Op::GenericCastToPtrExplicit, Op::FPGARegINTEL},
                      Opcode);
}

Callees::Callees(const Module &M) {
  for (const Function &F : M)
    if (F.isDeclaration() && !F.isIntrinsic())
      if (std::optional<SPIRVBuiltin> Builtin = classifyBuiltin(F.getName()))
        Builtins[&F] = {*Builtin, demangleParams(F)};
}

} // namespace spirv_bridge
