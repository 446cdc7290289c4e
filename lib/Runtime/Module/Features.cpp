// What types and instructions need of a device. The rules follow those of the
// translator's aspect pass, as far as SPIR-V shows.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/ModuleIndex.h"

#include <algorithm>
#include <bit>

namespace spirv_bridge::runtime::detail {
using spv::Instruction;
using spv::Op;

namespace {

/// Beyond any argument that a driver takes; it keeps the sums from overflowing.
constexpr uint64_t MaxKnownSize = 1 << 30;

uint64_t alignUp(uint64_t Offset, uint64_t Alignment) {
  return (Offset + Alignment - 1) / Alignment * Alignment;
}

uint64_t sizeOfMany(uint64_t Each, uint64_t Count) {
  return Count <= MaxKnownSize && Each * Count <= MaxKnownSize ? Each * Count
                                                               : 0;
}

bool onlyMovesValues(Op Opcode) {
  constexpr std::array Moves{Op::Load,
                             Op::Store,
                             Op::Phi,
                             Op::Select,
                             Op::Bitcast,
                             Op::CopyObject,
                             Op::Undef,
                             Op::Variable,
                             Op::Function,
                             Op::FunctionParameter,
                             Op::FunctionCall,
                             Op::FunctionPointerCallINTEL,
                             Op::ReturnValue,
                             Op::CompositeConstruct,
                             Op::CompositeExtract,
                             Op::CompositeInsert,
                             Op::VectorShuffle,
                             Op::VectorExtractDynamic,
                             Op::VectorInsertDynamic,
                             Op::Constant,
                             Op::ConstantNull,
                             Op::ConstantComposite,
                             Op::SpecConstant,
                             Op::SpecConstantComposite,
                             Op::ConstantCompositeContinuedINTEL,
                             Op::SpecConstantCompositeContinuedINTEL,
                             Op::CompositeConstructContinuedINTEL};
  return std::ranges::count(Moves, Opcode) != 0;
}

} // namespace

const TypeInfo &ModuleIndex::type(spv::Id Type) const {
  static constexpr TypeInfo Unknown;
  const auto Found = Types.find(Type);
  return Found == Types.end() ? Unknown : Found->second;
}

const TypeInfo &ModuleIndex::typeOfValue(spv::Id Value) const {
  const Instruction Inst = definition(Value);
  return type(Inst ? Inst.resultType() : 0);
}

TypeInfo ModuleIndex::describeType(Instruction Inst) const {
  const uint64_t PointerSize = AddressBits / 8;
  switch (Inst.opcode()) {
  case Op::TypeBool:
    return {.Size = 1};
  case Op::TypeInt:
  case Op::TypeFloat: {
    const uint64_t Size = std::bit_ceil((uint64_t(Inst[2]) + 7) / 8);
    TypeInfo Scalar{.Size = Size, .Alignment = Size};
    // A further operand names an encoding other than IEEE's, such as bfloat16.
    if (Inst.opcode() == Op::TypeFloat && Inst.size() == 3)
      Scalar.OfValue = (Inst[2] == 64 ? feature::Double : 0) |
                       (Inst[2] == 16 ? feature::HalfValue : 0);
    return Scalar;
  }
  case Op::TypeVector: {
    const TypeInfo &Element = type(Inst[2]);
    const uint64_t Size =
        sizeOfMany(Element.Size, std::bit_ceil(uint64_t(Inst[3])));
    return {Element.OfValue, Size, std::max<uint64_t>(Size, 1)};
  }
  case Op::TypeArray: {
    const TypeInfo &Element = type(Inst[2]);
    return {Element.OfValue,
            sizeOfMany(Element.Size, constant(Inst[3]).value_or(0)),
            Element.Alignment};
  }
  case Op::TypePointer:
  case Op::TypeUntypedPointerKHR:
    return {.Size = PointerSize,
            .Alignment = PointerSize,
            .Storage = spv::StorageClass(Inst[2]),
            .Pointee = Inst.size() > 3 ? Inst[3] : 0};
  case Op::TypeImage:
  case Op::TypeSampler:
  case Op::TypeSampledImage:
    return {feature::Image};
  default:
    return {};
  }
}

TypeInfo ModuleIndex::describeStruct(const Unit &Definition) const {
  const bool Packed = decorations(Definition.First[1]).Packed;
  TypeInfo Struct;
  bool SizeKnown = true;
  for (Instruction Inst = Definition.First; Inst != Definition.End;
       Inst = Inst.next())
    for (const spv::Id Id : Inst.from(Inst == Definition.First ? 2 : 1)) {
      const TypeInfo &Member = type(Id);
      const uint64_t Alignment = Packed ? 1 : Member.Alignment;
      Struct.OfValue |= Member.OfValue;
      Struct.Size = alignUp(Struct.Size, Alignment) + Member.Size;
      Struct.Alignment = std::max(Struct.Alignment, Alignment);
      SizeKnown &= Member.Size != 0;
    }
  Struct.Size =
      SizeKnown ? sizeOfMany(1, alignUp(Struct.Size, Struct.Alignment)) : 0;
  return Struct;
}

Features ModuleIndex::featuresOfVariable(Instruction Inst) const {
  const bool Typed = Inst.opcode() == Op::Variable;
  const spv::Id Held = Typed             ? type(Inst[1]).Pointee
                       : Inst.size() > 4 ? Inst[4]
                                         : 0;
  Features Found = type(Held).OfValue & (feature::Double | feature::Image);
  const Decorations &Said = decorations(Inst[2]);
  if (spv::StorageClass(Inst[3]) == spv::StorageClass::CrossWorkgroup &&
      !Said.Constant && !Said.BuiltIn)
    Found |= feature::SharedVariable;
  const bool IsMax =
      Said.BuiltIn == spv::BuiltIn::MaxHWThreadIDPerSubDeviceINTEL;
  const bool IsThreadId = Said.BuiltIn == spv::BuiltIn::GlobalHWThreadIDINTEL;
  if (IsMax || IsThreadId || Said.BuiltIn == spv::BuiltIn::SubDeviceIDINTEL)
    Found |= feature::HWThreads;
  if (IsMax || (IsThreadId && Said.NamedLocalThreadId))
    Found |= feature::HWThreadMax;
  return Found;
}

Features ModuleIndex::featuresOf(Instruction Inst,
                                 std::span<const spv::Id> Operands) const {
  const spv::Token *Known = spv::lookup(Inst.opcode());
  if (!Known)
    return 0;
  const std::string_view Name = Known->name();
  if (Name.starts_with("Type")) {
    const Features Of = type(Inst.result()).OfValue;
    return (Of & feature::Double ? feature::DoubleType : 0) |
           (Of & feature::HalfValue ? feature::HalfType : 0) |
           (Of & feature::Image ? feature::ImageType : 0);
  }

  Features Found = type(Inst.resultType()).OfValue;
  Features Touched = Found;
  for (const spv::Id Operand : Operands)
    Touched |= typeOfValue(Operand).OfValue;
  if ((Touched & feature::HalfValue) && !onlyMovesValues(Inst.opcode()))
    Found |= feature::HalfArithmetic;

  if (Inst.opcode() == Op::Variable || Inst.opcode() == Op::UntypedVariableKHR)
    Found |= featuresOfVariable(Inst);
  if (Name.starts_with("Atomic")) {
    const TypeInfo &Value = Inst.opcode() == Op::AtomicStore
                                ? typeOfValue(Inst[4])
                                : type(Inst.resultType());
    if (Value.Size == 8)
      Found |= feature::Atomic64;
  }
  return Found;
}

} // namespace spirv_bridge::runtime::detail
