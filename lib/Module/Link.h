// Links SPIR-V modules into one. docs/linking-modules.md has the rules.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_MODULE_LINK_H
#define SPIRV_BRIDGE_MODULE_LINK_H

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spirv_bridge::spv {

struct LinkInput {
  /// A module in either byte order.
  std::string_view Bytes;
  /// For messages. Without one it is "module 1", "module 2" and so on.
  std::string Name;
  /// The bits of specialization constants, by SpecId. If this is set, all of
  /// the module's constants are fixed, at these values or at their defaults.
  /// If not they keep their SpecIds, which the modules then share.
  std::optional<std::map<uint32_t, uint64_t>> Specialization;
};

enum class LinkAs : bool {
  /// Everything stays, and the result can be linked again.
  Library,
  /// Only the kernels, the variables and what they reach stay.
  Program
};

struct LinkedModule {
  std::vector<uint32_t> Words;
  /// The symbols that it still imports, builtin variables apart. They are no
  /// error here, since a device may supply them.
  std::vector<std::string> Imports;
};

/// Throws Failure (Binary/Failure.h) for a damaged module, a symbol that is
/// defined twice, or a declaration that does not fit its definition.
LinkedModule link(std::span<const LinkInput> Inputs, LinkAs Kind);

} // namespace spirv_bridge::spv

#endif // SPIRV_BRIDGE_MODULE_LINK_H
