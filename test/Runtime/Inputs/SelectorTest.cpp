// The selector against a table of values, and against a simple model.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Core/Selector.h"
#include "Expect.h"

#include <algorithm>
#include <map>
#include <random>
#include <regex>
#include <set>

using namespace spirv_bridge::core;

namespace {

constexpr BackendId ZE = BackendId::LevelZero, CL = BackendId::OpenCL;
using enum DeviceType;

/// G0 has two sub-devices. P0 and P1 are on one platform and C on another.
constexpr RootDevice Roots[] = {
    {ZE, 0, GPU}, {ZE, 1, GPU}, {CL, 0, CPU}, {CL, 1, CPU}, {CL, 2, CPU}};
constexpr const char *RootNames[] = {"G0", "G1", "P0", "P1", "C"};

struct Row {
  /// The devices, then a `?` for each warning; or "error: " and the reason.
  const char *Result;
  /// `ze` abbreviates `level_zero`.
  std::vector<const char *> Values;
};

std::vector<Row> table() {
  return {
      // The same devices as DPC++'s runtime selects.
      {"G0 G1 P0 P1 C", {"*:*", "!cuda:*", "!opencl:9"}},
      {"P0 P1 C",
       {"opencl:*", "*:cpu", "OPENCL:CPU", "opencl:0;opencl:*", "opencl:*;",
        ";opencl:*", "!*:gpu", "*:*;!ze:*", "opencl:*;!opencl:gpu"}},
      {"G0 G1",
       {"ze:*", "*:gpu", "Level_Zero:Gpu", "!opencl:*", "!*:cpu",
        "ze:*;!opencl:0"}},
      {"P0", {"opencl:0", "opencl:0,0", "opencl:0,", "opencl:,0"}},
      {"P1", {"opencl:1", "opencl:01", "opencl:1 ", "opencl: 1"}},
      {"C", {"opencl:2"}},
      {"P0 C", {"opencl:2,0"}},
      {"P0 P1", {"opencl:0,,1"}},
      {"G0 P0", {"*:0", "opencl:0;;ze:0"}},
      {"G1 P1", {"*:1"}},
      {"G1 P0 P1 C", {"opencl:cpu;ze:1"}},
      {"",
       {"!*:*", "opencl:*;!*:cpu", "opencl:0;!opencl:0", "ze:0.*;!ze:0",
        "ze:0.*;!ze:gpu"}},
      {"P1 C", {"opencl:*;!opencl:0"}},
      {"G0 G1 P0 C", {"!opencl:1"}},
      {"G0 G1 P1", {"!opencl:0,2"}},
      {"G0 P1 C", {"!opencl:0;!ze:1"}},
      {"G1 P1 C", {"*:*;!*:0"}},
      {"G0.0", {"ze:0.0"}},
      {"G0.1", {"ze:0.1"}},
      {"G0.0 G0.1", {"ze:0.*", "ze:*.*", "*:*.*"}},
      {"G0 G0.0 G0.1 G1", {"ze:*,*.*"}},
      {"G0.0 G0", {"ze:0.0,0"}},
      {"G0.1 G0.0", {"ze:0.1,0.0"}},
      {"G1", {"ze:*,*.*;!ze:0"}},
      // The same, and a warning.
      {"?",
       {"opencl:9", "opencl:gpu", "*:fpga", "cuda:*", "hip:*", "native_cpu:*",
        "host:*", "ze:0.5", "ze:1.0", "ze:1.*", "ze:0.0.0", "opencl:0.0",
        "opencl:2.*", "ze:0.*.*", "ze:*.*.*"}},
      {"P0 ? ?", {"cuda:0;opencl:0,7;ze:7"}},
      // Errors there too.
      {"error: must come last", {"!opencl:0;ze:*", "!opencl:0;opencl:*"}},
      {"error: expected backend:device",
       {"cpu", "!", "!opencl", "opencl", "*"}},
      {"error: more than one ':'", {"opencl::cpu", "opencl:cpu:0"}},
      {"error: is not a back end",
       {":", ":cpu", "foo:*", "ext_oneapi_level_zero:*", "!!opencl:*"}},
      {"error: is not a device",
       {"opencl:**", "opencl:*,!0", "opencl:foo", "opencl:cpux", "*:acc",
        "opencl:!0"}},
      {"error: is too large", {"opencl:99999999999"}},
      {"error: no device follows", {"opencl:"}},
      {"error: only * can follow", {"ze:*.0", "ze:0.*.0"}},
      {"error: goes deeper", {"ze:0.0.0.0"}},
      {"error: on each side", {"ze:0.", "ze:0..0", "ze:.0"}},
      {"error: is not a sub-device", {"ze:0.x"}},
      {"error: not a device type", {"ze:gpu.0", "ze:gpu.*"}},

      // Where we differ: spaces and emptiness are harmless,
      {"G0 G1 P0 P1 C", {"", " ", ";"}},
      {"P0 P1 C",
       {" opencl:*", "opencl :*", "opencl: *", "opencl:cpu ",
        "opencl:cpu\r\n"}},
      {"G0 G1", {"! opencl:*"}},
      {"G0 P0", {"opencl:0; ze:0"}},
      {"?", {"esimd_emulator:*"}},
      // an index is digits and nothing else,
      {"error: is not a device",
       {"opencl:0x1", "opencl:1x", "opencl:+1", "opencl:-1"}},
      {"error: is not a sub-device", {"ze:0.*x"}},
      {"error: no device follows", {"opencl:,"}},
      // no device appears twice,
      {"G0.0", {"ze:0.0,0.0"}},
      {"G0.0 G0.1", {"ze:0.*,0.0"}},
      // and discarding a part leaves the rest.
      {"G0.1", {"ze:0.*;!ze:0.0"}},
      {"G0 G1", {"ze:0,1;!ze:*.*", "ze:*;!ze:0.0"}},
      {"G0 G0.0 G1", {"ze:*,*.*;!ze:0.1"}},
      {"G0 G1 P0 P1 C", {"!ze:0.0", "!ze:*.*"}},
  };
}

std::string evaluate(const std::string &Value) try {
  const Selection Chosen =
      Selector(Value).select(Roots, [](const DevicePath &Path) {
        return Path.Root == 0 && Path.Parts.empty() ? 2 : 0;
      });
  std::string Text;
  for (const DevicePath &Path : Chosen.Devices) {
    Text += std::string(" ") + RootNames[Path.Root];
    for (const uint32_t Part : Path.Parts)
      Text += "." + std::to_string(Part);
  }
  for (size_t I = 0; I < Chosen.UnmatchedTerms.size(); ++I)
    Text += " ?";
  return Text.erase(0, 1);
} catch (const Error &Cause) {
  EXPECT(Cause.code() == Fault::InvalidValue);
  return std::string("error: ") + Cause.what();
}

void checkTable() {
  const std::regex Abbreviation("\\bze:");
  for (const auto &[Result, Values] : table())
    for (const char *Value : Values) {
      const std::string_view Wanted = Result;
      const std::string Got =
          evaluate(std::regex_replace(Value, Abbreviation, "level_zero:"));
      EXPECT_THAT(Wanted.starts_with("error: ")
                      ? Got.starts_with("error: ") &&
                            Got.find(Wanted.substr(7)) != Got.npos
                      : Got == Wanted,
                  std::string("'") + Value + "' gave '" + Got + "', not '" +
                      Result + "'");
    }
}

/// The model names each device by a string such as "l1.0.2" (back end, index,
/// parts), and a term by a pattern over such strings, with `*` for any letter.
class Trial {
public:
  explicit Trial(unsigned Seed) : Random(Seed) {
    for (const BackendId Backend : {ZE, CL})
      for (uint32_t Index = 0, Count = pick(4); Index < Count; ++Index) {
        Machine.push_back({Backend, Index, DeviceType(pick(3))});
        grow(name({Machine.size() - 1, {}}), Machine.back().Type, 2);
      }
  }

  void run() {
    std::set<std::string> Expected;
    size_t Warnings = 0;
    const unsigned Accepting = pick(4);
    for (unsigned I = 0; I < Accepting; ++I) {
      const std::set<std::string> Named = writeTerm("");
      Warnings += Named.empty();
      Expected.insert(Named.begin(), Named.end());
    }
    for (size_t Root = 0; Root < Machine.size() && Accepting == 0; ++Root)
      Expected.insert(name({Root, {}}));
    for (unsigned I = 0, Count = pick(3); I < Count; ++I)
      for (const std::string &Named : writeTerm("!"))
        std::erase_if(Expected, [&](const std::string &Each) {
          return Each.starts_with(Named);
        });

    const Selector Parsed(Value);
    const Selection Chosen =
        Parsed.select(Machine, [&](const DevicePath &Path) {
          return Devices.at(name(Path)).Parts;
        });
    std::multiset<std::string> Got;
    for (const DevicePath &Path : Chosen.Devices) {
      Got.insert(name(Path));
      EXPECT_THAT(Parsed.mayAccept(Machine[Path.Root].Backend), Value);
    }
    EXPECT_THAT(std::ranges::equal(Got, Expected), Value);
    EXPECT_THAT(Chosen.UnmatchedTerms.size() == Warnings, Value);
  }

private:
  struct Device {
    DeviceType Type;
    uint32_t Parts;
  };

  uint32_t pick(uint32_t Choices) { return Random() % Choices; }

  std::string name(const DevicePath &Path) const {
    const RootDevice &Root = Machine[Path.Root];
    std::string Name =
        (Root.Backend == ZE ? "l" : "o") + std::to_string(Root.Index);
    for (const uint32_t Part : Path.Parts)
      Name += "." + std::to_string(Part);
    return Name;
  }

  void grow(const std::string &Name, DeviceType Type, unsigned Depth) {
    Devices[Name] = {Type, Depth == 0 ? 0 : pick(4)};
    for (uint32_t Part = 0; Part < Devices[Name].Parts; ++Part)
      grow(Name + "." + std::to_string(Part), Type, Depth - 1);
  }

  /// Appends a token in any case, with spaces around it now and then.
  void write(std::string_view Token) {
    Value += pick(5) == 0 ? " " : "";
    for (const char C : Token)
      Value += pick(4) == 0 ? char(std::toupper(C)) : C;
    Value += pick(5) == 0 ? "\t" : "";
  }

  /// Returns the devices that the term names.
  std::set<std::string> writeTerm(const char *Prefix) {
    constexpr const char *Backends[] = {"*", "level_zero", "opencl", "cuda"};
    constexpr const char *Types[] = {"cpu", "gpu", "fpga"};
    const char *Backend = Backends[pick(4)];
    for (const char *Token : {Prefix, Backend, ":"})
      write(Token);
    std::set<std::string> Named;
    for (unsigned Left = 1 + pick(3); Left > 0; --Left) {
      const unsigned Type = pick(9);
      std::string Pattern(1, Backend[0]);
      if (Type < 3) {
        write(Types[Type]);
        Pattern += '*';
      }
      for (unsigned Level = 0, Depth = Type < 3 ? 0 : 1 + pick(3);
           Level < Depth; ++Level) {
        const bool Any = (Level > 0 && Pattern.back() == '*') || pick(3) == 0;
        const std::string Token = Any ? "*" : std::to_string(pick(4));
        write(Level > 0 ? "." : "");
        write(Token);
        Pattern += (Level > 0 ? "." : "") + Token;
      }
      for (const auto &[Name, Is] : Devices)
        if ((Type >= 3 || Is.Type == DeviceType(Type)) &&
            std::ranges::equal(Pattern, Name, [](char P, char N) {
              return P == '*' || P == N;
            }))
          Named.insert(Name);
      write(Left > 1 ? "," : ";");
    }
    return Named;
  }

  std::mt19937 Random;
  std::vector<RootDevice> Machine;
  std::map<std::string, Device> Devices;
  std::string Value;
};

} // namespace

int main() {
  checkTable();
  for (unsigned Seed = 0; Seed < 5000; ++Seed)
    Trial(Seed).run();
}
