// The commands of spirv-device. Each returns the exit status, or throws.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_SPIRV_DEVICE_COMMANDS_H
#define SPIRV_BRIDGE_SPIRV_DEVICE_COMMANDS_H

#include "spirv-bridge/runtime/runtime.hpp"

#include "llvm/Support/JSON.h"
#include "llvm/Support/raw_ostream.h"

namespace spirv_bridge::device_tool {

/// A kernel that a device cannot run; any other failure is ExitError.
inline constexpr int ExitUnsupported = 1;
inline constexpr int ExitError = 2;

struct RunOptions {
  std::vector<std::string> Files, Libraries, Arguments, SpecConstants, Saves;
  std::string Kernel, Global, Local, Offset, BuildOptions;
};

int list(llvm::raw_ostream &OS, bool Verbose, bool AsJSON);
int check(llvm::raw_ostream &OS, const std::string &File,
          const std::vector<std::string> &Libraries, bool AsJSON);
int run(llvm::raw_ostream &OS, const RunOptions &Options);
/// Replaces the process. `Command` ends with a null pointer.
int exec(char **Command);

[[noreturn]] inline void fail(const llvm::Twine &Cause) {
  throw std::runtime_error(Cause.str());
}

/// The SPIR-V of a file in any form, linked with that of the libraries.
std::string readBinary(const std::string &File,
                       const std::vector<std::string> &Libraries);

/// File only names the module in an error.
runtime::spirv_module loadModule(const std::string &File,
                                 llvm::StringRef Binary);

std::string explainNoDevice();
/// The selected devices; throws when there is none.
std::vector<runtime::device> requireDevices();

/// Drivers and modules may give names in any encoding.
inline std::string asUTF8(const std::string &Text) {
  return llvm::json::isUTF8(Text) ? Text : llvm::json::fixUTF8(Text);
}

llvm::json::Array namesOf(const std::vector<runtime::aspect> &Aspects);

} // namespace spirv_bridge::device_tool

#endif
