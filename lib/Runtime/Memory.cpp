// Allocations, copies and fills: the checks that come before a back end is
// called.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "QueueState.h"

#include <algorithm>
#include <bit>

namespace spirv_bridge::runtime {
using namespace detail;

void Allocations::add(const void *Start, size_t Size) {
  const std::scoped_lock Guard(Lock);
  Sizes[reinterpret_cast<uintptr_t>(Start)] = Size;
}

bool Allocations::remove(const void *Start) {
  const std::scoped_lock Guard(Lock);
  return Sizes.erase(reinterpret_cast<uintptr_t>(Start)) != 0;
}

std::optional<size_t> Allocations::find(const void *Pointer) const {
  const auto Address = reinterpret_cast<uintptr_t>(Pointer);
  const std::scoped_lock Guard(Lock);
  auto Holder = Sizes.upper_bound(Address);
  if (Holder == Sizes.begin())
    return std::nullopt;
  const auto [Start, Size] = *--Holder;
  if (Address - Start > Size)
    return std::nullopt;
  return Size - (Address - Start);
}

std::optional<size_t> Allocations::remaining(const void *Pointer) const {
  const std::optional<size_t> Left = find(Pointer);
  return Left == 0U ? std::nullopt : Left;
}

bool Allocations::reaches(const void *Pointer) const {
  return find(Pointer).has_value();
}

size_t detail::bytes_of(size_t Count, size_t Each) {
  if (const auto Size = multiply({Count, Each, 1}))
    return *Size;
  throw exception(errc::invalid, "the size of " + std::to_string(Count) +
                                     " elements of " + std::to_string(Each) +
                                     " bytes overflows");
}

/// Returns whether the bytes are in one of the device's allocations.
static bool checkSpan(const DeviceState &Device, const void *Start,
                      size_t Size) {
  if (!Start)
    throw exception(errc::invalid, "a copy or fill was given a null pointer");
  const std::optional<size_t> Left = Device.Memory->remaining(Start);
  if (Left && *Left < Size)
    throw exception(errc::invalid,
                    "a copy or fill of " + std::to_string(Size) +
                        " bytes runs past the end of an allocation, after " +
                        std::to_string(*Left));
  return Left.has_value();
}

event queue::memcpy(void *Destination, const void *Source, size_t Bytes,
                    dependencies After) {
  if (Bytes != 0) {
    checkSpan(State->deviceState(), Destination, Bytes);
    checkSpan(State->deviceState(), Source, Bytes);
  }
  return State->submit(After, [&](NativeQueue &Queue) -> CommandEvents {
    return {Bytes != 0 ? Queue.copy(Destination, Source, Bytes) : nullptr};
  });
}

/// Drivers take only small patterns that are aligned. Any other is written
/// once, in such pieces, and then doubled by copies.
static CommandEvents fillOrDouble(NativeQueue &Queue, size_t MaxPiece,
                                  std::byte *Start,
                                  std::span<const std::byte> Pattern,
                                  size_t Size) {
  const size_t Piece = size_t(1)
                       << std::countr_zero(reinterpret_cast<uintptr_t>(Start) |
                                           Pattern.size() | MaxPiece);
  if (Piece == Pattern.size())
    return {Queue.fill(Start, Pattern, Size)};
  CommandEvents Events{.First = Queue.fill(Start, Pattern.first(Piece), Piece)};
  for (size_t Done = Piece; Done < Pattern.size(); Done += Piece)
    Events.Last = Queue.fill(Start + Done, Pattern.subspan(Done, Piece), Piece);
  for (size_t Done = Pattern.size(); Done < Size; Done *= 2)
    Events.Last = Queue.copy(Start + Done, Start, std::min(Done, Size - Done));
  return Events;
}

event queue::fill_bytes(void *Destination, const void *Pattern,
                        size_t PatternSize, size_t Count, dependencies After) {
  const DeviceState &Device = State->deviceState();
  const size_t Size = bytes_of(Count, PatternSize);
  if (Size != 0 && !checkSpan(Device, Destination, Size))
    throw exception(errc::invalid,
                    "memset and fill need memory allocated for " +
                        Device.describe());
  return State->submit(After, [&](NativeQueue &Queue) {
    if (Size == 0)
      return CommandEvents();
    return fillOrDouble(Queue, Device.facts().MaxFillPattern,
                        static_cast<std::byte *>(Destination),
                        {static_cast<const std::byte *>(Pattern), PatternSize},
                        Size);
  });
}

void *malloc(size_t Bytes, const queue &Queue, usm::alloc Kind) {
  constexpr std::array Aspects{aspect::usm_host_allocations,
                               aspect::usm_device_allocations,
                               aspect::usm_shared_allocations};
  const DeviceState &Device = Access::state(Queue)->deviceState();
  requireAspect(Device, Aspects.at(static_cast<size_t>(Kind)));
  void *Start = Bytes == 0 ? nullptr : Device.Native->allocate(Kind, Bytes);
  if (Start)
    Device.Memory->add(Start, Bytes);
  return Start;
}

void free(void *Pointer, const queue &Queue) {
  if (!Pointer)
    return;
  const DeviceState &Device = Access::state(Queue)->deviceState();
  if (!Device.Memory->remove(Pointer))
    throw exception(
        errc::invalid,
        "free was given a pointer that is not a live allocation of " +
            Device.describe());
  try {
    Queue.wait();
    if (!isExiting())
      Device.Native->release(Pointer);
  } catch (const exception &) {
    // After a fault every call fails, also those of the destructors that the
    // first exception runs.
    if (std::uncaught_exceptions() == 0)
      throw;
  }
}

} // namespace spirv_bridge::runtime
