// Specialises a module of SPV_INTEL_function_variants for one device.
//
// First the boolean specialization constants are evaluated, which decides each
// condition. Then the module is copied without what a false condition guards
// and what names or decorates that; conditional instructions become plain ones,
// and the conditions ordinary constants.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/Instructions.h"
#include "Support/Failure.h"
#include "Tools/Tokens.h"
#include "spirv-bridge/Binary.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::Id;
using spv::Instruction;
using spv::Op;
using spv::Word;

bool matches(std::optional<Word> Ours, Word Wanted) {
  return !Ours || *Ours == Wanted;
}

bool hasAll(ArrayRef<Word> Ours, std::span<const Word> Wanted) {
  return Ours.empty() ||
         all_of(Wanted, [&](Word W) { return is_contained(Ours, W); });
}

bool compare(Op Opcode, Word Ours, Word Theirs) {
  switch (Opcode) {
  case Op::IEqual:
    return Ours == Theirs;
  case Op::INotEqual:
    return Ours != Theirs;
  case Op::ULessThan:
    return Ours < Theirs;
  case Op::ULessThanEqual:
    return Ours <= Theirs;
  case Op::UGreaterThan:
    return Ours > Theirs;
  case Op::UGreaterThanEqual:
    return Ours >= Theirs;
  default:
    fail("Op" + spv::nameOf(Opcode) + " cannot compare architectures");
  }
}

bool isDecoration(Instruction Inst, spv::Decoration Which) {
  return (Inst.opcode() == Op::Decorate || Inst.opcode() == Op::DecorateId) &&
         spv::Decoration(Inst[2]) == Which;
}

class VariantSelector {
public:
  VariantSelector(const spv::BinaryModule &Module, const VariantTarget &Device,
                  const std::map<uint32_t, uint64_t> &SpecConstants)
      : Module(Module), Device(Device), SpecConstants(SpecConstants),
        Out(Module) {}

  std::vector<Word> run() {
    for (auto Step : {&VariantSelector::evaluate, &VariantSelector::markRemoved,
                      &VariantSelector::copy})
      forEachInstruction(Module,
                         [&](Instruction Inst) { (this->*Step)(Inst); });
    return spv::withoutDeadReferences(
        Out.Words, [&](Id Each) { return !Removed.contains(Each); });
  }

private:
  bool valueOf(Id Condition) const {
    auto Found = Values.find(Condition);
    if (Found == Values.end())
      fail("the condition " + Twine(Condition) +
           " is no boolean constant or logical operation on them");
    return Found->second;
  }

  std::optional<bool> operation(Instruction Inst) const {
    if (!all_of(Inst.from(4), [&](Id Arg) { return Values.contains(Arg); }))
      return std::nullopt;
    auto Arg = [&](unsigned Index) { return valueOf(Inst[4 + Index]); };
    switch (Op(Inst[3])) {
    case Op::LogicalNot:
      return !Arg(0);
    case Op::LogicalAnd:
      return Arg(0) && Arg(1);
    case Op::LogicalOr:
      return Arg(0) || Arg(1);
    case Op::LogicalEqual:
      return Arg(0) == Arg(1);
    case Op::LogicalNotEqual:
      return Arg(0) != Arg(1);
    case Op::Select:
      return Arg(Arg(0) ? 1 : 2);
    default:
      return std::nullopt;
    }
  }

  std::optional<bool> deviceQuery(Instruction Inst) const {
    switch (Inst.opcode()) {
    case Op::SpecConstantTargetINTEL:
      return matches(Device.Target, Inst[3]) &&
             hasAll(Device.Features, Inst.from(4));
    case Op::SpecConstantArchitectureINTEL:
      return matches(Device.Category, Inst[3]) &&
             matches(Device.Family, Inst[4]) &&
             (!Device.Architecture ||
              compare(Op(Inst[5]), *Device.Architecture, Inst[6]));
    case Op::SpecConstantCapabilitiesINTEL:
      return hasAll(Device.Capabilities, Inst.from(3));
    default:
      return std::nullopt;
    }
  }

  void evaluate(Instruction Inst) {
    if (isDecoration(Inst, spv::Decoration::SpecId))
      if (auto Set = SpecConstants.find(Inst[3]); Set != SpecConstants.end())
        Overrides[Inst[1]] = Set->second != 0;

    Op Opcode = Inst.opcode();
    if (std::optional<bool> Answer = deviceQuery(Inst)) {
      Values[Inst[2]] = *Answer;
      Decided.insert(Inst[2]);
    } else if (Opcode == Op::ConstantTrue || Opcode == Op::SpecConstantTrue ||
               Opcode == Op::ConstantFalse || Opcode == Op::SpecConstantFalse) {
      Values[Inst[2]] =
          Overrides.contains(Inst[2])
              ? Overrides[Inst[2]]
              : Opcode == Op::ConstantTrue || Opcode == Op::SpecConstantTrue;
    } else if (Opcode == Op::SpecConstantOp) {
      std::optional<bool> Value = operation(Inst);
      if (!Value)
        return;
      Values[Inst[2]] = *Value;
      if (all_of(Inst.from(4), [&](Id Arg) { return Decided.contains(Arg); }))
        Decided.insert(Inst[2]);
    }
  }

  void markRemoved(Instruction Inst) {
    if (isDecoration(Inst, spv::Decoration::ConditionalINTEL) &&
        !valueOf(Inst[3]))
      Removed.insert(Inst[1]);
    if (!isRemoved(Inst))
      return;
    if (Id Result = Inst.result())
      Removed.insert(Result);
  }

  /// To be called for each instruction in turn.
  bool isRemoved(Instruction Inst) {
    if (Inst.opcode() == Op::FunctionEnd)
      return std::exchange(InRemovedFunction, false);
    bool IsGone = Removed.contains(Inst.result());
    InRemovedFunction |= IsGone && Inst.opcode() == Op::Function;
    return IsGone || InRemovedFunction;
  }

  void copyChosenObject(Instruction Inst) {
    for (unsigned I = 3; I < Inst.size(); I += 2)
      if (valueOf(Inst[I]))
        return Out.write(Op::CopyObject, Inst[1], Inst[2], Inst[I + 1]);
    fail("no variant is for this device");
  }

  bool isOwnDeclaration(Instruction Inst) const {
    if (Inst.opcode() == Op::Extension)
      return Inst.string(1) ==
             spv::nameOf(spv::Extension::SPV_INTEL_function_variants);
    return Inst.opcode() == Op::Capability &&
           is_contained({spv::Capability::FunctionVariantsINTEL,
                         spv::Capability::SpecConditionalINTEL},
                        spv::Capability(Inst[1]));
  }

  void copy(Instruction Inst) {
    if (isRemoved(Inst) || isOwnDeclaration(Inst) ||
        isDecoration(Inst, spv::Decoration::ConditionalINTEL))
      return;
    if (Decided.contains(Inst.result()))
      return Out.write(Values[Inst[2]] ? Op::ConstantTrue : Op::ConstantFalse,
                       Inst.from(1).first(2));
    switch (Inst.opcode()) {
    case Op::ConditionalCapabilityINTEL:
      if (valueOf(Inst[1]))
        Out.write(Op::Capability, Inst.from(2));
      return;
    case Op::ConditionalExtensionINTEL:
      if (valueOf(Inst[1]))
        Out.write(Op::Extension, Inst.from(2));
      return;
    case Op::ConditionalEntryPointINTEL:
      if (valueOf(Inst[1]))
        Out.write(Op::EntryPoint, Inst.from(2));
      return;
    case Op::ConditionalCopyObjectINTEL:
      return copyChosenObject(Inst);
    default:
      return Out.copy(Inst);
    }
  }

  const spv::BinaryModule &Module;
  const VariantTarget &Device;
  const std::map<uint32_t, uint64_t> &SpecConstants;
  std::map<Id, bool> Values, Overrides;
  /// The constants that depend on the device alone.
  std::set<Id> Decided;
  std::set<Id> Removed;
  bool InRemovedFunction = false;
  spv::Encoder Out;
};

} // namespace

Expected<std::vector<uint32_t>>
selectVariants(StringRef Binary, const VariantTarget &Device,
               const std::map<uint32_t, uint64_t> &SpecConstants) {
  return catchFailure([&]() -> Expected<std::vector<uint32_t>> {
    spv::BinaryModule Module(Binary);
    return VariantSelector(Module, Device, SpecConstants).run();
  });
}

} // namespace spirv_bridge
