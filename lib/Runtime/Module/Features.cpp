// What types and instructions need of a device: the rules of Binary/Needs.h,
// and those for capabilities that the grammar does not tie to a token.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/ModuleIndex.h"

#include "Binary/Opcodes.h"

#include <algorithm>
#include <bit>

namespace spirv_bridge::core {
using spv::Instruction;
using spv::Op;

namespace {

uint64_t sizeOfMany(uint64_t Each, uint64_t Count) {
  return Each != 0 && Count > MaxKnownSize / Each ? MaxKnownSize : Each * Count;
}

Features featuresOfUse(needs::Values Kinds, needs::Use How) {
  Features Found = 0;
  for (size_t I = 0; I < needs::Rules.size(); ++I)
    if (needs::Rules[I].applies(Kinds, How))
      Found |= feature::ofRule(I);
  return Found;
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
      Scalar.Holds = (Inst[2] == 64 ? needs::Double : 0) |
                     (Inst[2] == 16 ? needs::Half : 0);
    Scalar.IsBFloat = Inst.opcode() == Op::TypeFloat && Inst.size() > 3 &&
                      spv::FPEncoding(Inst[3]) == spv::FPEncoding::BFloat16KHR;
    return Scalar;
  }
  case Op::TypeVector: {
    const TypeInfo &Element = type(Inst[2]);
    const uint64_t Size =
        sizeOfMany(Element.Size, std::bit_ceil(uint64_t(Inst[3])));
    return {.Holds = Element.Holds,
            .Size = Size,
            .Alignment = std::max<uint64_t>(Size, 1),
            .IsBFloat = Element.IsBFloat};
  }
  case Op::TypeArray: {
    const TypeInfo &Element = type(Inst[2]);
    return {Element.Holds,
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
    return {needs::ImageOrSampler};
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
      Struct.Holds |= Member.Holds;
      Struct.Size =
          sizeOfMany(1, alignUp(Struct.Size, Alignment) + Member.Size);
      Struct.Alignment = std::max(Struct.Alignment, Alignment);
      SizeKnown &= Member.Size != 0;
    }
  Struct.Size =
      SizeKnown ? sizeOfMany(1, alignUp(Struct.Size, Struct.Alignment)) : 0;
  return Struct;
}

spv::Id ModuleIndex::heldType(Instruction Variable) const {
  if (Variable.opcode() == Op::Variable)
    return type(Variable[1]).Pointee;
  return Variable.size() > 4 ? Variable[4] : 0;
}

Features ModuleIndex::featuresOfType(Instruction Inst) const {
  const TypeInfo &Is = type(Inst.result());
  Features Found = (Is.Holds & needs::Double ? feature::DoubleType : 0) |
                   (Is.Holds & needs::Half ? feature::HalfType : 0) |
                   (Is.Holds & needs::ImageOrSampler ? feature::ImageType : 0) |
                   (Is.IsBFloat ? feature::BFloatType : 0);
  if (Inst.opcode() == Op::TypeInt && (Inst[2] != Is.Size * 8 || Inst[2] > 64))
    Found |= feature::OddInteger;
  if (Inst.opcode() != Op::TypeVector)
    return Found;
  if (std::ranges::count(std::array{2U, 3U, 4U, 8U, 16U}, Inst[3]) == 0)
    Found |= feature::OddVector;
  return Found | (type(Inst[2]).Storage ? feature::PointerVector : 0);
}

Features ModuleIndex::featuresOfVariable(Instruction Inst) const {
  Features Found = featuresOfUse(type(heldType(Inst)).Holds, needs::Use::Move);
  const Decorations &Said = decorations(Inst[2]);
  const auto Storage = spv::StorageClass(Inst[3]);
  if (Storage == spv::StorageClass::CrossWorkgroup && !Said.Constant &&
      !Said.BuiltIn)
    Found |= feature::SharedVariable;
  if (Storage == spv::StorageClass::Workgroup && !Said.BuiltIn)
    Found |= feature::LocalVariable;
  // Revision 1's local id and revision 2's global id differ in name alone.
  constexpr std::string_view LocalId = "__spirv_BuiltInHWThreadIDINTEL";
  const bool IsMax =
      Said.BuiltIn == spv::BuiltIn::MaxHWThreadIDPerSubDeviceINTEL;
  const bool IsThreadId = Said.BuiltIn == spv::BuiltIn::GlobalHWThreadIDINTEL;
  if (IsMax || IsThreadId || Said.BuiltIn == spv::BuiltIn::SubDeviceIDINTEL)
    Found |= feature::HWThreads;
  if (IsMax ||
      (IsThreadId && (Said.Name == LocalId || Said.LinkageName == LocalId)))
    Found |= feature::HWThreadMax;
  return Found;
}

Features ModuleIndex::featuresOf(Instruction Inst,
                                 std::span<const spv::Id> Operands) const {
  const spv::Token *Known = spv::lookup(Inst.opcode());
  if (!Known)
    return 0;
  const std::string_view Name = Known->name();
  if (Name.starts_with("Type"))
    return featuresOfType(Inst);

  const TypeInfo &Result = type(Inst.resultType());
  needs::Values Touched = Result.Holds;
  bool TouchesBFloat = Result.IsBFloat;
  for (const spv::Id Operand : Operands) {
    const TypeInfo &Is = typeOfValue(Operand);
    Touched |= Is.Holds;
    TouchesBFloat |= Is.IsBFloat;
  }
  Features Found = Result.Holds & needs::Half ? feature::HalfValue : 0;
  if (spv::isAtomic(Inst.opcode())) {
    const uint64_t Size =
        (Inst.opcode() == Op::AtomicStore ? typeOfValue(Inst[4]) : Result).Size;
    Touched |= Size == 8 ? needs::WideAtomic : 0;
    Found |= Size == 2 ? feature::Atomic16 : 0;
  }
  const needs::Use How = needs::useOf(Inst.opcode());
  Found |= featuresOfUse(Touched, How);
  if (TouchesBFloat && How == needs::Use::Compute)
    Found |= feature::BFloatArithmetic;

  if (Inst.opcode() == Op::ControlBarrier)
    Found |= feature::Barrier;
  if (isVariable(Inst.opcode()))
    Found |= featuresOfVariable(Inst);
  const Decorations &Said = decorations(Inst.result());
  if (Said.Imported && !Said.BuiltIn)
    Found |= feature::Import;
  return Found | (Said.SpecId ? feature::SpecConstant : 0);
}

} // namespace spirv_bridge::core
