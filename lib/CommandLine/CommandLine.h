// What the command line asks for.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_COMMANDLINE_COMMANDLINE_H
#define SPIRV_BRIDGE_COMMANDLINE_COMMANDLINE_H

#include "spirv-bridge/Binary.h"
#include "spirv-bridge/Options.h"

namespace spirv_bridge::command_line {

enum class Action {
  Forward,
  Reverse,
  Regularize,
  ToText,
  ToBinary,
  ListSpecConstants,
  Report,
};

struct Request {
  /// The text of --help or --version, which outweigh the rest.
  std::string Answer;
  Action What = Action::Forward;
  std::string Input = "-";
  /// Empty to derive it from Input.
  std::string Output;
  /// By name, which outweighs what --spirv-preserve-auxdata implies.
  bool ForbidsNonSemantic = false;
  WriteOptions Write;
  ReadOptions Read;
  bool TextFormat = false;
  bool TextualIR = false;
  bool Disassemble = false;
  bool Validate = false;
  bool Trace = false;
  /// As given; checking them needs the module.
  std::string SpecConstants;
  bool SelectVariants = false;
  VariantTarget Device;
  std::string VariantOutput;
};

/// Throws Failure on a mistake. OnWarning also goes into the options.
Request
parseCommandLine(llvm::ArrayRef<const char *> Args,
                 const std::function<void(std::string_view)> &OnWarning);

} // namespace spirv_bridge::command_line

#endif // SPIRV_BRIDGE_COMMANDLINE_COMMANDLINE_H
