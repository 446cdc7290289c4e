// The walk that replaces each value of an illegal type by a list of parts.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_LEGALIZE_VALUES_SPLITTER_H
#define SPIRV_BRIDGE_LEGALIZE_VALUES_SPLITTER_H

#include "Legalize/Passes.h"

namespace spirv_bridge {

using Parts = std::vector<llvm::Value *>;

class Splitter {
public:
  void run(llvm::Function &F);

protected:
  Splitter(Rebuilder &R, Split Kind) : R(R), Kind(Kind) {}
  ~Splitter() = default;

  virtual Parts splitConstant(llvm::Constant *C) = 0;
  /// Returns the parts of I, or I's replacement alone if its type stays. Phis,
  /// and selects with one condition, do not come here.
  virtual Parts visit(llvm::Instruction &I) = 0;

  bool splits(llvm::Type *Ty) { return R.Types.splitOf(Ty) == Kind; }
  /// Valid until the walk ends.
  llvm::ArrayRef<llvm::Value *> partsOf(llvm::Value *V);
  /// A copy to change. It is free along a chain of insertions.
  Parts takeParts(llvm::Value *V);
  [[noreturn]] void refuse(llvm::Instruction &I);

  Rebuilder &R;

private:
  Parts split(llvm::Instruction &I);
  void moveDebugUses(llvm::Instruction &I, const Parts &New);

  Split Kind;
  llvm::DenseMap<llvm::Value *, Parts> Known;
};

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_LEGALIZE_VALUES_SPLITTER_H
