// The public face of the text format, and what a module says about itself.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/Text.h"
#include "Support/Failure.h"
#include "spirv-bridge/Binary.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// Visits what precedes the functions, and says where a failure happened.
void forEachDeclaration(const spv::BinaryModule &Module,
                        function_ref<void(spv::Instruction)> Visit) {
  for (spv::Instruction Inst : Module) {
    if (Inst.opcode() == spv::Op::Function)
      return;
    try {
      Visit(Inst);
    } catch (const Failure &Cause) {
      Module.fail(Inst, Cause.what());
    }
  }
}

std::vector<SpecConstant> specConstantsOf(const spv::BinaryModule &Module) {
  std::map<spv::Id, uint32_t> SpecIds;
  std::map<spv::Id, SpecConstant> Scalars;
  std::vector<SpecConstant> Found;
  forEachDeclaration(Module, [&](spv::Instruction Inst) {
    using enum spv::Op;
    switch (Inst.opcode()) {
    case Decorate:
      if (spv::Decoration(Inst[2]) == spv::Decoration::SpecId)
        SpecIds[Inst[1]] = Inst[3];
      break;
    case GroupDecorate:
      if (SpecIds.contains(Inst[1]))
        for (spv::Id Target : Inst.from(2))
          SpecIds[Target] = SpecIds[Inst[1]];
      break;
    case TypeBool:
      Scalars[Inst[1]] = {0, 1, "i1"};
      break;
    case TypeInt:
    case TypeFloat:
      Scalars[Inst[1]] = {0, Inst[2] / 8 + (Inst[2] % 8 != 0),
                          (Inst.opcode() == TypeInt ? "i" : "f") +
                              std::to_string(Inst[2])};
      break;
    case SpecConstant:
    case SpecConstantTrue:
    case SpecConstantFalse:
      if (!SpecIds.contains(Inst[2]))
        break;
      if (!Scalars.contains(Inst[1]))
        fail("its type is no scalar");
      Found.emplace_back(Scalars[Inst[1]]).SpecId = SpecIds[Inst[2]];
      break;
    default:
      break;
    }
  });
  return Found;
}

ModuleSummary summaryOf(const spv::BinaryModule &Module) {
  ModuleSummary Summary{Version(Module.version())};
  forEachDeclaration(Module, [&](spv::Instruction Inst) {
    switch (Inst.opcode()) {
    case spv::Op::Capability: {
      const spv::Token *Known = spv::lookup(spv::Capability(Inst[1]));
      Summary.Capabilities.push_back(Known ? std::string(Known->legacyName())
                                           : std::to_string(Inst[1]));
      break;
    }
    case spv::Op::Extension:
      Summary.Extensions.emplace_back(Inst.string(1));
      break;
    case spv::Op::ExtInstImport:
      Summary.InstructionSets.emplace_back(Inst.string(2));
      break;
    case spv::Op::MemoryModel:
      Summary.AddressingModel = spv::nameOf(spv::AddressingModel(Inst[1]));
      Summary.MemoryModel = spv::nameOf(spv::MemoryModel(Inst[2]));
      break;
    default:
      break;
    }
  });
  if (Summary.MemoryModel.empty())
    fail("invalid SPIR-V: the module has no OpMemoryModel");
  return Summary;
}

} // namespace

Expected<std::string> toText(StringRef Binary) {
  return catchFailure([&]() -> Expected<std::string> {
    return spv::printText(spv::BinaryModule(Binary));
  });
}

Expected<std::vector<uint32_t>> fromText(StringRef Text) {
  return catchFailure([&]() -> Expected<std::vector<uint32_t>> {
    return spv::parseText(Text);
  });
}

Expected<std::vector<SpecConstant>> listSpecConstants(StringRef Binary) {
  return catchFailure([&]() -> Expected<std::vector<SpecConstant>> {
    return specConstantsOf(spv::BinaryModule(Binary));
  });
}

Expected<ModuleSummary> summarize(StringRef Binary) {
  return catchFailure([&]() -> Expected<ModuleSummary> {
    return summaryOf(spv::BinaryModule(Binary));
  });
}

} // namespace spirv_bridge
