// LLVM's verifier, for both directions. It checks a call's attributes and an
// access's TBAA tag anew at each instruction, though a module has few distinct
// ones. So it is shown only the first of each.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_SUPPORT_VERIFY_H
#define SPIRV_BRIDGE_SUPPORT_VERIFY_H

#include <optional>
#include <string>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace spirv_bridge {

struct CommonOptions;

struct Verdict {
  /// The first line of the verifier's report, unless the module is valid.
  std::optional<std::string> Fault;
  /// The function that has the fault, if one does.
  const llvm::Function *Where = nullptr;
  bool DroppedDebugInfo = false;
};

/// Debug info that is invalid is dropped, with a warning.
Verdict verifyAndRepair(llvm::Module &M, const CommonOptions &Opts);

/// For a module that is about to become SPIR-V, which has no TBAA. M need not
/// be valid.
void dropRepeatedTBAA(llvm::Module &M);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_SUPPORT_VERIFY_H
