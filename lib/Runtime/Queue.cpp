// Queues and memory: the checks that come before a back end is called.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "State.h"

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

std::optional<size_t> Allocations::remaining(const void *Pointer) const {
  const auto Address = reinterpret_cast<uintptr_t>(Pointer);
  const std::scoped_lock Guard(Lock);
  auto Holder = Sizes.upper_bound(Address);
  if (Holder == Sizes.begin())
    return std::nullopt;
  const auto [Start, Size] = *--Holder;
  if (Address - Start >= Size)
    return std::nullopt;
  return Size - (Address - Start);
}

static queue_priority hintIn(const property_list &Properties) {
  using namespace ext::oneapi::property::queue;
  const bool Low = Properties.has_property<priority_low>();
  const bool High = Properties.has_property<priority_high>();
  if ((Low && High) ||
      ((Low || High) && Properties.has_property<priority_normal>()))
    throw exception(errc::invalid, "a queue takes only one of priority_low, "
                                   "priority_normal and priority_high");
  if (Low)
    return queue_priority::low;
  return High ? queue_priority::high : queue_priority::normal;
}

static DeviceState &deviceOf(const queue &Queue) {
  return *Access::state(Access::state(Queue)->Device);
}

/// Returns whether the bytes are in one of the device's allocations.
static bool checkSpan(const queue &Queue, const void *Start, size_t Size) {
  if (!Start)
    throw exception(errc::invalid, "memcpy or memset was given a null pointer");
  const std::optional<size_t> Left = deviceOf(Queue).Memory.remaining(Start);
  if (Left && *Left < Size)
    throw exception(errc::invalid,
                    "memcpy or memset of " + std::to_string(Size) +
                        " bytes runs past the end of an allocation, after " +
                        std::to_string(*Left));
  return Left.has_value();
}

queue::queue(const device &Device, const property_list &Properties)
    : Properties(Properties) {
  auto Native = Access::state(Device)->Native->createQueue(hintIn(Properties));
  State = std::make_shared<QueueState>(QueueState{Device, std::move(Native)});
}

device queue::get_device() const { return State->Device; }

backend queue::get_backend() const noexcept {
  return State->Device.get_backend();
}

queue_priority queue::get_applied_priority() const noexcept {
  return State->Native->priority();
}

event queue::memcpy(void *Destination, const void *Source, size_t Bytes) {
  if (Bytes != 0) {
    checkSpan(*this, Destination, Bytes);
    checkSpan(*this, Source, Bytes);
    State->Native->copy(Destination, Source, Bytes);
  }
  return event(State);
}

event queue::memset(void *Destination, int Byte, size_t Bytes) {
  if (Bytes != 0) {
    if (!checkSpan(*this, Destination, Bytes))
      throw exception(errc::invalid, "memset needs memory allocated for " +
                                         deviceOf(*this).describe());
    State->Native->fill(Destination, static_cast<unsigned char>(Byte), Bytes);
  }
  return event(State);
}

event queue::parallel_for(const launch_shape &Shape, const kernel &Kernel) {
  KernelState &Launched = *Access::state(Kernel);
  if (Launched.Device != State->Device)
    throw exception(errc::invalid,
                    "kernel '" + Kernel.get_name() + "' was built for " +
                        Access::state(Launched.Device)->describe() +
                        ", but the queue is for " + deviceOf(*this).describe());
  launch(*State->Native, Launched, Shape);
  return event(State);
}

void queue::wait() const { State->Native->wait(); }

void event::wait() const { State->Native->wait(); }

void *detail::native_handle(backend Backend, const queue &Queue) {
  // The device's overload reports a mismatch.
  native_handle(Backend, Queue.get_device());
  return Access::state(Queue)->Native->handle();
}

void *malloc(size_t Bytes, const queue &Queue, usm::alloc Kind) {
  constexpr std::array Aspects{aspect::usm_host_allocations,
                               aspect::usm_device_allocations,
                               aspect::usm_shared_allocations};
  const aspect Needed = Aspects.at(static_cast<size_t>(Kind));
  DeviceState &Device = deviceOf(Queue);
  if (!Device.facts().Aspects.contains(Needed))
    throw exception(errc::feature_not_supported, Device.describe() +
                                                     " lacks the aspect " +
                                                     to_string(Needed));
  void *Start = Bytes == 0 ? nullptr : Device.Native->allocate(Kind, Bytes);
  if (Start)
    Device.Memory.add(Start, Bytes);
  return Start;
}

void free(void *Pointer, const queue &Queue) {
  if (!Pointer)
    return;
  DeviceState &Device = deviceOf(Queue);
  if (!Device.Memory.remove(Pointer))
    throw exception(
        errc::invalid,
        "free was given a pointer that is not a live allocation of " +
            Device.describe());
  Queue.wait();
  Device.Native->release(Pointer);
}

} // namespace spirv_bridge::runtime
