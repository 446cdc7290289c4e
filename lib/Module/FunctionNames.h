// Keeps a driver from reading a meaning into the names of functions.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_MODULE_FUNCTIONNAMES_H
#define SPIRV_BRIDGE_MODULE_FUNCTIONNAMES_H

#include "Module/Index.h"

namespace spirv_bridge::spv {

/// An OpName means nothing, so spirv-link leaves two modules' static functions
/// with the same. PoCL and Intel's CPU runtime then call the first for both.
/// They also take a function called spirv.llvm_X for an intrinsic, and fail if
/// linking has made it internal. Returns the module without such names; empty
/// if it has none.
std::vector<Word> withoutMisleadingNames(const Index &Module);

} // namespace spirv_bridge::spv

#endif // SPIRV_BRIDGE_MODULE_FUNCTIONNAMES_H
