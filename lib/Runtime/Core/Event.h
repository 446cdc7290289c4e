// Events: the status of a command or of something that the host does, and the
// callbacks that wait for it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_CORE_EVENT_H
#define SPIRV_BRIDGE_RUNTIME_CORE_EVENT_H

#include "Core/Types.h"

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <span>

namespace spirv_bridge::core {

/// Gets null, or why the event failed. It must not throw or wait for a command.
using EventCallback = std::function<void(const std::exception_ptr &Failure)>;

class CommandEvent;

class Event {
public:
  Event() = default;
  Event(const Event &) = delete;
  virtual ~Event() = default;

  /// Both throw the failure of an event that has failed. status() never blocks,
  /// and wait() waits for no later command.
  virtual EventStatus status() = 0;
  virtual void wait() = 0;
  /// Calls back once, when the event has reached or passed that status, or has
  /// failed: at once if it already has, and otherwise on any thread.
  virtual void whenReached(EventStatus Status, EventCallback Callback) = 0;
  /// Waits for the command. Fault::NotProfiled unless its queue profiles.
  virtual CommandTimes times();

  /// For queues. Whether it has reached that status, and has not failed.
  virtual bool hasReached(EventStatus Status) = 0;
  virtual CommandEvent *asCommand() { return nullptr; }
};
using EventPtr = std::shared_ptr<Event>;

/// The events that a command waits for. They may be of any queue, device or
/// back end, and none is null.
using Dependencies = std::span<const EventPtr>;

/// The callbacks of one event. Its lock guards them.
class Callbacks {
public:
  void add(EventStatus Status, EventCallback Callback) {
    Waiting.emplace(Status, std::move(Callback));
  }
  bool empty() const { return Waiting.empty(); }
  /// Removes those that are due at this status, to be run without the lock.
  Callbacks takeDue(EventStatus Reached);
  void run(const std::exception_ptr &Failure);

private:
  std::multimap<EventStatus, EventCallback> Waiting;
};

/// Submitted until the host sets it. It fails if it is dropped before that.
class HostEvent final : public Event {
public:
  HostEvent();
  ~HostEvent() override;

  /// Completes it, or makes it and what waits for it fail. False if it has been
  /// set before.
  bool set(std::exception_ptr Failure = nullptr);
  /// Whether some host event of the process has yet to be set.
  static bool anyIsUnset();

  EventStatus status() override;
  void wait() override;
  void whenReached(EventStatus Status, EventCallback Callback) override;
  bool hasReached(EventStatus Status) override;

private:
  std::mutex Lock;
  std::condition_variable Changed;
  bool IsSet = false;
  std::exception_ptr Failure;
  Callbacks Waiting;
};

/// Calls `Action` when all the events have ended, however they do.
void afterAll(Dependencies Events, std::function<void()> Action);

} // namespace spirv_bridge::core

#endif // SPIRV_BRIDGE_RUNTIME_CORE_EVENT_H
