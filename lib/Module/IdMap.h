// A value for each id, in memory that follows the module's size rather than the
// bound that its header claims.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_MODULE_IDMAP_H
#define SPIRV_BRIDGE_MODULE_IDMAP_H

#include "Binary/BinaryModule.h"

#include <unordered_map>

namespace spirv_bridge::spv {

template <typename T> class IdMap {
public:
  explicit IdMap(const BinaryModule &Binary)
      : Dense(std::min<size_t>(Binary.idBound(), Binary.words().size())) {}

  T &operator[](Id Name) {
    return Name < Dense.size() ? Dense[Name] : Sparse[Name];
  }
  /// T's default for an id that was given no value.
  const T &lookup(Id Name) const {
    if (Name < Dense.size())
      return Dense[Name];
    static const T None{};
    const auto Found = Sparse.find(Name);
    return Found == Sparse.end() ? None : Found->second;
  }

private:
  std::vector<T> Dense;
  std::unordered_map<Id, T> Sparse;
};

} // namespace spirv_bridge::spv

#endif // SPIRV_BRIDGE_MODULE_IDMAP_H
