// The members of queue, apart from its commands.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "QueueState.h"

namespace spirv_bridge::runtime {
using namespace detail;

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

queue::queue(const device &Device, const property_list &Properties)
    : Properties(Properties) {
  const QueueOptions Options{
      hintIn(Properties),
      has_property<runtime::property::queue::enable_profiling>()};
  if (Options.Profiling)
    requireAspect(*Access::state(Device), aspect::queue_profiling);
  State = makeState<QueueState>(Device, Options);
}

device queue::get_device() const { return State->line().Device; }

backend queue::get_backend() const noexcept {
  return State->line().Device.get_backend();
}

queue_priority queue::get_applied_priority() const noexcept {
  return State->line().Native->priority();
}

void queue::wait() const { State->wait(); }

void *detail::native_handle(backend Backend, const queue &Queue) {
  // The device's overload reports a mismatch.
  native_handle(Backend, Queue.get_device());
  Timeline &Line = Access::state(Queue)->line();
  const std::scoped_lock Guard(Line.Lock);
  return Line.Native->handle();
}

} // namespace spirv_bridge::runtime
