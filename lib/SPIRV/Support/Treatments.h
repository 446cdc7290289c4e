// What may become of each decoration, execution mode and bit of a mask, in both
// directions.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_SUPPORT_TREATMENTS_H
#define SPIRV_BRIDGE_SUPPORT_TREATMENTS_H

#include "Binary/Grammar.h"

namespace spirv_bridge {

enum class Treatment : uint8_t {
  /// Results depend on it. It is translated, and options that forbid it are an
  /// error.
  Essential,
  /// It is translated where the other side has words for it and the options
  /// allow them, and is otherwise safe to drop.
  Hint,
  /// It has a meaning that the other side cannot keep.
  Refused,
  /// No list names it, so it is refused as well.
  Unlisted,
};

Treatment treatmentOf(spv::OperandKind Kind, spv::Word Value);
template <spv::Enumerant T> bool isEssential(T Value) {
  return treatmentOf(kindOf(Value), spv::Word(Value)) == Treatment::Essential;
}

/// Fails unless Value, or each bit of a mask, is essential or a hint.
void checkTreatment(spv::OperandKind Kind, spv::Word Value);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_SUPPORT_TREATMENTS_H
