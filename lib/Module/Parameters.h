// What a kernel takes, and what it requires of a device.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_MODULE_PARAMETERS_H
#define SPIRV_BRIDGE_MODULE_PARAMETERS_H

#include "Binary/AspectId.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace spirv_bridge::core {

/// x, y, z.
using Size3 = std::array<size_t, 3>;

/// An opaque parameter is an image, a sampler or a pipe.
enum class ParameterKind : uint8_t { Value, Pointer, LocalMemory, Opaque };

enum class AddressSpace : uint8_t { Private, Global, Constant, Local, Generic };
enum class OpaqueKind : uint8_t { None, Image, Sampler, Pipe, Other };
enum class AccessKind : uint8_t { None, ReadOnly, WriteOnly, ReadWrite };

struct ImageShape {
  uint8_t Dimensions = 0;
  bool IsBuffer = false, IsArray = false, IsDepth = false,
       IsMultisampled = false;
};

struct Parameter {
  ParameterKind Kind = ParameterKind::Opaque;
  /// Of a value, in bytes; 0 when the module does not say.
  size_t Size = 0;
  /// Where a pointer leads. An image or a pipe counts as global.
  AddressSpace Space = AddressSpace::Private;
  OpaqueKind Object = OpaqueKind::None;
  /// Of an image or a pipe.
  AccessKind Access = AccessKind::None;
  ImageShape Shape;
  /// As in the source; empty where the module does not say.
  std::string Name, TypeName;
  bool IsConst = false, IsRestrict = false, IsVolatile = false;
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

#endif // SPIRV_BRIDGE_MODULE_PARAMETERS_H
