// Carries out what a command line asks for, from bytes to bytes. The tool adds
// files to this, and the C API its border.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_COMMANDLINE_ACTION_H
#define SPIRV_BRIDGE_COMMANDLINE_ACTION_H

#include "CommandLine/CommandLine.h"
#include "CommandLine/Input.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/IR/Module.h"

namespace spirv_bridge {
class ModuleIndex;
struct SpecConstant;
} // namespace spirv_bridge

namespace spirv_bridge::command_line {

/// What only some callers have.
struct Services {
  /// For assembly and validation.
  ProgramRunner RunProgram = nullptr;
  /// Those of the input, for -r.
  const ModuleIndex *Index = nullptr;
  const std::vector<SpecConstant> *Constants = nullptr;
  /// Is told the name of each step that has ended.
  llvm::function_ref<void(llvm::StringRef)> AfterStep = nullptr;
  /// Runs LLVM's reader, which crashes on some damaged files.
  llvm::function_ref<void(llvm::function_ref<void()>)> Guard = nullptr;
};

struct Outcome {
  /// They lie in the input or in one of the next two, since a copy of a large
  /// module takes time.
  llvm::StringRef Bytes;
  llvm::SmallString<0> Made;
  /// The module that was written, or that --fnvar-spec-enable has left.
  std::vector<uint32_t> Words;
  /// What ends the name of the output's file, unless -o gives one. Empty for
  /// output that is meant to be shown.
  std::string Suffix;
  /// False if the input was only to be validated.
  bool HasOutput = true;
  /// The caller decides when to destroy it: that is slow, and unsafe if LLVM
  /// was left in mid-step.
  std::unique_ptr<llvm::Module> IR;
};

/// Throws Failure.
void carryOut(Request R, Input &In, llvm::LLVMContext &Context,
              const Services &With, Outcome &Out);

} // namespace spirv_bridge::command_line

#endif // SPIRV_BRIDGE_COMMANDLINE_ACTION_H
