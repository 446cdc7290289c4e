// What a kernel takes, and what it requires of a device.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_MODULE_PARAMETERS_H
#define SPIRV_BRIDGE_RUNTIME_MODULE_PARAMETERS_H

#include "Binary/AspectId.h"

#include <array>
#include <optional>
#include <vector>

namespace spirv_bridge::core {

/// x, y, z.
using Size3 = std::array<size_t, 3>;

/// An opaque parameter is an image, a sampler or a pipe.
enum class ParameterKind : uint8_t { Value, Pointer, LocalMemory, Opaque };

struct Parameter {
  ParameterKind Kind = ParameterKind::Opaque;
  /// Of a value, in bytes; 0 when the module does not say.
  size_t Size = 0;
};

struct Requirements {
  /// In ascending order.
  std::vector<AspectId> Aspects;
  std::optional<Size3> WorkGroupSize;
  std::optional<size_t> SubGroupSize;
  /// Bytes of work-group memory in its variables, as far as the module tells.
  size_t LocalMemory = 0;
};

} // namespace spirv_bridge::core

#endif // SPIRV_BRIDGE_RUNTIME_MODULE_PARAMETERS_H
