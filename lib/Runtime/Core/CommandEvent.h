// The event of a queue's command. Only the queue's own files need this.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_CORE_COMMANDEVENT_H
#define SPIRV_BRIDGE_RUNTIME_CORE_COMMANDEVENT_H

#include "Core/Queue.h"

namespace spirv_bridge::core {

/// Gives up a lock for the length of a scope.
class Unlocked {
public:
  explicit Unlocked(std::unique_lock<std::mutex> &Lock) : Lock(Lock) {
    Lock.unlock();
  }
  Unlocked(const Unlocked &) = delete;
  ~Unlocked() { Lock.lock(); }

private:
  std::unique_lock<std::mutex> &Lock;
};

class CommandEvent final : public Event,
                           public std::enable_shared_from_this<CommandEvent> {
public:
  explicit CommandEvent(QueuePtr Owner) : Owner(std::move(Owner)) {}
  ~CommandEvent() override;

  EventStatus status() override;
  void wait() override;
  void whenReached(EventStatus Status, EventCallback Callback) override;
  CommandTimes times() override;
  bool hasReached(EventStatus Status) override;
  CommandEvent *asCommand() override { return this; }

  /// For another queue's driver to wait for; null if it is known to be
  /// complete. Only once it is issued.
  NativeEventPtr nativeIfUnfinished();

  const QueuePtr Owner;

private:
  friend Queue;

  /// These need the queue's lock. poll() gives it up for a moment, and takes a
  /// command that has failed for complete.
  bool isHeld() const { return Number == 0 && !Failure; }
  void reportFailure();
  void awaitEnd(Queue::Guard &Locked, unsigned Depth = 0);
  const NativeEventPtr &marked();
  EventStatus poll(Queue::Guard &Locked);

  /// Its place among the queue's issued commands, from 1; 0 until it has one.
  uint64_t Number = 0;
  NativeEvents Native;
  std::exception_ptr Failure;
  Callbacks Waiting;
  std::chrono::nanoseconds TimeHeld{0};
};

} // namespace spirv_bridge::core

#endif // SPIRV_BRIDGE_RUNTIME_CORE_COMMANDEVENT_H
