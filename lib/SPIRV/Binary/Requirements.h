// The requirements record: one OpString for each kernel, function or type.
// docs/extensions/requirements-record.md specifies it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BINARY_REQUIREMENTS_H
#define SPIRV_BRIDGE_BINARY_REQUIREMENTS_H

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spirv_bridge::spv {

/// An operand of aspect metadata. A negative number is internal to the front
/// end and asks nothing of a device.
struct AspectMark {
  int32_t Number = 0;
  /// Empty in the flat shape; otherwise letters, digits and underscores.
  std::string Name;

  bool operator==(const AspectMark &) const = default;
};
using AspectMarks = std::vector<AspectMark>;

struct RequirementsEntry {
  enum class Subject : uint8_t { Kernel, Function, Type };
  Subject Kind = Subject::Kernel;
  std::string Name;

  // What a kernel requires of a device.
  std::vector<uint32_t> Aspects;
  std::optional<std::array<uint32_t, 3>> WorkGroupSize;
  std::optional<uint32_t> SubGroupSize;

  // Metadata to restore. An empty list differs from none.
  std::optional<uint32_t> WorkGroupDimensions;
  std::optional<AspectMarks> Declared, Used;

  bool operator==(const RequirementsEntry &) const = default;
};

inline constexpr uint32_t RequirementsVersion = 1;

bool isValidAspectName(std::string_view Name);

std::string formatRequirements(const RequirementsEntry &Entry);

/// The version of the entry in Text; nothing if it is some other string.
std::optional<uint32_t> requirementsVersion(std::string_view Text);

/// Throws Failure unless Text is a sound entry of RequirementsVersion.
RequirementsEntry parseRequirements(std::string_view Text);

} // namespace spirv_bridge::spv

#endif
