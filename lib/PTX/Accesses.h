// Finds all the accesses to a private variable or a parameter by value.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_PTX_ACCESSES_H
#define SPIRV_BRIDGE_PTX_ACCESSES_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Argument.h"

#include <optional>
#include <vector>

namespace spirv_bridge::ptx {

struct Access {
  /// The address operand of a load, a store, a copy or a fill.
  llvm::Use *Address;
  /// Nothing if it is known only at run time.
  std::optional<int64_t> Offset;
  uint64_t Size;
  bool Writes;
};

/// Nothing if there may be others, or if an address may also lead elsewhere.
std::optional<std::vector<Access>> accessesTo(llvm::Value &Object,
                                              const llvm::DataLayout &Layout);

/// Whether it is a structure by value that the kernel never changes.
bool isUnchangedStructure(llvm::Argument &Param);

/// Starts numbers the pointers that are the starts of different allocations.
/// Returns whether it changed the kernel.
bool separateAllocations(llvm::Function &Kernel,
                         const llvm::DenseMap<llvm::Value *, unsigned> &Starts);

} // namespace spirv_bridge::ptx

#endif // SPIRV_BRIDGE_PTX_ACCESSES_H
