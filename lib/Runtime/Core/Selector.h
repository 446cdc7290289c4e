// ONEAPI_DEVICE_SELECTOR: its grammar and its meaning, apart from any driver.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_CORE_SELECTOR_H
#define SPIRV_BRIDGE_RUNTIME_CORE_SELECTOR_H

#include "Core/Types.h"

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spirv_bridge::core {

struct RootDevice {
  BackendId Backend;
  /// Counted across all the platforms of the back end.
  uint32_t Index;
  DeviceType Type;
};

/// A root device, by its position in the list of them, or a part of one.
struct DevicePath {
  size_t Root = 0;
  /// Empty, a sub-device, or a sub-device and a sub-sub-device.
  std::vector<uint32_t> Parts;

  bool operator==(const DevicePath &) const = default;
};

struct Selection {
  /// By root device, then in the order written. No device appears twice.
  std::vector<DevicePath> Devices;
  /// The accepting terms that matched nothing.
  std::vector<std::string> UnmatchedTerms;
};

class Selector {
public:
  /// Throws Fault::InvalidValue, with the term and the reason.
  /// `Source` names the variable that the value is from, for messages.
  explicit Selector(std::string_view Value,
                    std::string Source = "ONEAPI_DEVICE_SELECTOR");

  const std::string &source() const { return Source; }

  /// False when no device of the back end can be selected.
  bool mayAccept(BackendId Backend) const;

  using PartCounter = std::function<uint32_t(const DevicePath &)>;
  Selection select(std::span<const RootDevice> Roots,
                   const PartCounter &CountParts) const;

  struct Pattern {
    std::optional<DeviceType> Type;
    /// The root's index, then one for each dot; empty stands for `*`.
    std::vector<std::optional<uint32_t>> Levels;
  };
  struct Term {
    /// Empty for the term that a value without accepting terms implies.
    std::string Text;
    /// In lower case, or `*`.
    std::string Backend;
    std::vector<Pattern> Patterns;

    bool covers(BackendId Id) const {
      return Backend == "*" || Backend == nameOf(Id);
    }
  };

private:
  bool discards(const RootDevice &Root, const DevicePath &Path) const;

  std::string Source;
  std::vector<Term> Accepting, Discarding;
};

} // namespace spirv_bridge::core

#endif
