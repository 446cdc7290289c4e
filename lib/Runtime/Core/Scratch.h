// An array for the length of a call, which is usually too short to allocate.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_CORE_SCRATCH_H
#define SPIRV_BRIDGE_RUNTIME_CORE_SCRATCH_H

#include <array>
#include <memory>

namespace spirv_bridge::core {

/// Its elements start without a value.
template <class T> class Scratch {
public:
  explicit Scratch(size_t Count)
      : Many(Count > Few.size() ? new T[Count] : nullptr),
        First(Many ? Many.get() : Few.data()) {}
  Scratch(const Scratch &) = delete;

  T *data() { return First; }
  T &operator[](size_t Index) { return First[Index]; }

private:
  std::array<T, 32> Few;
  const std::unique_ptr<T[]> Many;
  T *const First;
};

} // namespace spirv_bridge::core

#endif // SPIRV_BRIDGE_RUNTIME_CORE_SCRATCH_H
