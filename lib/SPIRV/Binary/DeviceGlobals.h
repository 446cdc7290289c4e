// The OpString that marks a SYCL device_global which holds a pointer to its
// value. docs/extensions/requirements-record.md specifies it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BINARY_DEVICEGLOBALS_H
#define SPIRV_BRIDGE_BINARY_DEVICEGLOBALS_H

#include "Binary/Failure.h"

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>

namespace spirv_bridge::spv {

struct DeviceGlobal {
  static constexpr std::string_view Prefix = "spirv-bridge.device-global/1 ";

  /// Where the initial value lies in the variable; 0 if it has none.
  uint64_t Offset = 0;
  uint64_t Size = 0;
  std::string Name;

  std::string format() const {
    return std::string(Prefix) + std::to_string(Offset) + " " +
           std::to_string(Size) + " " + Name;
  }

  /// Nothing for any other string; throws Failure for a damaged one.
  static std::optional<DeviceGlobal> parse(std::string_view Text) {
    if (!Text.starts_with(Prefix))
      return std::nullopt;
    DeviceGlobal Result;
    const char *Next = std::to_address(Text.begin() + Prefix.size()),
               *End = std::to_address(Text.end());
    for (uint64_t *Number : {&Result.Offset, &Result.Size}) {
      const auto [Stop, Error] = std::from_chars(Next, End, *Number);
      if (Error != std::errc() || Stop == End || *Stop != ' ')
        throw Failure("the record of a device_global is damaged");
      Next = Stop + 1;
    }
    Result.Name.assign(Next, End);
    return Result;
  }
};

} // namespace spirv_bridge::spv

#endif // SPIRV_BRIDGE_BINARY_DEVICEGLOBALS_H
