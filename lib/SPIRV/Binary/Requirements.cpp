// Writes and parses the entries of the requirements record.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/Requirements.h"
#include "Binary/Failure.h"

#include <algorithm>
#include <charconv>

namespace spirv_bridge::spv {
namespace {

constexpr std::string_view Prefix = "spirv-bridge.requirements/";
/// In the order of RequirementsEntry::Subject.
constexpr std::array<std::string_view, 3> Subjects{"kernel", "function",
                                                   "type"};

[[noreturn]] void reject(const std::string &Cause) {
  throw Failure("the requirements record is damaged: " + Cause);
}

/// Removes the text up to and with the next Mark, and returns it without.
std::string_view take(std::string_view &Text, char Mark) {
  std::string_view Piece = Text.substr(0, Text.find(Mark));
  Text.remove_prefix(std::min(Piece.size() + 1, Text.size()));
  return Piece;
}

template <typename Integer>
std::optional<Integer> toNumber(std::string_view Text) {
  Integer Value = 0;
  const char *End = Text.data() + Text.size();
  auto [Stop, Error] = std::from_chars(Text.data(), End, Value);
  return Error == std::errc() && Stop == End ? std::optional(Value)
                                             : std::nullopt;
}

template <typename Integer>
Integer parseNumber(std::string_view Key, std::string_view Text) {
  if (auto Value = toNumber<Integer>(Text))
    return *Value;
  reject("'" + std::string(Key) + "' holds something other than a number");
}

std::vector<uint32_t> parseNumbers(std::string_view Key,
                                   std::string_view List) {
  std::vector<uint32_t> Numbers;
  while (!List.empty())
    Numbers.push_back(parseNumber<uint32_t>(Key, take(List, ',')));
  return Numbers;
}

AspectMarks parseMarks(std::string_view Key, std::string_view List) {
  AspectMarks Marks;
  while (!List.empty()) {
    std::string_view Item = take(List, ','), Name;
    if (Item.find(':') != std::string_view::npos) {
      Name = take(Item, ':');
      if (!isValidAspectName(Name))
        reject("'" + std::string(Key) + "' holds an invalid aspect name");
    }
    Marks.push_back({parseNumber<int32_t>(Key, Item), std::string(Name)});
  }
  return Marks;
}

/// Later releases may add fields, so an unknown one is skipped.
void parseField(RequirementsEntry &Entry, std::string_view Key,
                std::string_view Value) {
  if (Key == "aspects") {
    Entry.Aspects = parseNumbers(Key, Value);
  } else if (Key == "work-group") {
    std::vector<uint32_t> Sizes = parseNumbers(Key, Value);
    if (Sizes.size() != 3)
      reject("'work-group' needs three sizes");
    Entry.WorkGroupSize = {Sizes[0], Sizes[1], Sizes[2]};
  } else if (Key == "sub-group") {
    Entry.SubGroupSize = parseNumber<uint32_t>(Key, Value);
  } else if (Key == "dimensions") {
    Entry.WorkGroupDimensions = parseNumber<uint32_t>(Key, Value);
  } else if (Key == "declared") {
    Entry.Declared = parseMarks(Key, Value);
  } else if (Key == "used") {
    Entry.Used = parseMarks(Key, Value);
  }
}

std::string format(uint32_t Number) { return std::to_string(Number); }

std::string format(const AspectMark &Mark) {
  return (Mark.Name.empty() ? "" : Mark.Name + ":") +
         std::to_string(Mark.Number);
}

template <std::ranges::range List> std::string format(const List &Items) {
  std::string Text;
  for (const auto &Item : Items)
    Text += (Text.empty() ? "" : ",") + format(Item);
  return Text;
}

} // namespace

bool isValidAspectName(std::string_view Name) {
  return !Name.empty() && std::ranges::all_of(Name, [](char C) {
    return (C >= 'a' && C <= 'z') || (C >= 'A' && C <= 'Z') ||
           (C >= '0' && C <= '9') || C == '_';
  });
}

std::string formatRequirements(const RequirementsEntry &Entry) {
  std::string Text = std::string(Prefix) + format(RequirementsVersion);
  auto Field = [&](const char *Key, const auto &Value) {
    if (Value)
      Text += std::string(" ") + Key + "=" + format(*Value);
  };
  Field("aspects", Entry.Aspects.empty() ? nullptr : &Entry.Aspects);
  Field("work-group", Entry.WorkGroupSize);
  Field("sub-group", Entry.SubGroupSize);
  Field("dimensions", Entry.WorkGroupDimensions);
  Field("declared", Entry.Declared);
  Field("used", Entry.Used);
  return Text + " " + std::string(Subjects[size_t(Entry.Kind)]) + "=" +
         Entry.Name;
}

std::optional<uint32_t> requirementsVersion(std::string_view Text) {
  if (!Text.starts_with(Prefix))
    return std::nullopt;
  Text.remove_prefix(Prefix.size());
  return toNumber<uint32_t>(take(Text, ' '));
}

RequirementsEntry parseRequirements(std::string_view Text) {
  std::optional<uint32_t> Version = requirementsVersion(Text);
  if (!Version)
    reject("it has no version");
  if (*Version != RequirementsVersion)
    throw Failure("the requirements record has version " + format(*Version) +
                  ", and this release reads version " +
                  format(RequirementsVersion));
  take(Text, ' ');
  RequirementsEntry Entry;
  while (!Text.empty()) {
    size_t KeyEnd = Text.find_first_of("= ");
    if (KeyEnd == std::string_view::npos || Text[KeyEnd] != '=')
      reject("a field has no '='");
    std::string_view Key = take(Text, '=');
    // The subject comes last, so that its name needs no escapes.
    if (auto Found = std::ranges::find(Subjects, Key);
        Found != Subjects.end()) {
      Entry.Kind = RequirementsEntry::Subject(Found - Subjects.begin());
      Entry.Name = Text;
      return Entry;
    }
    parseField(Entry, Key, take(Text, ' '));
  }
  reject("an entry names no kernel, function or type");
}

} // namespace spirv_bridge::spv
