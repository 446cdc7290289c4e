// The public face of the text format, and what a module says about itself.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/Text.h"
#include "Support/Failure.h"
#include "Tools/SpecConstants.h"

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

std::vector<SpecConstant> specConstantsOf(const spv::Index &Module) {
  using spv::Op;
  std::vector<SpecConstant> Found;
  for (const spv::Unit &Each : Module.units()) {
    const auto *SpecId =
        Module.decoration(Each.Result, spv::Decoration::SpecId);
    if (!SpecId || !is_contained({Op::SpecConstant, Op::SpecConstantTrue,
                                  Op::SpecConstantFalse},
                                 Each.opcode()))
      continue;
    Module.locate(Each.First, [&] {
      spv::Id Type = Each.First[1];
      bool IsInteger = Module.is(Type, Op::TypeInt);
      if (Module.is(Type, Op::TypeBool))
        return Found.push_back({(*SpecId)[0], 1, "i1"});
      if (!IsInteger && !Module.is(Type, Op::TypeFloat))
        fail("its type is no scalar");
      spv::Word Bits = Module.find(Type)[2];
      Found.push_back({(*SpecId)[0], Bits / 8 + (Bits % 8 != 0),
                       (IsInteger ? "i" : "f") + std::to_string(Bits)});
    });
  }
  return Found;
}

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
    return specConstantsOf(spv::Index(Binary));
  });
}

Expected<ModuleSummary> summarize(StringRef Binary) {
  return catchFailure([&]() -> Expected<ModuleSummary> {
    return summaryOf(spv::BinaryModule(Binary));
  });
}

} // namespace spirv_bridge
