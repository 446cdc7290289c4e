// The forms of output that the translator's API leaves to its caller.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_COMMANDLINE_OUTPUT_H
#define SPIRV_BRIDGE_COMMANDLINE_OUTPUT_H

#include "spirv-bridge/Binary.h"

#include "llvm/ADT/SmallString.h"

namespace llvm {
class Module;
} // namespace llvm

namespace spirv_bridge::command_line {

/// Textual IR, or else bitcode.
llvm::SmallString<0> serialize(const llvm::Module &M, bool AsText);

// Programs parse the two listings, so their wording is fixed.
std::string listing(llvm::ArrayRef<SpecConstant> Constants);
std::string listing(const ModuleSummary &Summary);

} // namespace spirv_bridge::command_line

#endif // SPIRV_BRIDGE_COMMANDLINE_OUTPUT_H
