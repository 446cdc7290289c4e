// How the text format spells tokens.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BINARY_TEXTNAMES_H
#define SPIRV_BRIDGE_BINARY_TEXTNAMES_H

#include "Binary/Grammar.h"

namespace spirv_bridge::spv {

/// A set of names: an operand kind, or an extended instruction set.
enum class Vocabulary : uint8_t {
  None,
  Opcode,
  Capability,
  Decoration,
  Linkage,
  HostAccess,
  InitMode,
  OpenCLStd,
  Debug,
  AuxData,
};

Vocabulary vocabularyOfImport(std::string_view SetName);

/// The names that apply to the next word of an instruction whose first words
/// are Before. OpExtInst is left to the caller, who knows the imports.
Vocabulary vocabularyAfter(std::span<const Word> Before);

/// Empty if Value has no name, and so is written as a number.
std::string_view textName(Vocabulary Names, Word Value);
std::optional<Word> textValue(Vocabulary Names, std::string_view Name);

} // namespace spirv_bridge::spv

#endif // SPIRV_BRIDGE_BINARY_TEXTNAMES_H
