// Callbacks, and the events that the host sets.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Core/Event.h"

#include "Core/Process.h"

#include <atomic>

namespace spirv_bridge::core {

static std::atomic<size_t> UnsetHostEvents;

CommandTimes Event::times() {
  throw Error(
      Fault::NotProfiled,
      "the event is not from a queue with the property enable_profiling");
}

Callbacks Callbacks::takeDue(EventStatus Reached) {
  Callbacks Due;
  while (!Waiting.empty() && Waiting.begin()->first <= Reached)
    Due.Waiting.insert(Waiting.extract(Waiting.begin()));
  return Due;
}

void Callbacks::run(const std::exception_ptr &Failure) {
  for (const auto &[Status, Callback] : Waiting)
    Callback(Failure);
  Waiting.clear();
}

HostEvent::HostEvent() { ++UnsetHostEvents; }

HostEvent::~HostEvent() {
  if (!IsSet && !driversAreGone())
    set(std::make_exception_ptr(Error(
        Fault::DependencyFailed, "a host event was dropped and never set")));
}

bool HostEvent::anyIsUnset() { return UnsetHostEvents != 0; }

bool HostEvent::set(std::exception_ptr Cause) {
  std::unique_lock Guard(Lock);
  if (IsSet)
    return false;
  IsSet = true;
  Failure = Cause;
  --UnsetHostEvents;
  Callbacks Due = Waiting.takeDue(EventStatus::Complete);
  Changed.notify_all();
  Guard.unlock();
  Due.run(Cause);
  return true;
}

EventStatus HostEvent::status() {
  const std::scoped_lock Guard(Lock);
  if (Failure)
    std::rethrow_exception(Failure);
  return IsSet ? EventStatus::Complete : EventStatus::Submitted;
}

bool HostEvent::hasReached(EventStatus Status) {
  const std::scoped_lock Guard(Lock);
  return IsSet ? !Failure : Status <= EventStatus::Submitted;
}

void HostEvent::wait() {
  std::unique_lock Guard(Lock);
  Changed.wait(Guard, [&] { return IsSet; });
  if (Failure)
    std::rethrow_exception(Failure);
}

void HostEvent::whenReached(EventStatus Status, EventCallback Callback) {
  std::unique_lock Guard(Lock);
  if (!IsSet && Status > EventStatus::Submitted)
    return Waiting.add(Status, std::move(Callback));
  const std::exception_ptr Cause = Failure;
  Guard.unlock();
  Callback(Cause);
}

void afterAll(Dependencies Events, std::function<void()> Action) {
  struct Countdown {
    std::atomic<size_t> Left;
    std::function<void()> Action;
  };
  const auto Step = [State = std::make_shared<Countdown>(Events.size() + 1,
                                                         std::move(Action))](
                        const std::exception_ptr &) {
    if (--State->Left == 0)
      State->Action();
  };
  for (const EventPtr &Each : Events)
    Each->whenReached(EventStatus::Complete, Step);
  Step(nullptr);
}

} // namespace spirv_bridge::core
