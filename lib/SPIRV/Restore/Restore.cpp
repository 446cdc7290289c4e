// Rewrites SPIR-V friendly IR for the target environment.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Restore/Restore.h"

namespace spirv_bridge {

void restoreBuiltins(llvm::Module &, const ReadOptions &) {}

} // namespace spirv_bridge
