// Events, and the dependencies between queues.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "QueueState.h"

#include <cstdio>
#include <utility>

namespace spirv_bridge::runtime {
using namespace detail;
using Status = info::event_command_status;

Timeline::Timeline(device Target, const QueueOptions &Options)
    : Device(std::move(Target)), Profiling(Options.Profiling),
      Native(Access::state(Device)->Native->createQueue(Options)) {}

CommandEvents EventState::resolve() {
  const std::scoped_lock Guard(Line->Lock);
  // Only the newest event of a queue can still be without a native one.
  if (!Events.Last && Line->Native)
    Events.Last = Line->Native->mark();
  return Events;
}

/// Null if there is nothing to wait for.
static EventPtr nativeOf(const event &Event) {
  const auto &State = Access::state(Event);
  return State && !State->Line->isOver() ? State->resolve().Last : nullptr;
}

void Relay::add(EventPtr Event, std::function<void()> Release) {
  const std::scoped_lock Guard(Lock);
  try {
    if (Waiting.empty())
      Worker = std::jthread([this] { work(); });
  } catch (const std::system_error &Cause) {
    Release();
    throw exception(
        errc::runtime,
        std::string("cannot start a thread to wait for an event: ") +
            Cause.what());
  }
  Waiting.emplace_back(std::move(Event), std::move(Release));
}

void Relay::work() {
  for (std::unique_lock Guard(Lock); !Waiting.empty(); Waiting.pop_front()) {
    const auto &[Event, Release] = Waiting.front();
    Guard.unlock();
    try {
      Event->wait();
    } catch (const std::exception &) {
      const std::scoped_lock Failing(Lock);
      Failure = Failure ? Failure : std::current_exception();
    }
    Release();
    Guard.lock();
  }
}

void Relay::report() {
  const std::scoped_lock Guard(Lock);
  if (Failure)
    std::rethrow_exception(std::exchange(Failure, nullptr));
}

void Relay::join() {
  std::unique_lock Guard(Lock);
  const std::jthread Last = std::move(Worker);
  Guard.unlock();
}

QueueState::QueueState(const device &Device, const QueueOptions &Options)
    : Line(std::make_shared<Timeline>(Device, Options)),
      Newest(makeState<EventState>(Line)) {
  finishAtExit(*this);
}

QueueState::~QueueState() {
  forgetAtExit(*this);
  finish();
  const std::scoped_lock Guard(Line->Lock);
  Line->Native.reset();
}

std::vector<EventPtr>
QueueState::unfinishedOfOtherQueues(dependencies After) const {
  std::vector<EventPtr> Found;
  for (const event &Each : After)
    if (const auto &State = Access::state(Each); State && State->Line != Line)
      if (EventPtr Native = nativeOf(Each);
          Native && Native->status() != Status::complete)
        Found.push_back(std::move(Native));
  return Found;
}

void QueueState::beginCommand(std::span<const EventPtr> Others) {
  if (Newest.use_count() > 1) {
    if (!Newest->Events.Last)
      Newest->Events.Last = Line->Native->mark();
    Newest = makeState<EventState>(Line);
  }
  if (isExiting())
    Line->UsedWhileExiting = true;
  for (const EventPtr &Each : Others)
    if (!Line->Native->waitFor(Each))
      Foreign.add(Each, Line->Native->hold());
}

void QueueState::wait() {
  if (Line->isOver())
    return;
  Line->Native->wait();
  Foreign.report();
}

void QueueState::finish() noexcept {
  try {
    wait();
  } catch (const std::exception &Cause) {
    std::fprintf(stderr, "warning: a queue ends with an error: %s\n",
                 Cause.what());
  }
  Foreign.join();
}

void event::wait() const {
  if (const EventPtr Native = nativeOf(*this))
    Native->wait();
}

template <class Param> typename Param::return_type event::get_info() const {
  const EventPtr Native = nativeOf(*this);
  return Native ? Native->status() : Status::complete;
}
template Status event::get_info<info::event::command_execution_status>() const;

static CommandTimes timesOf(const event &Event) {
  const auto &State = Access::state(Event);
  if (!State || !State->Line->Profiling)
    throw exception(
        errc::invalid,
        "the event is not from a queue with the property enable_profiling");
  const CommandEvents Native = State->resolve();
  Native.Last->wait();
  CommandTimes Times = Native.Last->times();
  if (Native.First) {
    Native.First->wait();
    const CommandTimes First = Native.First->times();
    Times = {First.Submitted, First.Started, Times.Ended};
  }
  return Times;
}

namespace profiling = info::event_profiling;

template <class Param>
typename Param::return_type event::get_profiling_info() const {
  const CommandTimes Times = timesOf(*this);
  if (std::is_same_v<Param, profiling::command_start>)
    return Times.Started;
  if (std::is_same_v<Param, profiling::command_end>)
    return Times.Ended;
  if (!Times.Submitted)
    throw exception(errc::profiling,
                    "the driver does not tell when a command was submitted");
  return *Times.Submitted;
}
template uint64_t event::get_profiling_info<profiling::command_submit>() const;
template uint64_t event::get_profiling_info<profiling::command_start>() const;
template uint64_t event::get_profiling_info<profiling::command_end>() const;

} // namespace spirv_bridge::runtime
