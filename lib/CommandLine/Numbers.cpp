// Parses a number, and refuses one that its type would cut.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CommandLine/Numbers.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/Support/Error.h"

using namespace llvm;

namespace spirv_bridge::command_line {

std::optional<uint64_t> parseInteger(StringRef Text, int64_t Lowest,
                                     uint64_t Highest) {
  bool Negative = Text.consume_front("-");
  if (!Negative)
    Text.consume_front("+");
  // A leading zero does not make a number octal.
  unsigned Radix = Text.consume_front_insensitive("0x") ? 16 : 10;
  uint64_t Magnitude = 0;
  if (Text.getAsInteger(Radix, Magnitude) ||
      Magnitude > (Negative ? -uint64_t(Lowest) : Highest))
    return std::nullopt;
  return Negative ? -Magnitude : Magnitude;
}

const fltSemantics &floatOfWidth(unsigned Width) {
  if (Width == 16)
    return APFloat::IEEEhalf();
  return Width == 32 ? APFloat::IEEEsingle() : APFloat::IEEEdouble();
}

std::optional<uint64_t> parseFloat(StringRef Text, const fltSemantics &Type) {
  APFloat Value(Type);
  std::optional<APFloat::opStatus> Status = expectedToOptional(
      Value.convertFromString(Text, APFloat::rmNearestTiesToEven));
  if (!Status || *Status & APFloat::opOverflow ||
      (*Status & APFloat::opInexact && Value.isZero()))
    return std::nullopt;
  return Value.bitcastToAPInt().getZExtValue();
}

} // namespace spirv_bridge::command_line
