// Parses --spec-const and checks it against the module.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CommandLine/SpecConstants.h"
#include "CommandLine/Numbers.h"
#include "Support/Failure.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace spirv_bridge::command_line {
namespace {

constexpr StringLiteral Types[] = {"i1",  "i8",  "i16", "i32", "i64", "u8",
                                   "u16", "u32", "u64", "f16", "f32", "f64"};

/// Type is a letter and a width, such as "i32".
unsigned widthOf(StringRef Type) {
  unsigned Width = 0;
  Type.drop_front().getAsInteger(10, Width);
  return Width;
}

/// SPIR-V's integers have no sign, so an `i` type takes both ranges.
std::optional<uint64_t> integerBits(StringRef Text, char Kind, unsigned Width) {
  if (Width == 1 && (Text == "true" || Text == "false"))
    return Text == "true";
  std::optional<uint64_t> Bits =
      parseInteger(Text, Kind == 'u' ? 0 : minIntN(Width), maxUIntN(Width));
  return Bits ? std::optional(*Bits & maxUIntN(Width)) : std::nullopt;
}

std::optional<uint64_t> bitsOf(StringRef Text, StringRef Type) {
  unsigned Width = widthOf(Type);
  bool AreBits =
      Text.starts_with_insensitive("0x") && !Text.contains_insensitive('p');
  return Type[0] == 'f' && !AreBits ? parseFloat(Text, floatOfWidth(Width))
                                    : integerBits(Text, Type[0], Width);
}

SpecValue parseItem(StringRef Item, ArrayRef<SpecConstant> InModule) {
  auto Refuse = [&](const Twine &Cause) {
    fail("invalid --spec-const '" + Item + "': " + Cause);
  };
  SmallVector<StringRef, 2> Fields;
  size_t IdEnd = Item.find_first_of("=:");
  if (IdEnd != StringRef::npos)
    Item.substr(IdEnd + 1).split(Fields, ':');
  if (Fields.size() != 2 && (Fields.size() != 1 || Item[IdEnd] != '='))
    Refuse("expected ID=VALUE, ID=TYPE:VALUE or ID:TYPE:VALUE");
  uint32_t Id = 0;
  if (Item.take_front(IdEnd).getAsInteger(10, Id))
    Refuse("the id must be a 32-bit unsigned number");
  const auto *Constant =
      find_if(InModule, [&](const auto &C) { return C.SpecId == Id; });
  if (Constant == InModule.end())
    Refuse("the module has no constant with this id; llvm-spirv "
           "--spec-const-info lists them");

  unsigned Width = widthOf(Constant->Type);
  if (Width == 0 || Width > 64)
    Refuse("a constant of type " + Constant->Type + " cannot be set");
  StringRef Text = Fields.back();
  std::string Type = Constant->Type;
  if (Fields.size() == 2) {
    Type = Fields[0];
    if (!is_contained(Types, Type))
      Refuse("the type must be i1, i8 to i64, u8 to u64, f16, f32 or f64");
    if (divideCeil(widthOf(Type), 8) != Constant->Size)
      Refuse("the constant is an " + Constant->Type +
             ", which differs in size");
  } else if (!is_contained(Types, Type) ||
             parseInteger(Text, INT64_MIN, UINT64_MAX)) {
    // Without a type, a whole number gives the constant's bits.
    Type[0] = 'i';
  }
  std::optional<uint64_t> Bits = bitsOf(Text, Type);
  if (!Bits)
    Refuse("'" + Text + "' is not a value of type " + Type);
  // As in OpenCL, any byte but 0 makes a boolean true.
  if (Width == 1)
    return {Id, Constant->Size, *Bits != 0};
  // An integer of 4 bits has the size of an i8.
  if (Width < widthOf(Type) && !isUIntN(Width, *Bits) &&
      (Text[0] != '-' || !isIntN(Width, SignExtend64(*Bits, widthOf(Type)))))
    Refuse("'" + Text + "' does not fit the constant, an " + Constant->Type);
  return {Id, Constant->Size, *Bits & maxUIntN(Width)};
}

} // namespace

std::vector<SpecValue> parseSpecConstants(StringRef Items,
                                          ArrayRef<SpecConstant> InModule) {
  SmallVector<StringRef> List;
  SplitString(Items, List);
  std::vector<SpecValue> Values;
  for (StringRef Item : List)
    Values.push_back(parseItem(Item, InModule));
  return Values;
}

} // namespace spirv_bridge::command_line
