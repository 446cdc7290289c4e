// Runs the programs of SPIRV-Tools.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_TOOLS_PROGRAMS_H
#define SPIRV_BRIDGE_TOOLS_PROGRAMS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace spirv_bridge::tools {

/// Returns the program's standard output, or its errors as one line.
llvm::Expected<std::string>
runProgram(llvm::StringRef Name, llvm::ArrayRef<llvm::StringRef> Arguments,
           llvm::StringRef Input);

} // namespace spirv_bridge::tools

#endif // SPIRV_BRIDGE_TOOLS_PROGRAMS_H
