// A device's memory, and what is put off until the device is idle.
//
// The driver's calls that free memory or unload code wait for every stream. So
// they are made only when all of ours are idle. Until then a freed block serves
// the next allocation of its size, which also saves the driver's time.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/CUDA/CUDA.h"

#include <algorithm>
#include <utility>

namespace spirv_bridge::core::cuda {

/// Freed blocks are kept up to this much even while the device is idle.
constexpr size_t AlwaysKept = size_t(64) << 20;
/// Past this part of the device's memory, freeing them is worth a wait.
constexpr size_t LargestKeptShare = 4;

void Device::addStream(CUstream_st *Stream) {
  const std::scoped_lock Guard(IdleLock);
  Streams.insert(Stream);
}

void Device::removeStream(CUstream_st *Stream) {
  const std::scoped_lock Guard(IdleLock);
  Streams.erase(Stream);
}

void Device::whenIdle(std::function<void()> Action) {
  afterIdleWait(std::move(Action));
  runIdleActions();
}

void Device::afterIdleWait(std::function<void()> Action) {
  const std::scoped_lock Guard(IdleLock);
  IdleActions.push_back(std::move(Action));
  HasIdleActions = true;
}

void Device::runIdleActions() {
  if (!HasIdleActions.load(std::memory_order_relaxed))
    return;
  const InContext Current(context());
  std::unique_lock Guard(IdleLock);
  if (std::ranges::any_of(Streams, [](CUstream_st *Stream) {
        return driver().StreamQuery(Stream) == NotReady;
      }))
    return;
  const auto Actions = std::exchange(IdleActions, {});
  HasIdleActions = false;
  Guard.unlock();
  for (const std::function<void()> &Action : Actions)
    Action();
}

/// Frees the largest blocks first. An error is left for the next command.
void Device::freeSpare(size_t Keep) {
  const InContext Current(context());
  std::unique_lock Guard(SpareLock);
  AwaitsIdle = false;
  while (SpareBytes > Keep) {
    const auto Largest = Spare.extract(std::prev(Spare.end()));
    const auto [Size, Kind] = Largest.key();
    SpareBytes -= Size;
    Starts.erase(addressOf(Largest.mapped()));
    Guard.unlock();
    if (Kind == MemoryKind::Host)
      driver().MemFreeHost(Largest.mapped());
    else
      driver().MemFree(addressOf(Largest.mapped()));
    Guard.lock();
  }
}

void *Device::allocate(MemoryKind Kind, size_t Size) {
  {
    const std::scoped_lock Guard(SpareLock);
    if (const auto Found = Spare.extract({Size, Kind})) {
      SpareBytes -= Size;
      return Found.mapped();
    }
  }
  const InContext Current(context());
  void *Host = nullptr;
  Address Memory = 0;
  const auto Attempt = [&] {
    return Kind == MemoryKind::Host ? driver().MemAllocHost(&Host, Size)
           : Kind == MemoryKind::Shared
               ? driver().MemAllocManaged(&Memory, Size, AttachGlobally)
               : driver().MemAlloc(&Memory, Size);
  };
  int Status = Attempt();
  if (Status == OutOfMemory) {
    freeSpare(0);
    Status = Attempt();
  }
  if (Status == OutOfMemory)
    return nullptr;
  check(Status, "an allocation");
  void *Start = Host ? Host : reinterpret_cast<void *>(Memory);
  const std::scoped_lock Guard(SpareLock);
  Starts.insert(addressOf(Start));
  return Start;
}

bool Device::startsAllocation(Address Start) {
  const std::scoped_lock Guard(SpareLock);
  return Starts.contains(Start);
}

void Device::release(void *Pointer, MemoryKind Kind, size_t Size) {
  std::unique_lock Guard(SpareLock);
  const bool IsTooMuch = SpareBytes > Facts.GlobalMemory / LargestKeptShare;
  Spare.emplace(std::pair(Size, Kind), Pointer);
  SpareBytes += Size;
  if (SpareBytes <= AlwaysKept)
    return;
  const bool IsPlanned = std::exchange(AwaitsIdle, true);
  Guard.unlock();
  if (IsTooMuch)
    freeSpare(AlwaysKept);
  else if (IsPlanned)
    runIdleActions();
  else
    whenIdle([this] { freeSpare(AlwaysKept); });
}

} // namespace spirv_bridge::core::cuda
