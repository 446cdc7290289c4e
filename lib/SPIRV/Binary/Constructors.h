// How a module says in which order its constructors and destructors run.
//
// They are the entry points with the mode Initializer or Finalizer. SPIR-V has
// no priorities, and version 1.0 lacks the modes, so the entry points that the
// translator makes say both in their names: a prefix, the priority, and then an
// underscore and whatever tells one module's from another's.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BINARY_CONSTRUCTORS_H
#define SPIRV_BRIDGE_BINARY_CONSTRUCTORS_H

#include <charconv>
#include <cstdint>
#include <string_view>

namespace spirv_bridge::spv {

inline constexpr std::string_view InitializerPrefix =
    "__spirv_bridge_initialize_";
inline constexpr std::string_view FinalizerPrefix = "__spirv_bridge_finalize_";
inline constexpr uint32_t DefaultPriority = 65535;

inline bool isInitializerName(std::string_view EntryPoint) {
  return EntryPoint.starts_with(InitializerPrefix);
}

/// Constructors run by rising priority, and those of one priority in the order
/// of their entry points. Destructors run in the opposite order.
inline uint32_t priorityOf(std::string_view EntryPoint) {
  uint32_t Priority = DefaultPriority;
  for (std::string_view Prefix : {InitializerPrefix, FinalizerPrefix})
    if (EntryPoint.starts_with(Prefix))
      std::from_chars(EntryPoint.data() + Prefix.size(),
                      EntryPoint.data() + EntryPoint.size(), Priority);
  return Priority;
}

} // namespace spirv_bridge::spv

#endif // SPIRV_BRIDGE_BINARY_CONSTRUCTORS_H
