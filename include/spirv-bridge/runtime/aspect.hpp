// Aspects: the optional features that a device has and a kernel needs.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_ASPECT_HPP
#define SPIRV_BRIDGE_RUNTIME_ASPECT_HPP

#include <cstdint>
#include <string>

namespace spirv_bridge::runtime {

enum class aspect : std::uint32_t {
#define SPIRV_BRIDGE_ASPECT(Name, Number) Name = (Number),
#include "spirv-bridge/runtime/aspects.def"
};

/// The enumerator's name, or "aspect_N" for a number that has none.
inline std::string to_string(aspect Aspect) {
  switch (Aspect) {
#define SPIRV_BRIDGE_ASPECT(Name, Number)                                      \
  case aspect::Name:                                                           \
    return #Name;
#include "spirv-bridge/runtime/aspects.def"
  }
  return "aspect_" + std::to_string(static_cast<std::uint32_t>(Aspect));
}

} // namespace spirv_bridge::runtime

#endif
