// The order of a queue's commands, and their events.
//
// Every command returns an event, and most of those are dropped at once. So the
// queue keeps the state of its newest event. If nobody else holds that at the
// next submission, it serves again. Otherwise, or when it is asked about, the
// driver marks the place.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_QUEUESTATE_H
#define SPIRV_BRIDGE_RUNTIME_QUEUESTATE_H

#include "State.h"

#include <atomic>
#include <deque>
#include <thread>

namespace spirv_bridge::runtime::detail {

/// What a queue shares with its events.
struct Timeline {
  Timeline(device Device, const QueueOptions &Options);

  /// Whether the process is ending with nothing left to wait for.
  bool isOver() const { return isExiting() && !UsedWhileExiting; }

  const device Device;
  const bool Profiling;
  /// Guards submissions and the members of the events. Never held in a wait.
  std::mutex Lock;
  /// Null once the queue has been destroyed.
  std::unique_ptr<NativeQueue> Native;
  std::atomic<bool> UsedWhileExiting;
};

/// The native events of a command.
struct CommandEvents {
  EventPtr Last;
  /// Only where it took several of the driver's commands.
  EventPtr First;
};

struct EventState {
  explicit EventState(std::shared_ptr<Timeline> Line) : Line(std::move(Line)) {}

  /// `Last` is null only if the command is known to be complete.
  CommandEvents resolve();

  const std::shared_ptr<Timeline> Line;
  CommandEvents Events;
};

/// Waits for the events that a queue's driver cannot wait for. The queue is in
/// order, so one thread takes them in turn; it ends when none is left.
class Relay {
public:
  /// Calls `Release` when the event has ended, however it does.
  void add(EventPtr Event, std::function<void()> Release);
  /// Throws, once, the error of an event that failed.
  void report();
  void join();

private:
  void work();

  std::mutex Lock;
  /// The thread runs while there are some, and waits for the first.
  std::deque<std::pair<EventPtr, std::function<void()>>> Waiting;
  std::exception_ptr Failure;
  std::jthread Worker;
};

class QueueState {
public:
  QueueState(const device &Device, const QueueOptions &Options);
  QueueState(const QueueState &) = delete;
  QueueState &operator=(const QueueState &) = delete;
  ~QueueState();

  Timeline &line() const { return *Line; }
  DeviceState &deviceState() const { return *Access::state(Line->Device); }

  /// `Enqueue` takes the NativeQueue and returns CommandEvents: none if it had
  /// nothing to do.
  template <class Command>
  event submit(dependencies After, const Command &Enqueue) {
    std::vector<EventPtr> Others;
    if (!After.empty())
      Others = unfinishedOfOtherQueues(After);
    const std::scoped_lock Guard(Line->Lock);
    beginCommand(Others);
    Newest->Events = Enqueue(*Line->Native);
    if (Line->Profiling && !Newest->Events.Last)
      Newest->Events.Last = Line->Native->mark();
    return Access::wrap<event>(Newest);
  }

  void wait();
  /// Waits where an error cannot be thrown; it is printed.
  void finish() noexcept;

private:
  std::vector<EventPtr> unfinishedOfOtherQueues(dependencies After) const;
  void beginCommand(std::span<const EventPtr> Others);

  const std::shared_ptr<Timeline> Line;
  std::shared_ptr<EventState> Newest;
  Relay Foreign;
};

} // namespace spirv_bridge::runtime::detail

#endif
