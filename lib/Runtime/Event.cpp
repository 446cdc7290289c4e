// Events, and the dependencies between queues.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "QueueState.h"

#include <cstdio>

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

QueueState::QueueState(const device &Device, const QueueOptions &Options)
    : Line(std::make_shared<Timeline>(Device, Options)),
      Newest(makeState<EventState>(Line)) {
  finishAtExit(*this);
}

QueueState::~QueueState() {
  forgetAtExit(*this);
  finish();
  Relays.clear();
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
      relay(Each);
}

void QueueState::relay(const EventPtr &Event) {
  retireRelays();
  const std::function<void()> Release = Line->Native->hold();
  try {
    std::packaged_task<void()> Wait([Event] { Event->wait(); });
    std::future<void> Outcome = Wait.get_future();
    Relays.emplace_back(
        std::move(Outcome),
        std::jthread([Release, Wait = std::move(Wait)]() mutable {
          Wait();
          Release();
        }));
  } catch (const std::system_error &Cause) {
    Release();
    throw exception(
        errc::runtime,
        std::string("cannot start a thread to wait for an event: ") +
            Cause.what());
  }
}

void QueueState::retireRelays() {
  for (auto Each = Relays.begin(); Each != Relays.end();) {
    if (Each->Outcome.wait_for(std::chrono::seconds(0)) !=
        std::future_status::ready) {
      ++Each;
      continue;
    }
    std::future<void> Outcome = std::move(Each->Outcome);
    Each = Relays.erase(Each);
    Outcome.get();
  }
}

void QueueState::wait() {
  if (Line->isOver())
    return;
  Line->Native->wait();
  const std::scoped_lock Guard(Line->Lock);
  retireRelays();
}

void QueueState::finish() noexcept {
  try {
    wait();
  } catch (const std::exception &Cause) {
    std::fprintf(stderr, "warning: a queue ends with an error: %s\n",
                 Cause.what());
  }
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
