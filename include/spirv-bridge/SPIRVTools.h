// Assembly and validation through the programs of SPIRV-Tools. Those stop at
// the first token that SPIRV-Headers does not publish, so these functions show
// them stand-ins for such tokens.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_SPIRVTOOLS_H
#define SPIRV_BRIDGE_SPIRVTOOLS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace spirv_bridge {

/// Runs a program such as spirv-val with Input as its standard input, and
/// returns its standard output.
using ProgramRunner = llvm::function_ref<llvm::Expected<std::string>(
    llvm::StringRef Program, llvm::ArrayRef<llvm::StringRef> Arguments,
    llvm::StringRef Input)>;

/// Returns the bytes of a binary. Its version is 1.6, unless Assembly starts
/// with the comment in which spirv-dis states another.
llvm::Expected<std::string> assemble(llvm::StringRef Assembly,
                                     ProgramRunner Run);

llvm::Expected<std::string> disassemble(llvm::StringRef Binary,
                                        ProgramRunner Run);

/// Applies checkExtensionRules and then spirv-val. Of an unpublished
/// instruction it checks the capability and that the operands exist.
llvm::Error validate(llvm::StringRef Binary, ProgramRunner Run);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_SPIRVTOOLS_H
