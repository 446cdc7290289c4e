// Sets of extensions, by name.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spirv-bridge/Options.h"
#include "Binary/Grammar.h"

namespace spirv_bridge {

ExtensionSet ExtensionSet::all() {
  static_assert(spv::NumExtensions <= Capacity);
  ExtensionSet All;
  for (unsigned I = 0; I < spv::NumExtensions; ++I)
    All.Members[I] = spv::isSupported(spv::Extension(I));
  return All;
}

bool ExtensionSet::set(std::string_view Name, bool Allowed) {
  std::optional<spv::Extension> Ext = spv::parseExtension(Name);
  if (!Ext || !spv::isSupported(*Ext))
    return false;
  Members[unsigned(*Ext)] = Allowed;
  return true;
}

bool ExtensionSet::contains(std::string_view Name) const {
  std::optional<spv::Extension> Ext = spv::parseExtension(Name);
  return Ext && contains(*Ext);
}

std::vector<std::string_view> ExtensionSet::names() const {
  std::vector<std::string_view> Names;
  for (unsigned I = 0; I < spv::NumExtensions; ++I)
    if (Members[I])
      Names.push_back(spv::nameOf(spv::Extension(I)));
  return Names;
}

} // namespace spirv_bridge
