// What types and instructions need of a device: the rules of Binary/Needs.h,
// and those for capabilities that the grammar does not tie to a token.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/Barriers.h"
#include "Module/Usage.h"

#include "Binary/Opcodes.h"

#include <algorithm>

namespace spirv_bridge::core {
using spv::Instruction;
using spv::Op;

namespace {

Features featuresOfUse(needs::Values Kinds, needs::Use How) {
  Features Found = 0;
  for (size_t I = 0; I < needs::Rules.size(); ++I)
    if (needs::Rules[I].applies(Kinds, How))
      Found |= feature::ofRule(I);
  return Found;
}

} // namespace

std::string_view hostNameOf(const spv::Index &Module, spv::Id Variable) {
  using enum spv::Decoration;
  for (const spv::Decoration Kind : {HostAccessINTEL, LegacyHostAccessINTEL})
    if (const auto *Said = Module.decoration(Variable, Kind))
      return Said->string(1);
  return {};
}

spv::Id UsageGraph::typeOfValue(spv::Id Value) const {
  const Instruction Inst = Module.find(Value);
  return Inst ? Inst.resultType() : 0;
}

UsageGraph::Contents UsageGraph::describeType(Instruction Inst) const {
  switch (Inst.opcode()) {
  case Op::TypeFloat:
    // A further operand names an encoding other than IEEE's, such as bfloat16.
    if (Inst.size() > 3)
      return {0, spv::FPEncoding(Inst[3]) == spv::FPEncoding::BFloat16KHR};
    return {Inst[2] == 64   ? needs::Double
            : Inst[2] == 16 ? needs::Half
                            : needs::Values()};
  case Op::TypeVector:
    return TypeContents.lookup(Inst[2]);
  case Op::TypeArray:
    return {TypeContents.lookup(Inst[2]).Holds};
  case Op::TypeStruct: {
    Contents All;
    for (const spv::Id Member : Module.constituents(Inst[1]))
      All.Holds |= TypeContents.lookup(Member).Holds;
    return All;
  }
  case Op::TypeImage:
  case Op::TypeSampler:
  case Op::TypeSampledImage:
    return {needs::ImageOrSampler};
  default:
    return {};
  }
}

Features UsageGraph::featuresOfType(Instruction Inst) const {
  const Contents Is = TypeContents.lookup(Inst[1]);
  Features Found = (Is.Holds & needs::Double ? feature::DoubleType : 0) |
                   (Is.Holds & needs::Half ? feature::HalfType : 0) |
                   (Is.Holds & needs::ImageOrSampler ? feature::ImageType : 0) |
                   (Is.IsBFloat ? feature::BFloatType : 0);
  if (Inst.opcode() == Op::TypeInt &&
      (Inst[2] != Types[Inst[1]].Size * 8 || Inst[2] > 64))
    Found |= feature::OddInteger;
  if (Inst.opcode() != Op::TypeVector)
    return Found;
  if (std::ranges::count(std::array{2U, 3U, 4U, 8U, 16U}, Inst[3]) == 0)
    Found |= feature::OddVector;
  const Instruction Element = Module.find(Inst[2]);
  return Found | (Element && spv::isPointerType(Element.opcode())
                      ? feature::PointerVector
                      : 0);
}

Features UsageGraph::featuresOfVariable(Instruction Inst) const {
  Features Found = featuresOfUse(
      TypeContents.lookup(Module.heldType(Inst)).Holds, needs::Use::Move);
  const spv::Id Name = Inst[2];
  std::optional<spv::BuiltIn> Builtin;
  if (const auto *Said = Module.decoration(Name, spv::Decoration::BuiltIn))
    Builtin = spv::BuiltIn((*Said)[0]);
  const auto Storage = spv::StorageClass(Inst[3]);
  // The host may write what kernels cannot.
  if (Storage == spv::StorageClass::CrossWorkgroup && !Builtin &&
      (!Module.decoration(Name, spv::Decoration::Constant) ||
       !hostNameOf(Module, Name).empty()))
    Found |= feature::SharedVariable;
  if (Storage == spv::StorageClass::Workgroup && !Builtin)
    Found |= feature::LocalVariable;
  // Revision 1's local id and revision 2's global id differ in name alone.
  constexpr std::string_view LocalId = "__spirv_BuiltInHWThreadIDINTEL";
  const bool IsMax = Builtin == spv::BuiltIn::MaxHWThreadIDPerSubDeviceINTEL;
  const bool IsThreadId = Builtin == spv::BuiltIn::GlobalHWThreadIDINTEL;
  if (IsMax || IsThreadId || Builtin == spv::BuiltIn::SubDeviceIDINTEL)
    Found |= feature::HWThreads;
  if (IsMax || (IsThreadId && (Module.name(Name) == LocalId ||
                               Module.symbolName(Name) == LocalId)))
    Found |= feature::HWThreadMax;
  return Found;
}

Features UsageGraph::featuresOf(Instruction Inst,
                                std::span<const spv::Id> Operands) const {
  const spv::Token *Known = spv::lookup(Inst.opcode());
  if (!Known)
    return 0;
  if (spv::isType(*Known))
    return featuresOfType(Inst);

  const bool HasResult = !spv::isContinuation(Inst.opcode());
  const spv::Id Type = HasResult ? Inst.resultType() : 0;
  const Contents Result = TypeContents.lookup(Type);
  needs::Values Touched = Result.Holds;
  bool TouchesBFloat = Result.IsBFloat;
  for (const spv::Id Operand : Operands) {
    const Contents Is = TypeContents.lookup(typeOfValue(Operand));
    Touched |= Is.Holds;
    TouchesBFloat |= Is.IsBFloat;
  }
  Features Found = Result.Holds & needs::Half ? feature::HalfValue : 0;
  if (spv::isAtomic(Inst.opcode())) {
    const uint64_t Size =
        Types[Inst.opcode() == Op::AtomicStore ? typeOfValue(Inst[4]) : Type]
            .Size;
    Touched |= Size == 8 ? needs::WideAtomic : 0;
    Found |= Size == 2 ? feature::Atomic16 : 0;
  }
  const needs::Use How = needs::useOf(Inst.opcode());
  Found |= featuresOfUse(Touched, How);
  if (TouchesBFloat && How == needs::Use::Compute)
    Found |= feature::BFloatArithmetic;

  if (Inst.opcode() == Op::ControlBarrier) {
    Found |= feature::Barrier;
    const auto Number = [&](spv::Id Name) {
      return Module.is(Name, Op::ConstantNull) ? 0 : Module.constant(Name);
    };
    if (const std::optional<uint64_t> Execution = Number(Inst[1]);
        Execution && spv::waitsBeyondWorkGroup(*Execution, Number(Inst[3])))
      Found |= feature::DeviceBarrier;
  }
  if (spv::isVariable(Inst.opcode()))
    Found |= featuresOfVariable(Inst);
  const spv::Id Name = HasResult ? Inst.result() : 0;
  if (const std::optional<spv::Symbol> Linkage = Module.linkage(Name);
      Linkage && Linkage->Kind == spv::LinkageType::Import &&
      !Module.decoration(Name, spv::Decoration::BuiltIn) &&
      !Module.definitionOfImport(Name))
    Found |= feature::Import;
  if (Module.decoration(Name, spv::Decoration::SpecId))
    Found |= feature::SpecConstant;
  return Found;
}

} // namespace spirv_bridge::core
