// Parses ONEAPI_DEVICE_SELECTOR and applies it to a list of devices.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Core/Selector.h"

#include "Backends/Backend.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace spirv_bridge::core {
namespace {

using Pattern = Selector::Pattern;
using Term = Selector::Term;

/// Back ends that DPC++ has or had. They parse, and match nothing.
constexpr std::array<std::string_view, 4> AbsentBackends{
    "hip", "esimd_emulator", "native_cpu", "host"};
constexpr size_t MaxLevels = 3;

std::string_view trim(std::string_view Text) {
  constexpr std::string_view Spaces = " \t\r\n\v\f";
  Text.remove_prefix(std::min(Text.find_first_not_of(Spaces), Text.size()));
  return Text.substr(0, Text.find_last_not_of(Spaces) + 1);
}

std::vector<std::string_view> splitAndTrim(std::string_view Text, char Mark) {
  std::vector<std::string_view> Pieces;
  for (size_t Start = 0; Start <= Text.size();) {
    const size_t End = std::min(Text.find(Mark, Start), Text.size());
    Pieces.push_back(trim(Text.substr(Start, End - Start)));
    Start = End + 1;
  }
  return Pieces;
}

std::string lower(std::string_view Text) {
  std::string Result(Text);
  for (char &C : Result)
    if (C >= 'A' && C <= 'Z')
      C = static_cast<char>(C - 'A' + 'a');
  return Result;
}

std::string quote(std::string_view Text) {
  return "'" + std::string(Text) + "'";
}

[[noreturn]] void reject(std::string_view TermText, const std::string &Reason) {
  throw Error(Fault::InvalidValue,
              "invalid term " + quote(TermText) + ": " + Reason);
}

std::optional<DeviceType> parseType(std::string_view Text) {
  const std::string Name = lower(Text);
  if (Name == "cpu")
    return DeviceType::CPU;
  if (Name == "gpu")
    return DeviceType::GPU;
  if (Name == "fpga")
    return DeviceType::Accelerator;
  return std::nullopt;
}

uint32_t parseIndex(std::string_view TermText, std::string_view Text,
                    bool IsRoot) {
  uint32_t Index = 0;
  const char *End = std::to_address(Text.end());
  const auto [Stop, Status] =
      std::from_chars(std::to_address(Text.begin()), End, Index);
  if (Status == std::errc::result_out_of_range)
    reject(TermText, "the index " + quote(Text) + " is too large");
  if (Status != std::errc() || Stop != End)
    reject(TermText,
           quote(Text) +
               (IsRoot ? " is not a device; use *, cpu, gpu, fpga or an index"
                       : " is not a sub-device; use * or an index"));
  return Index;
}

Pattern parsePattern(std::string_view TermText, std::string_view Text) {
  const std::vector<std::string_view> Levels = splitAndTrim(Text, '.');
  if (Levels.size() > MaxLevels)
    reject(TermText, quote(Text) + " goes deeper than a sub-sub-device");
  if (const auto Type = parseType(Levels.front())) {
    if (Levels.size() > 1)
      reject(TermText, "a dot follows an index or *, not a device type");
    return {Type, {std::nullopt}};
  }
  Pattern Result;
  for (const std::string_view Level : Levels) {
    if (Level.empty())
      reject(TermText, "a dot needs an index or * on each side");
    if (Level == "*") {
      Result.Levels.emplace_back();
      continue;
    }
    const bool IsRoot = Result.Levels.empty();
    const uint32_t Index = parseIndex(TermText, Level, IsRoot);
    if (!IsRoot && !Result.Levels.back())
      reject(TermText, "only * can follow '*.'");
    Result.Levels.emplace_back(Index);
  }
  return Result;
}

void checkBackend(std::string_view TermText, std::string_view Written) {
  const std::string Name = lower(Written);
  if (Name == "*" || std::ranges::count(AbsentBackends, Name) != 0 ||
      std::ranges::count(backends(), Name, &BackendInfo::Name) != 0)
    return;
  std::string Known = "*";
  for (const BackendInfo &Each : backends())
    Known +=
        (&Each == &backends().back() ? " or " : ", ") + std::string(Each.Name);
  reject(TermText, quote(Written) + " is not a back end; use " + Known);
}

Term parseTerm(std::string_view Text) {
  const std::vector<std::string_view> Sides =
      splitAndTrim(Text.substr(Text.starts_with('!') ? 1 : 0), ':');
  if (Sides.size() > 2)
    reject(Text, "it has more than one ':'; separate terms with ';'");
  if (Sides.size() < 2)
    reject(Text, "expected backend:device, as in 'opencl:*' or '*:cpu'");

  checkBackend(Text, Sides[0]);
  Term Result{std::string(Text), lower(Sides[0]), {}};
  for (const std::string_view Device : splitAndTrim(Sides[1], ','))
    if (!Device.empty())
      Result.Patterns.push_back(parsePattern(Text, Device));
  if (Result.Patterns.empty())
    reject(Text, "no device follows the ':'");
  return Result;
}

bool admits(std::optional<uint32_t> Level, uint32_t Index) {
  return !Level || *Level == Index;
}

bool matchesRoot(const Pattern &Wanted, const RootDevice &Root) {
  return admits(Wanted.Levels.front(), Root.Index) &&
         Wanted.Type.value_or(Root.Type) == Root.Type;
}

/// The devices that a pattern names within a root device that it matches.
std::vector<DevicePath> expand(const Pattern &Wanted, size_t Root,
                               const Selector::PartCounter &CountParts) {
  std::vector<DevicePath> Paths{{Root, {}}};
  for (const auto &Level : std::span(Wanted.Levels).subspan(1)) {
    std::vector<DevicePath> Deeper;
    for (const DevicePath &Path : Paths)
      for (uint32_t Part = 0, Count = CountParts(Path); Part < Count; ++Part)
        if (admits(Level, Part))
          Deeper.emplace_back(Path).Parts.push_back(Part);
    Paths = std::move(Deeper);
  }
  return Paths;
}

} // namespace

Selector::Selector(std::string_view Value, std::string Variable) try
    : Source(Variable) {
  for (const std::string_view Text : splitAndTrim(Value, ';')) {
    if (Text.empty())
      continue;
    Term Parsed = parseTerm(Text);
    if (Text.starts_with('!'))
      Discarding.push_back(std::move(Parsed));
    else if (Discarding.empty())
      Accepting.push_back(std::move(Parsed));
    else
      reject(Text, "it follows " + quote(Discarding.back().Text) +
                       ", and discarding terms must come last");
  }
  if (Accepting.empty())
    Accepting.push_back({"", "*", {{std::nullopt, {std::nullopt}}}});
} catch (const Error &Cause) {
  throw Error(Cause.code(), Variable + ": " + Cause.what());
}

bool Selector::mayAccept(BackendId Backend) const {
  const auto Covers = [&](const Term &Each) { return Each.covers(Backend); };
  if (std::ranges::none_of(Accepting, Covers))
    return false;
  // A written term has to see the devices, or it would seem to match nothing.
  if (!Accepting.front().Text.empty())
    return true;
  return std::ranges::none_of(Discarding, [&](const Term &Each) {
    return Covers(Each) &&
           std::ranges::any_of(Each.Patterns, [](const Pattern &Wanted) {
             return !Wanted.Type && Wanted.Levels.size() == 1 &&
                    !Wanted.Levels.front();
           });
  });
}

/// A discard removes the device that it names and all the parts of it.
bool Selector::discards(const RootDevice &Root, const DevicePath &Path) const {
  for (const Term &Each : Discarding)
    for (const Pattern &Wanted : Each.Patterns)
      if (Each.covers(Root.Backend) && matchesRoot(Wanted, Root) &&
          Wanted.Levels.size() <= Path.Parts.size() + 1 &&
          std::equal(Wanted.Levels.begin() + 1, Wanted.Levels.end(),
                     Path.Parts.begin(), admits))
        return true;
  return false;
}

Selection Selector::select(std::span<const RootDevice> Roots,
                           const PartCounter &CountParts) const {
  Selection Result;
  std::vector<bool> Matched(Accepting.size());
  for (size_t Root = 0; Root < Roots.size(); ++Root)
    for (size_t I = 0; I < Accepting.size(); ++I)
      for (const Pattern &Wanted : Accepting[I].Patterns) {
        if (!Accepting[I].covers(Roots[Root].Backend) ||
            !matchesRoot(Wanted, Roots[Root]))
          continue;
        for (DevicePath &Path : expand(Wanted, Root, CountParts)) {
          Matched[I] = true;
          if (std::ranges::count(Result.Devices, Path) == 0)
            Result.Devices.push_back(std::move(Path));
        }
      }
  std::erase_if(Result.Devices, [&](const DevicePath &Path) {
    return discards(Roots[Path.Root], Path);
  });
  for (size_t I = 0; I < Accepting.size(); ++I)
    if (!Matched[I] && !Accepting[I].Text.empty())
      Result.UnmatchedTerms.push_back(Accepting[I].Text);
  return Result;
}

} // namespace spirv_bridge::core
