// What the command line asks for.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef LLVM_SPIRV_COMMANDLINE_H
#define LLVM_SPIRV_COMMANDLINE_H

#include "spirv-bridge/Binary.h"
#include "spirv-bridge/Options.h"

namespace llvm_spirv {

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
  Action What = Action::Forward;
  std::string Input = "-";
  /// Empty to derive it from Input.
  std::string Output;
  /// By name, which outweighs what --spirv-preserve-auxdata implies.
  bool ForbidsNonSemantic = false;
  spirv_bridge::WriteOptions Write;
  spirv_bridge::ReadOptions Read;
  bool TextFormat = false;
  bool TextualIR = false;
  bool Disassemble = false;
  bool Validate = false;
  bool Trace = false;
  /// As given; checking them needs the module.
  std::string SpecConstants;
  bool SelectVariants = false;
  spirv_bridge::VariantTarget Device;
  std::string VariantOutput;
};

/// Ends the process on a mistake, and after --help or --version.
Request parseCommandLine(int Argc, char **Argv);

} // namespace llvm_spirv

#endif // LLVM_SPIRV_COMMANDLINE_H
