// The size and alignment of a module's types, by OpenCL C's rules.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_MODULE_LAYOUTS_H
#define SPIRV_BRIDGE_MODULE_LAYOUTS_H

#include "Module/Index.h"

namespace spirv_bridge::spv {

/// Beyond the memory of any device; it keeps the sums from overflowing.
inline constexpr uint64_t MaxKnownSize = uint64_t(1) << 44;
inline void addSize(uint64_t &Sum, uint64_t Size) {
  Sum = std::min(Sum + Size, MaxKnownSize);
}
inline uint64_t alignUp(uint64_t Offset, uint64_t Alignment) {
  return (Offset + Alignment - 1) / Alignment * Alignment;
}

struct Layout {
  /// In bytes; 0 when unknown, and at most MaxKnownSize.
  uint64_t Size = 0, Alignment = 1;
};

class Layouts {
public:
  explicit Layouts(const Index &Module);

  Layout operator[](Id Type) const {
    const auto Found = Known.find(Type);
    return Found == Known.end() ? Layout() : Found->second;
  }

private:
  Layout measure(const Index &Module, const Unit &Type) const;
  Layout measureStructure(const Index &Module, Id Type) const;

  std::unordered_map<Id, Layout> Known;
};

} // namespace spirv_bridge::spv

#endif // SPIRV_BRIDGE_MODULE_LAYOUTS_H
