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
      : NumDense(std::min<size_t>(Binary.idBound(), Binary.words().size())),
        Dense(NumDense) {}

  T &operator[](Id Name) {
    return Name < NumDense ? Dense[Name] : addSparse(Name);
  }
  /// T's default for an id that was given no value.
  const T &lookup(Id Name) const {
    return Name < NumDense ? Dense[Name] : findSparse(Name);
  }

  /// Calls Visit with each id that may have a value, and that value.
  void forEach(const auto &Visit) const {
    Id Name = 0;
    for (const T &Value : Dense)
      Visit(Name++, Value);
    for (const auto &[Far, Value] : Sparse)
      Visit(Far, Value);
  }

private:
  [[gnu::noinline]] T &addSparse(Id Name) { return Sparse[Name]; }
  [[gnu::noinline]] const T &findSparse(Id Name) const {
    static const T None{};
    const auto Found = Sparse.find(Name);
    return Found == Sparse.end() ? None : Found->second;
  }

  Id NumDense;
  std::vector<T> Dense;
  std::unordered_map<Id, T> Sparse;
};

} // namespace spirv_bridge::spv

#endif // SPIRV_BRIDGE_MODULE_IDMAP_H
