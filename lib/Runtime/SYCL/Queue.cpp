// The members of queue, and the functions that take one.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Core/Commands.h"
#include "Core/Scratch.h"
#include "Core/Variable.h"
#include "SYCL/Access.h"

#include <algorithm>
#include <cstdio>

namespace spirv_bridge::runtime {
using namespace detail;

static core::QueuePriority hintIn(const property_list &Properties) {
  using namespace ext::oneapi::property::queue;
  const bool Low = Properties.has_property<priority_low>();
  const bool High = Properties.has_property<priority_high>();
  if ((Low && High) ||
      ((Low || High) && Properties.has_property<priority_normal>()))
    throw exception(errc::invalid, "a queue takes only one of priority_low, "
                                   "priority_normal and priority_high");
  if (Low)
    return core::QueuePriority::Low;
  return High ? core::QueuePriority::High : core::QueuePriority::Normal;
}

/// Events keep the core's queue alive, so the handles have a count of their
/// own, whose end waits for the commands.
static core::QueuePtr waitingAtEnd(core::QueuePtr Made) {
  core::Queue *Plain = Made.get();
  return {Plain, [Made = std::move(Made)](core::Queue *) {
            try {
              Made->wait();
              Made->close();
            } catch (const std::exception &Cause) {
              std::fprintf(stderr, "warning: a queue ends with an error: %s\n",
                           Cause.what());
            }
          }};
}

queue::queue(const device &Device, const property_list &Properties)
    : Properties(Properties) {
  const core::QueueOptions Options{
      hintIn(Properties),
      has_property<runtime::property::queue::enable_profiling>()};
  State = waitingAtEnd(translated([&] {
    return processContext()->createQueue(Access::state(Device), Options);
  }));
}

device queue::get_device() const {
  return Access::wrap<device>(State->device());
}

backend queue::get_backend() const noexcept {
  return get_device().get_backend();
}

queue_priority queue::get_applied_priority() const noexcept {
  return queue_priority(State->appliedPriority());
}

void queue::wait() const {
  translated([&] { State->wait(); });
}

void *detail::native_handle(backend Backend, const queue &Queue) {
  // The device's overload reports a mismatch.
  native_handle(Backend, Queue.get_device());
  return translated([&] { return Access::state(Queue)->nativeHandle(); });
}

/// `Enqueue` takes the core's form of the dependencies.
template <class Command>
static event submit(dependencies After, const Command &Enqueue) {
  std::vector<core::EventPtr> Events;
  for (const event &Each : After)
    if (Access::state(Each))
      Events.push_back(Access::state(Each));
  return Access::wrap<event>(translated([&] { return Enqueue(Events); }));
}

event queue::memcpy(void *Destination, const void *Source, size_t Bytes,
                    dependencies After) {
  return submit(After, [&](core::Dependencies Events) {
    return enqueueCopy(*State, Events, Destination, Source, Bytes);
  });
}

event queue::fill_bytes(void *Destination, const void *Pattern,
                        size_t PatternSize, size_t Count, dependencies After) {
  return submit(After, [&](core::Dependencies Events) {
    return enqueueFill(*State, Events, Destination,
                       {static_cast<const std::byte *>(Pattern), PatternSize},
                       bytes_of(Count, PatternSize));
  });
}

event queue::launch(const launch_shape &Shape, dependencies After,
                    const kernel &Kernel, const kernel_arg *Arguments,
                    size_t Count) {
  KernelState &Launched = *Access::state(Kernel);
  return submit(After, [&](core::Dependencies Events) {
    const auto LaunchWith = [&](const auto &Given) {
      return Launched.Built->launch(*State, Events, toCore(Shape), Given,
                                    core::Pointers::MustBeAllocated);
    };
    if (Count == 0) {
      const std::scoped_lock Guard(Launched.Lock);
      return LaunchWith(Launched.Given);
    }
    core::Scratch<core::Argument> Given(Count);
    for (size_t I = 0; I < Count; ++I)
      Given[I] = toCore(Arguments[I]);
    return LaunchWith(std::span<const core::Argument>(Given.data(), Count));
  });
}

size_t detail::bytes_of(size_t Count, size_t Each) {
  if (const auto Size = core::multiply({Count, Each, 1}))
    return *Size;
  throw exception(errc::invalid, "the size of " + std::to_string(Count) +
                                     " elements of " + std::to_string(Each) +
                                     " bytes overflows");
}

void *malloc(size_t Bytes, const queue &Queue, usm::alloc Kind) {
  return translated([&] {
    return processContext()->allocate(Access::state(Queue)->device(),
                                      core::MemoryKind(Kind), Bytes);
  });
}

void free(void *Pointer, const queue &Queue) {
  if (!Pointer)
    return;
  const core::Device &Device = *Access::state(Queue)->device();
  const auto Found = processContext()->find(Pointer);
  if (!Found || Found->Start != Pointer ||
      !Device.sharesRootWith(*Found->Owner))
    throw exception(
        errc::invalid,
        "free was given a pointer that is not a live allocation of " +
            Device.describe());
  try {
    Queue.wait();
    translated([&] { processContext()->free(Pointer); });
  } catch (const exception &) {
    // After a fault every call fails, also those of the destructors that the
    // first exception runs.
    if (std::uncaught_exceptions() == 0)
      throw;
  }
}

size_t module_variable::size() const { return State->size(); }

void module_variable::read(queue &Queue, void *Destination, size_t Bytes,
                           size_t Offset) const {
  translated([&] {
    State->read(*Access::state(Queue), {}, Destination, Bytes, Offset)->wait();
  });
}

void module_variable::write(queue &Queue, const void *Source, size_t Bytes,
                            size_t Offset) const {
  translated([&] {
    State->write(*Access::state(Queue), {}, Source, Bytes, Offset)->wait();
  });
}

} // namespace spirv_bridge::runtime
