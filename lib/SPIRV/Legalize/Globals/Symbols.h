// Settles what IR says of a function or variable as a whole, before any pass
// reasons about it: each property gets a form that SPIR-V has, is safe to drop,
// or is refused.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_LEGALIZE_GLOBALS_SYMBOLS_H
#define SPIRV_BRIDGE_LEGALIZE_GLOBALS_SYMBOLS_H

#include "spirv-bridge/Options.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace spirv_bridge {

void prepareSymbols(llvm::Module &M, const WriteOptions &Opts);

/// May replace F; see Calls/ManyParameters.cpp.
void packParameters(llvm::Function &F);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_LEGALIZE_GLOBALS_SYMBOLS_H
