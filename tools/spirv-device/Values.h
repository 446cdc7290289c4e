// Kernel arguments as the command line writes them, and buffers as it prints
// them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_SPIRV_DEVICE_VALUES_H
#define SPIRV_BRIDGE_SPIRV_DEVICE_VALUES_H

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace spirv_bridge::device_tool {

struct ElementType {
  enum class Kind : uint8_t { Signed, Unsigned, Float };
  llvm::StringLiteral Name;
  Kind Is;
  unsigned Size;
};

/// A scalar, a vector or a buffer.
struct Item {
  const ElementType *Type = nullptr;
  bool IsBuffer = false;
  /// The buffer has one element for each hardware-thread slot.
  bool PerSlot = false;
  /// A buffer's length, where it is given.
  std::optional<size_t> Count;
  /// One element to repeat, or all of them.
  std::string Bytes;
};

/// Parses `T:VALUES` or `T[COUNT]:VALUES`; throws on anything else.
Item parseItem(llvm::StringRef Text);

/// Prints each element after a space, floats with just enough digits.
void printElements(llvm::raw_ostream &OS, const ElementType &Type,
                   llvm::StringRef Bytes);

} // namespace spirv_bridge::device_tool

#endif
