// The live allocations of all the devices of an instance, by address.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_CORE_ALLOCATIONS_H
#define SPIRV_BRIDGE_RUNTIME_CORE_ALLOCATIONS_H

#include "Core/Device.h"

namespace spirv_bridge::core {

class Context;

struct Allocation {
  std::byte *Start = nullptr;
  size_t Size = 0;
  MemoryKind Kind = MemoryKind::Device;
  DevicePtr Owner;
  const Context *Home = nullptr;
  /// What the back end gave, which lies before a start that had to be aligned.
  void *Base = nullptr;
  size_t BaseSize = 0;

  size_t bytesFrom(const void *Pointer) const {
    return Start + Size - static_cast<const std::byte *>(Pointer);
  }
};

class Allocations {
public:
  void add(Allocation New);
  /// Nothing unless an allocation of that context starts there.
  std::optional<Allocation> remove(const void *Start, const Context &Home);
  std::vector<Allocation> removeAll(const Context &Home);

  /// The allocation that holds the byte.
  std::optional<Allocation> find(const void *Pointer) const;
  /// The place of the first pointer that is not null, nor into or to the end of
  /// memory that the device's kernels can use.
  std::optional<size_t> findUnreachable(std::span<const Argument> Given,
                                        const Device &From) const;

private:
  /// Also the one that ends there. These two need the lock.
  const Allocation *touching(const void *Pointer) const;
  bool isReachable(const void *Pointer, const Device &From) const;

  mutable std::mutex Lock;
  std::map<const void *, Allocation> ByStart;
};

} // namespace spirv_bridge::core

#endif // SPIRV_BRIDGE_RUNTIME_CORE_ALLOCATIONS_H
