// Rewrites OpenCL C builtins as SPIR-V friendly IR.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Builtins.h"

namespace spirv_bridge {

void lowerBuiltins(llvm::Module &, const WriteOptions &) {}

} // namespace spirv_bridge
