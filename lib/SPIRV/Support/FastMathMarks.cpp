// The text of a mark: a prefix, and the flags as two hexadecimal digits.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/FastMathMarks.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

constexpr StringLiteral Prefix = "fast!";
constexpr unsigned Digits = 2;

/// From the lowest bit. Modules keep these, so LLVM's own order does not serve.
constexpr struct {
  bool (FastMathFlags::*Get)() const;
  void (FastMathFlags::*Set)(bool);
} Bits[] = {
    {&FastMathFlags::noNaNs, &FastMathFlags::setNoNaNs},
    {&FastMathFlags::noInfs, &FastMathFlags::setNoInfs},
    {&FastMathFlags::noSignedZeros, &FastMathFlags::setNoSignedZeros},
    {&FastMathFlags::allowReciprocal, &FastMathFlags::setAllowReciprocal},
    {&FastMathFlags::allowContract, &FastMathFlags::setAllowContract},
    {&FastMathFlags::allowReassoc, &FastMathFlags::setAllowReassoc},
    {&FastMathFlags::approxFunc, &FastMathFlags::setApproxFunc},
};

} // namespace

std::string formatFastMathMark(FastMathFlags Flags) {
  unsigned Mask = 0;
  for (auto [Index, Bit] : enumerate(Bits))
    Mask |= (Flags.*Bit.Get)() << Index;
  return Prefix.str() + utohexstr(Mask, /*LowerCase=*/true, Digits);
}

std::optional<FastMathFlags> parseFastMathMark(StringRef Name) {
  unsigned Mask = 0;
  if (Name.size() != Prefix.size() + Digits || !Name.consume_front(Prefix) ||
      Name.getAsInteger(16, Mask))
    return std::nullopt;
  FastMathFlags Flags;
  for (auto [Index, Bit] : enumerate(Bits))
    (Flags.*Bit.Set)(Mask >> Index & 1);
  return Flags;
}

} // namespace spirv_bridge
