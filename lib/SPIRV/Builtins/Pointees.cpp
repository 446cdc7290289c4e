// The table of pointees, and the sources from which one can be known.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Pointees.h"
#include "Binary/Opcodes.h"
#include "Builtins/OpaqueTypes.h"
#include "Builtins/Table.h"
#include "Support/Failure.h"

#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/TypedPointerType.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::Op;
using spv::OpenCLStd;

template <typename Opcode> struct Row {
  Opcode Instruction;
  /// Bit I stands for operand I.
  unsigned Operands;
  PointeeRule Rule;
};
constexpr unsigned Every = ~0U;

constexpr PointeeRule typed(PointsTo Kind, int8_t ValueOperand = -1) {
  return {Kind, ValueOperand, true};
}
constexpr PointeeRule Unit = typed(PointsTo::Unit);
constexpr PointeeRule MatrixUnit = typed(PointsTo::MatrixUnit);
constexpr PointeeRule PrefetchUnit = typed(PointsTo::PrefetchUnit);

constexpr Row<Op> CoreRows[] = {
    {Op::Load, 0b1, {PointsTo::Value}},
    {Op::Store, 0b1, {PointsTo::Value, 1}},
    {Op::PredicatedLoadINTEL, 0b1, {PointsTo::Value}},
    {Op::PredicatedStoreINTEL, 0b1, {PointsTo::Value, 1}},
    {Op::MaskedGatherINTEL, 0b1, {PointsTo::ValueElement}},
    {Op::MaskedScatterINTEL, 0b10, {PointsTo::ValueElement, 0}},
    {Op::SubgroupBlockReadINTEL, 0b1, typed(PointsTo::ValueElement)},
    {Op::SubgroupBlockWriteINTEL, 0b1, typed(PointsTo::ValueElement)},
    {Op::SubgroupBlockPrefetchINTEL, 0b1, {PointsTo::Bytes}},
    // Intel's GPU compiler has these two for bytes alone.
    {Op::GenericCastToPtrExplicit, 0b1, {PointsTo::Bytes}},
    {Op::GenericPtrMemSemantics, 0b1, typed(PointsTo::Bytes)},

    {Op::CreatePipeFromPipeStorage, 0b1, {PointsTo::PipeStorage}},
    {Op::GroupWaitEvents, 0b100, typed(PointsTo::Event)},
    {Op::EnqueueMarker, 0b1100, typed(PointsTo::DeviceEvent)},
    {Op::EnqueueKernel, 0b100, typed(PointsTo::NDRange)},
    {Op::EnqueueKernel, 0b110000, typed(PointsTo::DeviceEvent)},
    {Op::EnqueueKernel, 0b10000000, typed(PointsTo::Bytes)},
    {Op::GetKernelNDrangeSubGroupCount, 0b1, typed(PointsTo::NDRange)},
    {Op::GetKernelNDrangeMaxSubGroupSize, 0b1, typed(PointsTo::NDRange)},

    {Op::GroupAsyncCopy, 0b110, Unit},
    {Op::CopyMemory, 0b11, Unit},
    {Op::PtrDiff, 0b11, Unit},
    {Op::SizeOf, 0b1, Unit},
    // Its untyped form takes the pointee as an operand.
    {Op::AccessChain, 0b1, {PointsTo::Unit}},
    {Op::InBoundsAccessChain, 0b1, Unit},
    {Op::PtrAccessChain, 0b1, Unit},
    {Op::InBoundsPtrAccessChain, 0b1, Unit},
    {Op::CooperativeMatrixLoadKHR, 0b1, MatrixUnit},
    {Op::CooperativeMatrixStoreKHR, 0b1, MatrixUnit},
    {Op::CooperativeMatrixLoadCheckedINTEL, 0b1, MatrixUnit},
    {Op::CooperativeMatrixStoreCheckedINTEL, 0b1, MatrixUnit},
    {Op::CooperativeMatrixLoadOffsetINTEL, 0b1, MatrixUnit},
    {Op::CooperativeMatrixStoreOffsetINTEL, 0b1, MatrixUnit},
    {Op::CooperativeMatrixPrefetchINTEL, 0b1, PrefetchUnit},
};

constexpr Row<OpenCLStd> ExtendedRows[] = {
    {OpenCLStd::Fract, 0b10, {PointsTo::Value}},
    {OpenCLStd::Modf, 0b10, {PointsTo::Value}},
    {OpenCLStd::Sincos, 0b10, {PointsTo::Value}},
    {OpenCLStd::Frexp, 0b10, {PointsTo::ValueAsInts}},
    {OpenCLStd::LgammaR, 0b10, {PointsTo::ValueAsInts}},
    {OpenCLStd::Remquo, 0b100, {PointsTo::ValueAsInts}},
    {OpenCLStd::Vloadn, 0b10, typed(PointsTo::ValueElement)},
    {OpenCLStd::Vstoren, 0b100, typed(PointsTo::ValueElement, 0)},
    {OpenCLStd::VloadHalf, 0b10, {PointsTo::Half}},
    {OpenCLStd::VloadHalfn, 0b10, {PointsTo::Half}},
    {OpenCLStd::VloadaHalfn, 0b10, {PointsTo::Half}},
    {OpenCLStd::VstoreHalf, 0b100, {PointsTo::Half}},
    {OpenCLStd::VstoreHalfR, 0b100, {PointsTo::Half}},
    {OpenCLStd::VstoreHalfn, 0b100, {PointsTo::Half}},
    {OpenCLStd::VstoreHalfnR, 0b100, {PointsTo::Half}},
    {OpenCLStd::VstoreaHalfn, 0b100, {PointsTo::Half}},
    {OpenCLStd::VstoreaHalfnR, 0b100, {PointsTo::Half}},
    {OpenCLStd::Printf, Every, {PointsTo::Bytes}},
    {OpenCLStd::Prefetch, 0b1, PrefetchUnit},
};

template <typename Opcode, size_t Size>
PointeeRule findRule(const Row<Opcode> (&Rows)[Size], Opcode Instruction,
                     unsigned Operand) {
  for (const Row<Opcode> &Each : Rows)
    if (Each.Instruction == Instruction &&
        Each.Operands >> std::min(Operand, 31U) & 1)
      return Each.Rule;
  return {};
}

/// The number or vector that a class merely wraps; null for any other class.
Type *numberInside(Type *Ty) {
  while (Ty && Ty->isStructTy() && Ty->getStructNumElements() == 1)
    Ty = Ty->getStructElementType(0);
  return Ty && isNumeric(Ty) ? Ty : nullptr;
}

/// The matrix that starts at Offset in an object of type Ty.
Type *matrixInside(Type *Ty, APInt Offset, const DataLayout &Layout) {
  while (Ty->isAggregateType() && Ty->isSized())
    if (!Layout.getGEPIndexForOffset(Ty, Offset))
      return nullptr;
  return Offset.isZero() ? asMatrix(Ty) : nullptr;
}

} // namespace

PointeeRule pointeeRule(const SPIRVBuiltin &Builtin, unsigned Operand) {
  if (isAtomic(Builtin.Opcode) && Operand == 0)
    return isAtomicFlag(Builtin.Opcode) ? typed(PointsTo::Int)
                                        : PointeeRule{PointsTo::Value};
  return Builtin.Opcode == Op::ExtInst
             ? findRule(ExtendedRows, Builtin.ExtOpcode, Operand)
             : findRule(CoreRows, Builtin.Opcode, Operand);
}

bool isNumeric(const Type *Ty) {
  return Ty->isIntOrIntVectorTy() || Ty->isFPOrFPVectorTy();
}

TargetExtType *asMatrix(Type *Ty) {
  auto *Opaque = dyn_cast_or_null<TargetExtType>(Ty);
  return Opaque && Opaque->getName() == "spirv.CooperativeMatrixKHR" &&
                 Opaque->getNumTypeParameters() == 1
             ? Opaque
             : nullptr;
}

KnownPointee KnownPointee::prescribed(PointeeRule Rule, Type *Result,
                                      ArrayRef<Type *> Operands) {
  LLVMContext &Context = Result->getContext();
  size_t Position =
      Rule.ValueOperand < 0 ? Operands.size() - 1 : Rule.ValueOperand;
  bool GivesValue = !Result->isVoidTy() && Rule.ValueOperand < 0;
  Type *Value = GivesValue                   ? Result
                : Position < Operands.size() ? Operands[Position]
                                             : nullptr;
  if (Value && !TypedPointerType::isValidElementType(Value))
    Value = nullptr;
  switch (Rule.Kind) {
  case PointsTo::Value:
    return KnownPointee(Value);
  case PointsTo::ValueElement:
    return KnownPointee(Value ? Value->getScalarType() : nullptr);
  case PointsTo::ValueAsInts:
    return KnownPointee(Value ? Value->getWithNewType(Type::getInt32Ty(Context))
                              : nullptr);
  case PointsTo::Bytes:
    return KnownPointee(Type::getInt8Ty(Context));
  case PointsTo::Int:
    return KnownPointee(Type::getInt32Ty(Context));
  case PointsTo::Half:
    return KnownPointee(Type::getHalfTy(Context));
  case PointsTo::Event:
    return KnownPointee(opaqueTypeFor(Context, 'E'));
  case PointsTo::DeviceEvent:
    return KnownPointee(opaqueTypeFor(Context, 'D'));
  default:
    return {};
  }
}

KnownPointee KnownPointee::stated(const ParamType &Param,
                                  ModuleClasses &Classes) {
  if (auto *Typed = dyn_cast<TypedPointerType>(Param.Ty))
    return KnownPointee(Typed->getElementType());
  if (!Param.Ty->isPointerTy() || Param.Spelling.empty())
    return {};
  StructType *Class = Classes.find(Param.Spelling);
  return KnownPointee(Class && Class->isSized() ? Class : nullptr);
}

KnownPointee KnownPointee::attributed(const CallInst &Call, unsigned Index) {
  Type *ByValue = Call.getParamByValType(Index);
  return KnownPointee(ByValue ? ByValue : Call.getParamStructRetType(Index));
}

KnownPointee KnownPointee::numberAt(const Value *Pointer) {
  const Value *Base = Pointer->stripPointerCasts();
  Type *Ty = nullptr;
  if (const auto *Local = dyn_cast<AllocaInst>(Base))
    Ty = Local->getAllocatedType();
  else if (const auto *Global = dyn_cast<GlobalVariable>(Base))
    Ty = Global->getValueType();
  return KnownPointee(Ty && isNumeric(Ty) && !Ty->isVectorTy() ? Ty : nullptr);
}

KnownPointee KnownPointee::matrixAt(const Value *Pointer, const Module &M) {
  const DataLayout &Layout = M.getDataLayout();
  APInt Start(Layout.getIndexTypeSizeInBits(Pointer->getType()), 0);
  APInt Offset = Start;
  const Value *Base = Pointer->stripAndAccumulateConstantOffsets(
      Layout, Offset, /*AllowNonInbounds=*/true);
  Type *Matrix = nullptr;
  if (const auto *Variable = dyn_cast<AllocaInst>(Base))
    Matrix = matrixInside(Variable->getAllocatedType(), Offset, Layout);
  if (const auto *GEP = dyn_cast<GEPOperator>(Pointer->stripPointerCasts());
      GEP && !Matrix)
    Matrix = matrixInside(GEP->getResultElementType(), Start, Layout);
  if (Matrix || isa<Constant>(Pointer))
    return KnownPointee(Matrix);
  for (const User *U : Pointer->users())
    if (getLoadStorePointerOperand(U) == Pointer &&
        (Matrix = asMatrix(isa<LoadInst>(U) ? U->getType()
                                            : U->getOperand(0)->getType())))
      break;
  return KnownPointee(Matrix);
}

KnownPointee KnownPointee::ofParameter(const Function &F,
                                       const SPIRVBuiltin &Builtin,
                                       ArrayRef<ParamType> Params,
                                       unsigned Index, ModuleClasses &Classes) {
  unsigned First = F.hasParamAttribute(0, Attribute::StructRet);
  assert(Index >= First && Index < Params.size() && "not an operand");
  ArrayRef<Type *> Operands = F.getFunctionType()->params().drop_front(First);
  Type *Result = First ? F.getParamStructRetType(0) : F.getReturnType();
  PointeeRule Rule = pointeeRule(Builtin, Index - First);
  if (KnownPointee Prescribed = prescribed(Rule, Result, Operands))
    return Prescribed;
  if (Rule.Kind == PointsTo::PipeStorage)
    return KnownPointee(Classes.findOrDeclare(PipeStorageStruct));
  if (Rule.Kind == PointsTo::NDRange)
    return KnownPointee(Classes.find(NDRangeClass));
  if (!Rule.isUnit())
    return stated(Params[Index], Classes);

  // Of two pointers that share a unit, one may be a pointer to void.
  Type *Stated = nullptr;
  bool NamesClass = false;
  for (auto [Operand, Param] : enumerate(Params.drop_front(First)))
    if (!Stated && pointeeRule(Builtin, Operand).isUnit()) {
      Stated = stated(Param, Classes).type();
      NamesClass |= !Param.Spelling.empty();
    }
  Type *Byte = Type::getInt8Ty(F.getContext());
  if (Rule.Kind == PointsTo::PrefetchUnit)
    return KnownPointee(numberInside(Stated) ? numberInside(Stated) : Byte);
  if (Stated || NamesClass)
    return KnownPointee(Rule.Kind == PointsTo::Unit ? Stated
                                                    : numberInside(Stated));
  if (Rule.Kind == PointsTo::Unit)
    return KnownPointee(Params[Index].IsMangled ? Byte : nullptr);
  for (Type *Part : F.getFunctionType()->subtypes())
    if (TargetExtType *Matrix = asMatrix(Part)) {
      // Narrower components are packed into bytes.
      Type *Component = Matrix->getTypeParameter(0);
      return KnownPointee(Component->getScalarSizeInBits() >= 8 ? Component
                                                                : nullptr);
    }
  return {};
}

void failForUnit(const CallInst &Call, ArrayRef<ParamType> Params) {
  StringRef Name = unmangledName(Call.getCalledOperand()->getName());
  for (const ParamType &Param : Params)
    if (Param.Ty->isPointerTy() && !Param.Spelling.empty())
      fail(Call, Name + " counts in elements of '" + Param.Spelling +
                     "', which the module does not define as a type that it "
                     "can count in; pass a pointer to numbers");
  fail(Call, Name + " counts in what its pointer points to, and its name is "
                    "not mangled with that type");
}

} // namespace spirv_bridge
