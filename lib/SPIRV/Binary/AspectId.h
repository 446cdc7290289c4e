// The optional features that a device has and a kernel needs, by the numbers
// that modules store.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BINARY_ASPECTID_H
#define SPIRV_BRIDGE_BINARY_ASPECTID_H

#include <array>
#include <cstdint>
#include <string>

namespace spirv_bridge {

enum class AspectId : uint32_t {
#define SPIRV_BRIDGE_ASPECT(Name, Number) Name = (Number),
#include "spirv-bridge/runtime/aspects.def"
};

inline constexpr std::array AllAspects{
#define SPIRV_BRIDGE_ASPECT(Name, Number) AspectId::Name,
#include "spirv-bridge/runtime/aspects.def"
};

/// The enumerator's name, or "aspect_N" for a number that has none.
inline std::string nameOf(AspectId Aspect) {
  switch (Aspect) {
#define SPIRV_BRIDGE_ASPECT(Name, Number)                                      \
  case AspectId::Name:                                                         \
    return #Name;
#include "spirv-bridge/runtime/aspects.def"
  }
  return "aspect_" + std::to_string(static_cast<uint32_t>(Aspect));
}

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_BINARY_ASPECTID_H
