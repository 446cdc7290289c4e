// Swaps unpublished capabilities and builtins for stand-ins, and back.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Tools/StandIns.h"
#include "Support/Failure.h"
#include "Tools/HWThreadTokens.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace llvm;

namespace spirv_bridge {
namespace {

/// Copies assembly, but lets Rewrite replace each word outside strings and
/// comments. It also receives the word before.
std::string rewriteWords(
    StringRef Text,
    function_ref<std::string(StringRef Before, StringRef Word)> Rewrite) {
  std::string Out;
  StringRef Before;
  while (!Text.empty()) {
    size_t Size = 1;
    bool IsWord = false;
    if (Text[0] == '"') {
      while (Size < Text.size() && Text[Size] != '"')
        Size += Text[Size] == '\\' ? 2 : 1;
      ++Size;
    } else if (Text[0] == ';') {
      Size = Text.find('\n');
    } else if (!isSpace(Text[0])) {
      Size = Text.find_first_of(" \t\r\n;\"");
      IsWord = true;
    }
    StringRef Piece = Text.take_front(Size);
    Text = Text.substr(Piece.size());
    Out += IsWord ? Rewrite(std::exchange(Before, Piece), Piece) : Piece.str();
  }
  return Out;
}

/// Edit changes the copy of each instruction, and may shorten or empty it.
Expected<std::vector<uint32_t>> rewriteInstructions(
    StringRef Binary,
    function_ref<void(spv::Instruction, std::vector<uint32_t> &)> Edit) {
  return catchFailure([&]() -> Expected<std::vector<uint32_t>> {
    spv::BinaryModule Module(Binary);
    std::vector<uint32_t> Out, Words;
    append_range(Out, Module.words().first(spv::HeaderWords));
    for (spv::Instruction Inst : Module) {
      Words.assign(Inst.data(), Inst.data() + Inst.size());
      try {
        Edit(Inst, Words);
      } catch (const Failure &Cause) {
        Module.fail(Inst, Cause.what());
      }
      append_range(Out, Words);
    }
    return Out;
  });
}

bool isUnpublished(spv::Instruction Inst) {
  return isHWThreadDecoration(Inst) ||
         (Inst.opcode() == spv::Op::Decorate &&
          spv::Decoration(Inst[2]) == spv::Decoration::BuiltIn &&
          spv::BuiltIn(Inst[3]) == spv::BuiltIn::DeviceBarrierValidINTEL);
}

} // namespace

std::string numberUnpublishedTokens(StringRef Assembly) {
  return rewriteWords(Assembly, [](StringRef Before, StringRef Word) {
    const spv::Token *Found = nullptr;
    if (Word.ends_with("INTEL") && Before == "OpCapability")
      Found = spv::lookup(spv::OperandKind::Capability, Word);
    else if (Word.ends_with("INTEL") && Before == "BuiltIn")
      Found = spv::lookup(spv::OperandKind::BuiltIn, Word);
    return Found ? "!" + utostr(Found->Value) : Word.str();
  });
}

// Assembly keeps the binary's order, so a name's place tells whose it is.
Expected<std::vector<uint32_t>> standInsForPrinting(StringRef Binary) {
  return rewriteInstructions(Binary, [](spv::Instruction Inst, auto &Words) {
    if (Inst.opcode() == spv::Op::Capability && Inst.size() == 2)
      Words[1] = spv::Word(spv::Capability::Kernel);
    // spirv-dis derives no variable name from this builtin.
    else if (isUnpublished(Inst))
      Words[3] = spv::Word(spv::BuiltIn::DeviceIndex);
  });
}

Expected<std::string> restoreNames(StringRef Assembly, StringRef Binary) {
  return catchFailure([&]() -> Expected<std::string> {
    spv::BinaryModule Module(Binary);
    std::set<spv::Id> LocalIds;
    for (spv::Instruction Inst : Module)
      LocalIds.insert(namedLocalHWThreadId(Inst));
    std::vector<std::string> Capabilities, BuiltIns;
    for (spv::Instruction Inst : Module) {
      if (Inst.opcode() == spv::Op::Capability)
        Capabilities.push_back(spv::nameOf(spv::Capability(Inst[1])));
      if (Inst.opcode() != spv::Op::Decorate ||
          spv::Decoration(Inst[2]) != spv::Decoration::BuiltIn)
        continue;
      auto Which = spv::BuiltIn(Inst[3]);
      if (Which == spv::BuiltIn::HWThreadIDINTEL && LocalIds.contains(Inst[1]))
        BuiltIns.emplace_back("HWThreadIDINTEL");
      else
        BuiltIns.push_back(spv::nameOf(Which));
    }

    size_t NextCapability = 0, NextBuiltIn = 0;
    return rewriteWords(
        Assembly,
        [&, InDecorate = false](StringRef Before, StringRef Word) mutable {
          if (Word.starts_with("Op"))
            InDecorate = Word == "OpDecorate";
          if (Before == "OpCapability")
            return Capabilities.at(NextCapability++);
          if (Before == "BuiltIn" && InDecorate)
            return BuiltIns.at(NextBuiltIn++);
          return Word.str();
        });
  });
}

Expected<std::vector<uint32_t>> standInsForValidation(StringRef Binary) {
  return rewriteInstructions(Binary, [](spv::Instruction Inst, auto &Words) {
    if (isHWThreadCapability(Inst) || isHWThreadExtension(Inst))
      Words.clear();
    else if (isHWThreadDecoration(Inst))
      Words[3] = spv::Word(spv::BuiltIn::WorkDim);
  });
}

} // namespace spirv_bridge
