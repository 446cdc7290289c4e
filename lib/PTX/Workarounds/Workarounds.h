// Rewrites of valid IR that something beneath us gets wrong.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_PTX_WORKAROUNDS_WORKAROUNDS_H
#define SPIRV_BRIDGE_PTX_WORKAROUNDS_WORKAROUNDS_H

#include "llvm/IR/Module.h"

namespace spirv_bridge::ptx {

void preserveNullPointers(llvm::Module &M);
void flattenInitializers(llvm::Module &M);
std::string avoidAssemblerFaults(llvm::StringRef PTX);

} // namespace spirv_bridge::ptx

#endif // SPIRV_BRIDGE_PTX_WORKAROUNDS_WORKAROUNDS_H
