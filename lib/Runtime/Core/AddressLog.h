// The addresses that a queue's recent commands were given. They tell that a
// command cannot be using an allocation, without a wait for it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_CORE_ADDRESSLOG_H
#define SPIRV_BRIDGE_RUNTIME_CORE_ADDRESSLOG_H

#include <algorithm>
#include <array>
#include <cstdint>

namespace spirv_bridge::core {

class AddressLog {
public:
  /// The next two calls concern the command of this number.
  void begin(uint64_t Number) { Current = Number; }
  void add(const void *Address) {
    Entry &Oldest = Entries[Count++ % Entries.size()];
    LastUnknown = std::max(LastUnknown, Oldest.Command);
    Oldest = {Current, reinterpret_cast<uintptr_t>(Address)};
  }
  void addUnknown() { LastUnknown = Current; }

  /// Whether a command after `Completed` may use the bytes. An address at their
  /// end counts, since a kernel may count back from it.
  bool mayUse(uint64_t Completed, const void *Start, size_t Size) const {
    return LastUnknown > Completed ||
           std::ranges::any_of(Entries, [&](const Entry &Each) {
             return Each.Command > Completed &&
                    Each.Address - reinterpret_cast<uintptr_t>(Start) <= Size;
           });
  }

private:
  struct Entry {
    uint64_t Command = 0;
    uintptr_t Address = 0;
  };
  uint64_t Current = 0, LastUnknown = 0;
  size_t Count = 0;
  std::array<Entry, 512> Entries;
};

} // namespace spirv_bridge::core

#endif // SPIRV_BRIDGE_RUNTIME_CORE_ADDRESSLOG_H
