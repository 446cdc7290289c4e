// OpenCL's printf: C's, with vectors such as %v4hlf, whose lanes are printed
// with commas between them. What C leaves undefined is safe here. A conversion
// that lacks its argument or its letter is printed as it stands.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/CUDA/Output.h"

#include <algorithm>
#include <bit>
#include <clocale>
#include <cstdio>
#include <utility>

namespace spirv_bridge::core::cuda {
namespace {

struct Lane {
  spirv_bridge_ptx_print_item Item;
  uint64_t Bits;
  std::string_view String;
};

std::vector<Lane> lanesIn(std::span<const uint64_t> Record) {
  std::vector<Lane> Lanes;
  while (Record.size() >= 2) {
    Lane &Next = Lanes.emplace_back(Lane{
        std::bit_cast<spirv_bridge_ptx_print_item>(Record[0]), Record[1], {}});
    Record = Record.subspan(2);
    if (Next.Item.kind != SPIRV_BRIDGE_PTX_PRINT_STRING)
      continue;
    Next.String = {reinterpret_cast<const char *>(Record.data()),
                   std::min<size_t>(Next.Bits, Record.size_bytes())};
    Record = Record.subspan(divideRoundingUp(Next.String.size(), 8));
  }
  return Lanes;
}

template <class T>
void append(std::string &Text, const std::string &Conversion, T Value) {
  std::array<char, 64> Short;
  const int Length =
      std::snprintf(Short.data(), Short.size(), Conversion.c_str(), Value);
  if (Length < int(Short.size())) {
    Text.append(Short.data(), std::max(Length, 0));
    return;
  }
  Text.resize(Text.size() + Length);
  std::snprintf(&Text[Text.size() - Length], size_t(Length) + 1,
                Conversion.c_str(), Value);
}

/// Field is the '%' with the flags, the width and the precision.
void appendLane(std::string &Text, const std::string &Field,
                std::string_view Length, char Letter, const Lane &Value) {
  if (std::string_view("diouxX").find(Letter) != std::string_view::npos) {
    const unsigned Stated = Length == "hh" ? 8 : Length == "h" ? 16 : 64;
    const unsigned Spare =
        64 - std::clamp<unsigned>(Value.Item.bits, 1, Stated);
    const uint64_t High = Value.Bits << Spare;
    if (Letter == 'd' || Letter == 'i')
      append(Text, Field + "ll" + Letter,
             static_cast<long long>(High) >> Spare);
    else
      append(Text, Field + "ll" + Letter,
             static_cast<unsigned long long>(High) >> Spare);
  } else if (Letter == 'c') {
    append(Text, Field + Letter, int(uint8_t(Value.Bits)));
  } else if (Letter == 'p') {
    append(Text, Field + Letter, std::bit_cast<void *>(Value.Bits));
  } else if (Letter == 's') {
    const bool IsString = Value.Item.kind == SPIRV_BRIDGE_PTX_PRINT_STRING;
    append(Text, Field + Letter,
           std::string(IsString ? Value.String : "(null)").c_str());
  } else {
    append(Text, Field + Letter, std::bit_cast<double>(Value.Bits));
  }
}

class Formatter {
public:
  Formatter(std::span<const Lane> All, std::string &Text)
      : Format(All.front().String), Rest(All.subspan(1)), Text(Text) {}

  void run() {
    while (!Format.empty()) {
      const size_t Plain = std::min(Format.find('%'), Format.size());
      Text += Format.substr(0, Plain);
      Format.remove_prefix(Plain);
      const std::string_view Before = Format;
      if (take("%", 1).empty())
        return;
      if (!convert())
        Text += Before.substr(0, Before.size() - Format.size());
    }
  }

private:
  std::string_view take(std::string_view Letters, size_t Most = SIZE_MAX) {
    const std::string_view Taken =
        Format.substr(0, std::min(Most, Format.find_first_not_of(Letters)));
    Format.remove_prefix(Taken.size());
    return Taken;
  }

  std::span<const Lane> nextArgument() {
    size_t Count = 0;
    while (Count < Rest.size() &&
           Rest[Count].Item.argument == Rest[0].Item.argument)
      ++Count;
    return std::exchange(Rest, Rest.subspan(Count)).first(Count);
  }

  /// A width or a precision.
  std::string number() {
    if (take("*", 1).empty())
      return std::string(take("0123456789"));
    const std::span<const Lane> Given = nextArgument();
    return std::to_string(Given.empty() ? 0 : int32_t(Given[0].Bits));
  }

  bool convert() {
    std::string Field = "%";
    Field += take("-+ #0");
    Field += number();
    if (!take(".", 1).empty())
      if (const std::string Precision = number(); !Precision.starts_with('-'))
        Field += "." + Precision;
    if (!take("v", 1).empty())
      take("0123456789");
    const std::string_view Length = take("hlLjzt");
    const std::string_view Letter = take("aAcdeEfFgGinopsuxX%", 1);
    if (Letter == "%") {
      Text += '%';
      return true;
    }
    const std::span<const Lane> Lanes =
        Letter.empty() ? std::span<const Lane>() : nextArgument();
    if (Lanes.empty() || Letter == "n")
      return false;
    for (const Lane &Each : Lanes) {
      if (&Each != Lanes.data())
        Text += ',';
      appendLane(Text, Field, Length, Letter[0], Each);
    }
    return true;
  }

  std::string_view Format;
  std::span<const Lane> Rest;
  std::string &Text;
};

} // namespace

void formatRecord(std::span<const uint64_t> Record, std::string &Text) {
  const std::vector<Lane> Lanes = lanesIn(Record);
  if (Lanes.empty())
    return;
  // The decimal point is a point, whatever locale the program has set.
  static const locale_t Plain = newlocale(LC_ALL_MASK, "C", nullptr);
  const locale_t Programs = uselocale(Plain);
  Formatter(Lanes, Text).run();
  uselocale(Programs);
}

} // namespace spirv_bridge::core::cuda
