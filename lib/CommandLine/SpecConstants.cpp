// Parses --spec-const and checks it against the module.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SpecConstants.h"
#include "Support/Failure.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace spirv_bridge::command_line {
namespace {

/// A leading zero does not make a number octal.
std::optional<uint64_t> integerBits(StringRef Text, unsigned Width) {
  if (Width == 1 && (Text == "true" || Text == "false"))
    return Text == "true";
  bool Negative = Text.consume_front("-");
  unsigned Radix = Text.consume_front_insensitive("0x") ? 16 : 10;
  uint64_t Magnitude = 0;
  if (Text.getAsInteger(Radix, Magnitude) ||
      Magnitude > (Negative ? uint64_t(1) << (Width - 1) : maxUIntN(Width)))
    return std::nullopt;
  return (Negative ? -Magnitude : Magnitude) & maxUIntN(Width);
}

std::optional<uint64_t> floatBits(StringRef Text, unsigned Width) {
  if (Text.starts_with_insensitive("0x") && !Text.contains_insensitive('p'))
    return integerBits(Text, Width);
  APFloat Value(Width == 16   ? APFloat::IEEEhalf()
                : Width == 32 ? APFloat::IEEEsingle()
                              : APFloat::IEEEdouble());
  std::optional<APFloat::opStatus> Status = expectedToOptional(
      Value.convertFromString(Text, APFloat::rmNearestTiesToEven));
  if (!Status || *Status & APFloat::opOverflow)
    return std::nullopt;
  return Value.bitcastToAPInt().getZExtValue();
}

} // namespace

std::map<uint32_t, uint64_t>
parseSpecConstants(StringRef Items, ArrayRef<SpecConstant> InModule) {
  std::map<uint32_t, uint64_t> Values;
  SmallVector<StringRef> List;
  SplitString(Items, List);
  for (StringRef Item : List) {
    auto Refuse = [&](const Twine &Cause) {
      fail("invalid --spec-const '" + Item + "': " + Cause);
    };
    SmallVector<StringRef, 3> Fields;
    Item.split(Fields, ':');
    if (Fields.size() != 3)
      Refuse("expected ID:TYPE:VALUE");
    uint32_t Id = 0;
    if (Fields[0].getAsInteger(10, Id))
      Refuse("the id must be a 32-bit unsigned number");
    const auto *Constant =
        find_if(InModule, [&](const auto &C) { return C.SpecId == Id; });
    if (Constant == InModule.end())
      Refuse("the module has no constant with this id; --spec-const-info "
             "lists them");

    StringRef Type = Fields[1];
    unsigned Width = 0;
    if (!is_contained({"i1", "i8", "i16", "i32", "i64", "f16", "f32", "f64"},
                      Type) ||
        Type.drop_front().getAsInteger(10, Width))
      Refuse("the type must be i1, i8, i16, i32, i64, f16, f32 or f64");
    if (divideCeil(Width, 8) != Constant->Size)
      Refuse("the constant is an " + Constant->Type +
             ", which differs in size");
    std::optional<uint64_t> Bits = Type[0] == 'i'
                                       ? integerBits(Fields[2], Width)
                                       : floatBits(Fields[2], Width);
    if (!Bits)
      Refuse("'" + Fields[2] + "' is not a value of type " + Type);
    Values[Id] = *Bits;
  }
  return Values;
}

} // namespace spirv_bridge::command_line
