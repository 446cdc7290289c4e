// What a command's event asks of its queue and of the driver.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Core/CommandEvent.h"

#include "Core/Process.h"

namespace spirv_bridge::core {

CommandEvent::~CommandEvent() { keepIfDriversAreGone(Native); }

void CommandEvent::reportFailure() {
  if (!Failure)
    return;
  Owner->Unreported = nullptr;
  std::rethrow_exception(Failure);
}

/// Only the newest command can be without a native event.
const NativeEventPtr &CommandEvent::marked() {
  if (!Native.Last)
    Native.Last = Owner->Native->mark();
  return Native.Last;
}

EventStatus CommandEvent::poll(Queue::Guard &Locked) {
  if (Failure || Number == 0)
    return Failure ? EventStatus::Complete : EventStatus::Queued;
  if (Number <= Owner->Completed)
    return EventStatus::Complete;
  EventStatus Status = EventStatus::Complete;
  try {
    // A new mark would not be reached at once, even by an idle queue.
    if (Native.Last || !Owner->Native->isIdle()) {
      const NativeEventPtr End = marked();
      const Unlocked Meanwhile(Locked);
      Status = End->status();
    }
  } catch (const std::exception &) {
    Failure = std::current_exception();
    return EventStatus::Complete;
  }
  if (Status == EventStatus::Complete)
    Owner->noteComplete(Number);
  return Status;
}

EventStatus CommandEvent::status() {
  if (isForkedChild())
    return EventStatus::Complete;
  Queue::Guard Locked(Owner->Lock);
  const EventStatus Status = poll(Locked);
  reportFailure();
  return Status;
}

bool CommandEvent::hasReached(EventStatus Status) {
  Queue::Guard Locked(Owner->Lock);
  const bool Reached =
      Status == EventStatus::Submitted ? Number != 0 : poll(Locked) >= Status;
  return Reached && !Failure;
}

void CommandEvent::awaitEnd(Queue::Guard &Locked, unsigned Depth) {
  while (isHeld())
    Owner->help(Locked, this, Depth);
  if (Failure || Number <= Owner->Completed)
    return;
  try {
    const NativeEventPtr End = marked();
    const Unlocked Meanwhile(Locked);
    End->wait();
  } catch (const std::exception &) {
    Failure = std::current_exception();
    return;
  }
  Owner->noteComplete(Number);
}

void CommandEvent::wait() {
  if (isForkedChild())
    return;
  Queue::Guard Locked(Owner->Lock);
  awaitEnd(Locked);
  reportFailure();
}

void CommandEvent::whenReached(EventStatus Status, EventCallback Callback) {
  refuseInForkedChild();
  Queue::Guard Locked(Owner->Lock);
  const bool IsDue = Status <= EventStatus::Submitted
                         ? Status == EventStatus::Queued || !isHeld()
                         : poll(Locked) >= Status;
  if (!IsDue && !Failure) {
    if (Waiting.empty() && !isHeld())
      Owner->watch(shared_from_this());
    return Waiting.add(Status, std::move(Callback));
  }
  const std::exception_ptr Cause = Failure;
  Locked.unlock();
  Callback(Cause);
}

NativeEventPtr CommandEvent::nativeIfUnfinished() {
  const std::scoped_lock Guard(Owner->Lock);
  return Number <= Owner->Completed ? nullptr : marked();
}

CommandTimes CommandEvent::times() {
  if (!Owner->options().Profiling)
    return Event::times();
  refuseInForkedChild();
  wait();
  // In a queue that profiles, these were set when the command was issued.
  Native.Last->wait();
  CommandTimes Times = Native.Last->times();
  if (Native.First) {
    const CommandTimes First = Native.First->times();
    Times.Submitted = First.Submitted;
    Times.Started = First.Started;
  }
  if (Times.Submitted)
    Times.Queued = *Times.Submitted -
                   std::min<uint64_t>(*Times.Submitted, TimeHeld.count());
  return Times;
}

} // namespace spirv_bridge::core
