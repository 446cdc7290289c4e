// The rules of SPV_INTEL_hw_thread_queries, for both directions.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BUILTINS_HWTHREADS_H
#define SPIRV_BRIDGE_BUILTINS_HWTHREADS_H

#include "Binary/Grammar.h"
#include "spirv-bridge/Options.h"

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Module;
} // namespace llvm

namespace spirv_bridge {

bool isHWThreadQuery(spv::BuiltIn Variable);

/// Revision 1's id within a sub-device has the token that revision 2 gave to
/// the global id. Only this name tells them apart.
inline constexpr llvm::StringLiteral LocalHWThreadId =
    "__spirv_BuiltInHWThreadIDINTEL";

bool isLocalHWThreadId(llvm::StringRef Symbol);

/// Fails, or warns, for the queries that M uses in call or variable form.
void checkHWThreadQueries(const llvm::Module &M, const CommonOptions &Opts,
                          bool IsAllowed);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_BUILTINS_HWTHREADS_H
