// The commands that move memory or only order others. Each function checks its
// arguments, submits the command and returns its event without waiting.
// Kernel.h has launches.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_CORE_COMMANDS_H
#define SPIRV_BRIDGE_RUNTIME_CORE_COMMANDS_H

#include "Core/Queue.h"

namespace spirv_bridge::core {

/// Memory that a command uses: the host's, or that of any device.
struct Location {
  Location(const void *Pointer, std::shared_ptr<const void> Owner = nullptr)
      : Address(static_cast<std::byte *>(const_cast<void *>(Pointer))),
        Owner(std::move(Owner)) {}

  std::byte *Address;
  /// Kept alive until the driver has the command.
  std::shared_ptr<const void> Owner;
};

/// Fault::InvalidValue for a null pointer, or past the end of an allocation.
EventPtr enqueueCopy(Queue &On, Dependencies After, Location To, Location From,
                     size_t Size);

/// Copies `Region[2]` slices of `Region[1]` rows of `Region[0]` bytes. The
/// locations are those of the first byte.
EventPtr enqueueCopyBox(Queue &On, Dependencies After, Location To,
                        Pitches ToPitches, Location From, Pitches FromPitches,
                        const Size3 &Region);
inline Pitches densePitches(const Size3 &Region) {
  return {Region[0], Region[0] * Region[1]};
}
/// From the first byte of a box to its last; nothing on overflow.
std::optional<size_t> extentOf(const Size3 &Region, Pitches Layout);

/// The pattern may have any size that divides `Size`. The memory must be an
/// allocation that the queue's device reaches.
EventPtr enqueueFill(Queue &On, Dependencies After, Location To,
                     std::span<const std::byte> Pattern, size_t Size);

/// For a command that turns out to have nothing to do.
EventPtr enqueueNothing(Queue &On, Dependencies After);

/// Does nothing. Without dependencies, it follows all earlier commands. Later
/// commands wait for a barrier in a queue that is out of order, too.
EventPtr enqueueMarker(Queue &On, Dependencies After);
EventPtr enqueueBarrier(Queue &On, Dependencies After);

/// Runs on the calling thread or another, when all earlier commands and the
/// dependencies are complete. What it throws becomes the command's failure.
EventPtr enqueueOnHost(Queue &On, Dependencies After,
                       std::function<void()> Action);

} // namespace spirv_bridge::core

#endif // SPIRV_BRIDGE_RUNTIME_CORE_COMMANDS_H
