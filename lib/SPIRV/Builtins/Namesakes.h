// Drivers turn instructions into calls of OpenCL C's builtins, by name. A
// function of the module that has such a name would get those calls.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BUILTINS_NAMESAKES_H
#define SPIRV_BRIDGE_BUILTINS_NAMESAKES_H

#include "spirv-bridge/Options.h"

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Module;
} // namespace llvm

namespace spirv_bridge {

/// Whether a driver may call a builtin by this name.
bool isNameOfBuiltin(llvm::StringRef Symbol);

/// In a module with a kernel, makes internal those functions that no other
/// module needs, so that the writer can give them another name. Where an export
/// has the name and type of an OpenCL.std instruction that is in use, that use
/// moves to another overload, or is refused.
void hideNamesakes(llvm::Module &M, const WriteOptions &Opts);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_BUILTINS_NAMESAKES_H
