// The arguments of one call of a builtin, whose types nothing has checked yet.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_IR_BUILTINCALL_H
#define SPIRV_BRIDGE_IR_BUILTINCALL_H

#include "llvm/IR/Constants.h"

#include <optional>

namespace spirv_bridge {

/// A base for Site, which has `arguments()`, and a `require(bool)` that fails
/// in its own words. Each accessor fails for an argument that is missing or of
/// another kind.
template <typename Site> class BuiltinCall {
public:
  llvm::Value *arg(unsigned Index) const {
    site().require(Index < site().arguments().size());
    return site().arguments()[Index];
  }
  llvm::Value *integer(unsigned Index) const {
    site().require(arg(Index)->getType()->isIntegerTy());
    return arg(Index);
  }
  /// An integer or a floating-point number, or a vector of them.
  llvm::Value *number(unsigned Index) const {
    llvm::Type *Ty = arg(Index)->getType();
    site().require(Ty->isIntOrIntVectorTy() || Ty->isFPOrFPVectorTy());
    return arg(Index);
  }
  llvm::Value *pointer(unsigned Index) const {
    site().require(arg(Index)->getType()->isPointerTy());
    return arg(Index);
  }
  /// Nothing unless the argument is a constant integer.
  std::optional<uint64_t> constant(unsigned Index) const {
    auto *Known = llvm::dyn_cast<llvm::ConstantInt>(arg(Index));
    return Known ? std::optional(Known->getLimitedValue()) : std::nullopt;
  }

private:
  friend Site;
  BuiltinCall() = default;
  const Site &site() const { return static_cast<const Site &>(*this); }
};

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_IR_BUILTINCALL_H
