// The table of flags.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_COMMANDLINE_FLAGS_H
#define SPIRV_BRIDGE_COMMANDLINE_FLAGS_H

#include "CommandLine.h"

namespace spirv_bridge::command_line {

/// One use of a flag. The accessors throw Failure if the value is unfit.
struct FlagUse {
  /// As typed, with its dashes.
  llvm::StringRef Spelling;
  llvm::StringRef Syntax;
  std::optional<llvm::StringRef> Value;

  bool boolean() const;
  /// The position of the value among the alternatives in Syntax, "a|b|c".
  template <typename Enum> Enum choice() const { return Enum(choiceIndex()); }
  uint32_t number() const;
  std::vector<uint32_t> numbers() const;

private:
  unsigned choiceIndex() const;
};

/// Flags are listed by group in --help.
enum class Group { Action, Both, Forward, Reverse, Variants, NoEffect };

struct Flag {
  Group Section;
  llvm::StringLiteral Name;
  /// Empty for a switch, which takes =true or =false; in brackets if optional.
  llvm::StringLiteral Syntax;
  llvm::StringLiteral Help;
  void (*Apply)(Request &, const FlagUse &);

  bool needsValue() const { return !Syntax.empty() && Syntax[0] != '['; }
};

llvm::ArrayRef<Flag> allFlags();

/// "; did you mean ...?" if one of Known is close to Typed, or else nothing.
std::string suggest(llvm::StringRef Typed, llvm::ArrayRef<std::string> Known);

} // namespace spirv_bridge::command_line

#endif // SPIRV_BRIDGE_COMMANDLINE_FLAGS_H
