// How the tools read their input, in any of its forms.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_TOOLS_READINPUT_H
#define SPIRV_BRIDGE_TOOLS_READINPUT_H

#include "CommandLine/Input.h"
#include "Programs.h"

namespace spirv_bridge::tools {

/// "-" is standard input. Throws Failure. For SPIR-V in any form, go on with
/// `binary(runProgram)`.
command_line::Input readInput(llvm::StringRef Path);

} // namespace spirv_bridge::tools

#endif // SPIRV_BRIDGE_TOOLS_READINPUT_H
