// Finds what each value of a module may point to, and which of the module's
// objects other modules and the host may reach.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_LEGALIZE_LINKING_POINTSTO_H
#define SPIRV_BRIDGE_LEGALIZE_LINKING_POINTSTO_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"

#include <memory>

namespace spirv_bridge {

class PointsTo {
public:
  /// Stands for all code and memory behind some of the module's symbols. What
  /// is behind one border knows nothing of what passes another.
  using Border = unsigned;
  /// Behind it lie the arguments of kernels, and memory at computed addresses.
  static constexpr Border Host = 0;
  using BorderMap =
      llvm::function_ref<std::optional<Border>(const llvm::GlobalValue &)>;

  struct Targets {
    /// Functions, variables and allocas.
    llvm::SmallSetVector<llvm::Value *, 4> Objects;
    /// Those whose own memory or functions are among the targets.
    llvm::SmallSetVector<Border, 2> Borders;
  };

  /// Null if the answer would take too long, by the size of the module.
  static std::unique_ptr<PointsTo> compute(llvm::Module &M, BorderMap BorderOf);
  virtual ~PointsTo() = default;

  /// V is an operand of one of the module's instructions.
  virtual Targets targetsOf(const llvm::Value &V) const = 0;
  virtual Targets reachedFrom(Border Outside) const = 0;
};

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_LEGALIZE_LINKING_POINTSTO_H
