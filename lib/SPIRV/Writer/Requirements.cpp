// What the grammar does not know: capabilities that follow from a width, a type
// or an operand's value, and the operand rules of extensions that validators do
// not check.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/AddressSpaces.h"
#include "Writer/ModuleWriter.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::Capability;
using spv::Extension;

Type *componentOf(Type *Ty) {
  return asMatrix(Ty) ? asMatrix(Ty)->getTypeParameter(0) : Ty->getScalarType();
}

unsigned lengthOf(Type *Ty) {
  auto *Vector = dyn_cast<FixedVectorType>(Ty);
  return Vector ? Vector->getNumElements() : 1;
}

std::optional<int64_t> constantArgument(const CallInst &Call, unsigned Index) {
  const auto *Constant = Index < Call.arg_size()
                             ? dyn_cast<ConstantInt>(Call.getArgOperand(Index))
                             : nullptr;
  return Constant ? Constant->getValue().trySExtValue() : std::nullopt;
}

void checkRule(bool Holds, Op Opcode, const Twine &Rule) {
  if (!Holds)
    fail("Op" + StringRef(spv::lookup(Opcode)->legacyName()) + " " + Rule);
}

void checkConversion(Op Opcode, Type *From, Type *To) {
  auto Holds = [](Type *Ty, bool Bits) {
    return Bits ? componentOf(Ty)->isIntegerTy(16)
                : componentOf(Ty)->isFloatTy();
  };
  bool FromBits = Opcode == Op::ConvertBF16ToFINTEL;
  bool ToBits = Opcode == Op::ConvertFToBF16INTEL;
  checkRule(Holds(From, FromBits), Opcode,
            Twine("takes ") + (FromBits ? "i16" : "float") +
                " components, not " + toString(*From));
  checkRule(Holds(To, ToBits), Opcode,
            Twine("gives ") + (ToBits ? "i16" : "float") + " components, not " +
                toString(*To));
  checkRule(lengthOf(From) == lengthOf(To), Opcode,
            "must give as many components as it takes");
}

void checkTaskSequence(const CallInst &Call) {
  constexpr Op Opcode = Op::TaskSequenceCreateINTEL;
  auto Within = [&](unsigned Index, int64_t Low, int64_t High) {
    std::optional<int64_t> Value = constantArgument(Call, Index);
    return Value && *Value >= Low && *Value <= High;
  };
  checkRule(isa<Function>(Call.getArgOperand(0)->stripPointerCasts()), Opcode,
            "takes a function first");
  checkRule(Within(1, -1, INT32_MAX), Opcode,
            "takes a Pipelined of -1 or more");
  checkRule(Within(2, -1, 1), Opcode, "takes a cluster mode of -1, 0 or 1");
  checkRule(Within(3, 0, UINT32_MAX) && Within(4, 0, UINT32_MAX), Opcode,
            "takes capacities of 0 or more");
}

Capability dotInputCapability(Type *Input) {
  if (!Input->isVectorTy())
    return Capability::DotProductInput4x8BitPacked;
  return lengthOf(Input) == 4 && Input->isIntOrIntVectorTy(8)
             ? Capability::DotProductInput4x8Bit
             : Capability::DotProductInputAll;
}

Capability floatAtomicCapability(bool IsAdd, Type *Value) {
  using enum Capability;
  if (Value->isBFloatTy())
    return IsAdd ? AtomicBFloat16AddINTEL : AtomicBFloat16MinMaxINTEL;
  if (Value->isHalfTy())
    return IsAdd ? AtomicFloat16AddEXT : AtomicFloat16MinMaxEXT;
  if (Value->isDoubleTy())
    return IsAdd ? AtomicFloat64AddEXT : AtomicFloat64MinMaxEXT;
  return IsAdd ? AtomicFloat32AddEXT : AtomicFloat32MinMaxEXT;
}

} // namespace

void ModuleWriter::requireForAtomic(Op Opcode, Type *Value) {
  bool Adds = Opcode == Op::AtomicFAddEXT;
  bool Bounds = Opcode == Op::AtomicFMinEXT || Opcode == Op::AtomicFMaxEXT;
  if (Adds)
    B.imply(Extension::SPV_EXT_shader_atomic_float_add);
  if (Value->getScalarType()->isHalfTy() &&
      (lengthOf(Value) == 2 || lengthOf(Value) == 4) &&
      (Adds || Bounds || Opcode == Op::AtomicExchange)) {
    if (Bounds)
      B.imply(Extension::SPV_EXT_shader_atomic_float_min_max);
    return B.require(Capability::AtomicFloat16VectorNV);
  }
  if (!Value->isIntegerTy() && !Value->isFloatingPointTy())
    fail("SPIR-V has no atomics on " + toString(*Value));
  type(Value);
  if (Adds || Bounds)
    return B.require(floatAtomicCapability(Adds, Value));

  bool OnlyMoves =
      is_contained({Op::AtomicLoad, Op::AtomicStore, Op::AtomicExchange,
                    Op::AtomicCompareExchange, Op::AtomicCompareExchangeWeak},
                   Opcode);
  if (Value->isIntegerTy(64))
    B.require(Capability::Int64Atomics);
  else if (Value->isBFloatTy())
    B.require(Capability::AtomicBFloat16LoadStoreINTEL);
  else if (Value->isIntegerTy(16) &&
           Opts.allows(Extension::SPV_INTEL_16bit_atomics))
    B.require(OnlyMoves ? Capability::AtomicInt16CompareExchangeINTEL
                        : Capability::Int16AtomicsINTEL);
}

void ModuleWriter::requireForArithmetic(Type *Ty) {
  if (Ty->getScalarType()->isBFloatTy()) {
    type(Ty);
    B.require(Capability::BFloat16ArithmeticINTEL);
  }
}

/// For an instruction that gives floating-point values.
void ModuleWriter::requireForResult(const Instruction &I) {
  if (I.getType()->getScalarType()->isHalfTy())
    B.require(Capability::Float16);
  if (!Opts.allows(Extension::SPV_INTEL_rounded_divide_sqrt))
    return;
  const auto *Call = dyn_cast<CallInst>(&I);
  const BuiltinCallee *Builtin =
      Call ? Known.builtin(Call->getCalledFunction()) : nullptr;
  bool Rounds = Builtin ? Builtin->Opcode == Op::FDiv ||
                              Builtin->ExtOpcode == spv::OpenCLStd::Sqrt
                        : I.getOpcode() == Instruction::FDiv;
  if (Rounds && B.isDecorated(id(&I), spv::Decoration::FPRoundingMode))
    B.require(Capability::RoundedDivideSqrtINTEL);
}

void ModuleWriter::requireForOpaqueType(TargetExtType *Ty, Op Opcode) {
  ArrayRef<unsigned> Params = Ty->int_params();
  if (Opcode == Op::TypeImage) {
    enum { Dim, Depth, Arrayed, Multisampled, Sampled, Format, Access };
    B.require(Capability::ImageBasic);
    if (Params.size() > Access &&
        spv::AccessQualifier(Params[Access]) == spv::AccessQualifier::ReadWrite)
      B.require(Capability::ImageReadWrite);
    // Bindless images have such a type without the extension.
    if (is_contained(Ty->type_params(), Type::getInt64Ty(Ty->getContext())) &&
        B.allows(Capability::Int64ImageEXT))
      B.require(Capability::Int64ImageEXT);
    if (Params[Multisampled])
      B.require(Capability::ImageMipmap);
  } else if (asMatrix(Ty)) {
    enum { Scope, Rows, Columns, Use };
    checkRule(Params[Scope] <= Word(spv::Scope::Invocation), Opcode,
              "has no scope " + Twine(Params[Scope]));
    checkRule(spv::lookup(spv::CooperativeMatrixUse(Params[Use])), Opcode,
              "has no use " + Twine(Params[Use]));
    if (componentOf(Ty)->isBFloatTy())
      B.require(Capability::BFloat16CooperativeMatrixKHR);
    if (componentOf(Ty)->isIntegerTy(4) && B.has(Capability::Int4TypeINTEL))
      B.require(Capability::Int4CooperativeMatrixINTEL);
  }
}

void ModuleWriter::requireForBuiltin(const CallInst &Call,
                                     const BuiltinCallee &Builtin) {
  Op Opcode = Builtin.Opcode;
  if (Call.arg_empty())
    return;
  Type *First = Call.getArgOperand(0)->getType();
  if (isAtomic(Opcode))
    return requireForAtomic(Opcode, atomicValueType(Call, Opcode));
  if (Builtin.Rounding &&
      (Opcode == Op::FDiv || Builtin.ExtOpcode == spv::OpenCLStd::Sqrt))
    B.require(Capability::RoundedDivideSqrtINTEL);
  if (Opcode >= Op::SDot && Opcode <= Op::SUDotAccSat)
    return B.require(dotInputCapability(First));
  if (Opcode >= Op::GroupNonUniformIAdd &&
      Opcode <= Op::GroupNonUniformLogicalXor)
    return B.require(constantArgument(Call, 1) ==
                             Word(spv::GroupOperation::ClusteredReduce)
                         ? Capability::GroupNonUniformClustered
                         : Capability::GroupNonUniformArithmetic);
  if (Opcode >= Op::IsNan && Opcode <= Op::FUnordGreaterThanEqual &&
      Opcode != Op::Select)
    return requireForArithmetic(First);

  switch (Opcode) {
  case Op::ExtInst:
    requireForArithmetic(First);
    if (Builtin.ExtOpcode == spv::OpenCLStd::Printf && First->isPointerTy() &&
        First->getPointerAddressSpace() != addrspace::Constant)
      B.require(Extension::SPV_EXT_relaxed_printf_string_address_space,
                "a printf format outside the constant address space");
    return;
  case Op::Dot:
    if (componentOf(First)->isBFloatTy())
      B.require(Capability::BFloat16DotProductKHR);
    return;
  case Op::ControlBarrier:
    if (constantArgument(Call, 0) == Word(spv::Scope::Device) &&
        B.allows(Capability::DeviceBarrierINTEL))
      B.require(Capability::DeviceBarrierINTEL);
    return;
  case Op::GroupNonUniformBroadcast:
  case Op::GroupNonUniformQuadBroadcast:
    if (!constantArgument(Call, 2))
      B.require(Version::V1_5, "a broadcast from a variable work-item");
    return;
  case Op::ImageQueryLevels:
    return B.require(Capability::ImageMipmap);
  case Op::ImageSampleExplicitLod:
  case Op::ImageRead:
  case Op::ImageWrite: {
    unsigned Mask = Opcode == Op::ImageWrite ? 3 : 2;
    auto Operands =
        spv::ImageOperands(constantArgument(Call, Mask).value_or(0));
    if (Call.arg_size() <= Mask + 1)
      return;
    const auto *Level = dyn_cast<Constant>(Call.getArgOperand(Mask + 1));
    if (hasAny(Operands, spv::ImageOperands::Grad) ||
        (hasAny(Operands, spv::ImageOperands::Lod) &&
         !(Level && Level->isNullValue())))
      B.require(Capability::ImageMipmap);
    return;
  }
  case Op::ConvertFToBF16INTEL:
  case Op::ConvertBF16ToFINTEL:
  case Op::RoundFToTF32INTEL:
    B.require(Opcode);
    checkConversion(Opcode, First, Call.getType());
    if (asMatrix(First))
      B.require(Opcode == Op::RoundFToTF32INTEL
                    ? Capability::CooperativeMatrixTF32ComponentTypeINTEL
                    : Capability::CooperativeMatrixBFloat16ComponentTypeINTEL);
    return;
  case Op::FSigmoidINTEL:
    return checkRule(First == Call.getType() && First->isFPOrFPVectorTy() &&
                         First->getScalarSizeInBits() <= 32,
                     Opcode,
                     "takes and gives one type of half, bfloat or float");
  case Op::ConvertHandleToImageINTEL:
  case Op::ConvertHandleToSamplerINTEL:
  case Op::ConvertHandleToSampledImageINTEL: {
    checkRule(First == SizeType, Opcode, "takes a handle as wide as a pointer");
    auto *Result = dyn_cast<TargetExtType>(Call.getType());
    return checkRule(Result && "ConvertHandleTo" +
                                       Result->getName().substr(6).str() +
                                       "INTEL" ==
                                   nameOf(Opcode),
                     Opcode, "cannot give " + toString(*Call.getType()));
  }
  case Op::TaskSequenceCreateINTEL:
    return checkTaskSequence(Call);
  case Op::SubgroupScaledMatrixMultiplyAccumulateINTEL:
    return B.require(Capability::SubgroupMatrixMultiplyAccumulateINTEL);
  default:
    return;
  }
}

} // namespace spirv_bridge
