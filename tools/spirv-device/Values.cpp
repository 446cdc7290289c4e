// Converts between the text and the bytes of numbers.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Values.h"
#include "CommandLine/Numbers.h"
#include "Commands.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

#include <charconv>

using namespace llvm;

namespace spirv_bridge::device_tool {
namespace {

using enum ElementType::Kind;
constexpr std::array<ElementType, 11> Types{{
    {"i8", Signed, 1},
    {"i16", Signed, 2},
    {"i32", Signed, 4},
    {"i64", Signed, 8},
    {"u8", Unsigned, 1},
    {"u16", Unsigned, 2},
    {"u32", Unsigned, 4},
    {"u64", Unsigned, 8},
    {"f16", Float, 2},
    {"f32", Float, 4},
    {"f64", Float, 8},
}};

std::optional<uint64_t> parseBits(const ElementType &Type, StringRef Text) {
  using namespace command_line;
  unsigned Width = Type.Size * 8;
  if (Type.Is == Float)
    return parseFloat(Text, floatOfWidth(Width));
  return Type.Is == Signed ? parseInteger(Text, minIntN(Width), maxIntN(Width))
                           : parseInteger(Text, 0, maxUIntN(Width));
}

std::string parseElements(const ElementType &Type, StringRef List) {
  std::string Bytes;
  for (StringRef Text : split(List, ',')) {
    std::optional<uint64_t> Bits = parseBits(Type, Text.trim());
    if (!Bits)
      fail("'" + Text + "' is not a number that fits " + Type.Name);
    Bytes.append(reinterpret_cast<const char *>(&*Bits), Type.Size);
  }
  return Bytes;
}

std::string readElements(const ElementType &Type, StringRef Path) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    fail("cannot read '" + Path + "': " + File.getError().message());
  size_t Size = (*File)->getBufferSize();
  if (Size == 0 || Size % Type.Size)
    fail("'" + Path + "' has " + Twine(Size) +
         " bytes, which is not one or more " + Type.Name + " elements");
  return (*File)->getBuffer().str();
}

void parseLength(Item &Buffer, StringRef Text) {
  size_t Count = 0;
  Buffer.IsBuffer = true;
  Buffer.PerSlot = Text == "slots";
  if (Buffer.PerSlot || Text.empty())
    return;
  if (Text.getAsInteger(10, Count) || Count == 0)
    fail("'" + Text +
         "' is not a buffer length; use a positive number or 'slots'");
  Buffer.Count = Count;
}

} // namespace

Item parseItem(StringRef Text) {
  auto [Head, Values] = Text.split(':');
  Item Result;
  Head = Head.trim();
  if (Head.consume_back("]")) {
    if (!Head.contains('['))
      fail("'" + Text + "' has a ']' without a '['");
    parseLength(Result, Head.split('[').second.trim());
    Head = Head.split('[').first;
  }
  const auto *Type = find_if(
      Types, [&](const ElementType &Each) { return Each.Name == Head; });
  if (Type == Types.end())
    fail("'" + Text +
         "' does not start with a type; write it like i32:5 or "
         "f32[64], with i8 to i64, u8 to u64, f16, f32 or f64");
  Result.Type = Type;

  bool HasLength = Result.Count || Result.PerSlot;
  if (Values.empty() && !HasLength)
    fail("'" + Text + "' needs values after a ':'");
  Result.Bytes = Values.consume_front("@")
                     ? readElements(*Type, Values)
                     : parseElements(*Type, Values.empty() ? "0" : Values);
  size_t Given = Result.Bytes.size() / Type->Size;
  if (HasLength && Given != 1 && Given != Result.Count)
    fail("'" + Text + "' has " + Twine(Given) +
         " values; give one for all elements, or one for each");
  // A vector of three takes the room of four.
  if (!Result.IsBuffer && Given == 3)
    Result.Bytes.resize(4 * Type->Size);
  return Result;
}

void printElements(raw_ostream &OS, const ElementType &Type, StringRef Bytes) {
  for (size_t Offset = 0; Offset < Bytes.size(); Offset += Type.Size) {
    uint64_t Bits = 0;
    std::memcpy(&Bits, Bytes.data() + Offset, Type.Size);
    OS << ' ';
    if (Type.Is != Float) {
      APInt(Type.Size * 8, Bits).print(OS, Type.Is == Signed);
      continue;
    }
    APFloat Value(command_line::floatOfWidth(Type.Size * 8),
                  APInt(Type.Size * 8, Bits));
    std::array<char, 32> Text{};
    char *First = Text.data(), *Last = First + Text.size();
    char *End = Type.Size == 8
                    ? std::to_chars(First, Last, Value.convertToDouble()).ptr
                    : std::to_chars(First, Last, Value.convertToFloat()).ptr;
    OS << StringRef(First, End - First);
  }
}

} // namespace spirv_bridge::device_tool
