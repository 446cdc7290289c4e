// A queue of commands, over one in-order queue of a driver.
//
// A driver gets a command only when it can run it without further help from the
// host. Drivers have calls that wait for the whole device, so a command that
// waited there for the host could hold up, or deadlock, everything else.
//
// Usually that is so at once, and submit() calls the driver. Otherwise the
// command is held here: it waits for a host event or for another back end, or
// the driver would block the caller, or a held command is ahead of it. Held
// commands are issued by a thread that waits for them, or else by the queue's
// worker. The worker also polls the events that have callbacks; it starts when
// it is needed and ends when it has been idle for a while.
//
// Most events are dropped at once, so the driver is asked to mark a command's
// end only if its event is still alive when the next command comes, or is
// waited for. Otherwise the next command takes that event over.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_CORE_QUEUE_H
#define SPIRV_BRIDGE_RUNTIME_CORE_QUEUE_H

#include "Core/AddressLog.h"
#include "Core/Context.h"
#include "Core/Event.h"

#include <chrono>
#include <list>
#include <utility>

namespace spirv_bridge::core {

/// Something for a queue to do, already checked. It may view its caller's data.
class Command {
public:
  virtual ~Command() = default;
  virtual NativeEvents issue(NativeQueue &Native) const = 0;
  /// A copy that owns all that it needs, for a command that is held.
  virtual std::unique_ptr<Command> keep() const = 0;
  /// If issue() has any, it is called only when all dependencies are complete.
  virtual HostWork hostWork(NativeQueue &) const { return HostWork::None; }
  /// An address in each allocation that it may use.
  virtual void listAddresses(AddressLog &Log) const { Log.addUnknown(); }
};

/// A command's place in a queue that is out of order.
struct Ordering {
  bool FollowsEarlier = false, PrecedesLater = false;
};

/// Its events keep it alive.
class Queue : public std::enable_shared_from_this<Queue> {
public:
  /// For Context::createQueue.
  Queue(ContextPtr Home, DevicePtr Target, const QueueOptions &Options);
  Queue(const Queue &) = delete;
  /// Waits for the driver, unless close() has been called.
  ~Queue();

  const ContextPtr &context() const { return Home; }
  const DevicePtr &device() const { return Target; }
  const QueueOptions &options() const { return Options; }
  /// The priority that reached the driver.
  QueuePriority appliedPriority() const { return Native->priority(); }
  /// The driver's handle, once it has all the commands so far.
  void *nativeHandle();

  /// Waits for no command. There is no flush: a command starts when it can.
  EventPtr submit(Dependencies After, const Command &Work, Ordering Place = {});

  /// Waits for the commands so far. Throws the driver's error, or once the
  /// first failure of a held command that no event has reported.
  void wait();
  /// As wait(), but not for commands that may be waiting for a host event.
  void drain();
  /// False only if no unfinished command can be using the allocation.
  bool mayUse(const Allocation &Memory);
  /// Says that no command follows. The queue then stays alive until its
  /// commands have ended, so that its last owner does not have to wait.
  void close();
  /// For Context::createQueue, when only events are left to own the queue.
  void stopReusingEvents();
  /// Ends when all that the driver has been given has; null if it already has.
  EventPtr lastSubmitted();
  /// Events that have all ended when the commands so far have.
  std::vector<EventPtr> unfinished();

private:
  friend CommandEvent;
  struct Held;
  using Guard = std::unique_lock<std::mutex>;
  using HeldList = std::list<std::shared_ptr<Held>>;

  EventStatus statusNeeded(Event &Dependency, bool OnHost) const;
  bool areMet(Dependencies After);
  std::vector<NativeEventPtr> unfinishedOfOthers(Dependencies After) const;
  NativeEvents issue(const Command &Work,
                     std::span<const NativeEventPtr> After);
  void markNewest();
  std::shared_ptr<CommandEvent> nextEvent();
  std::shared_ptr<CommandEvent> newestUnfinished();
  void recordIssued(const std::shared_ptr<CommandEvent> &Done,
                    const Command &Work, NativeEvents Events);
  void noteComplete(uint64_t Number);
  void waitForDriver(Guard &Locked);

  EventPtr hold(Dependencies After, const Command &Work, Ordering Place,
                HostWork OnHost);
  HeldList::iterator findReady();
  bool issueHeld(Guard &Locked, bool MayWait);
  void help(Guard &Locked, const CommandEvent *Wanted, unsigned Depth);
  void helpWithAll(Guard &Locked, bool UnlessBlocked = false);

  void watch(std::shared_ptr<CommandEvent> Done);
  bool pollWatched(Guard &Locked);
  void wakeWorker();
  void work();

  const ContextPtr Home;
  const DevicePtr Target;
  const QueueOptions Options;
  std::unique_ptr<NativeQueue> Native;

  /// Guards the rest, and the members of the queue's events.
  std::mutex Lock;
  /// For threads that wait for a held command, and for the worker.
  std::condition_variable HeldChanged, WorkerNeeded;
  /// Counts of the commands that were issued, and are known to be complete.
  uint64_t Issued = 0, Completed = 0;
  AddressLog Addresses;
  std::weak_ptr<CommandEvent> Newest;
  /// The same event, or null. It owns the queue in turn.
  std::shared_ptr<CommandEvent> Reusable;
  bool ReusesEvents = true;

  /// In the order of submission. One stays here while it is being issued, which
  /// happens without the lock; no other thread then adds to `Native`.
  HeldList Holding;
  bool IsIssuing = false;
  uint64_t Tickets = 0;
  /// In an in-order queue, later commands fail too until it has been reported.
  std::exception_ptr Unreported;

  /// The issued events that have callbacks, by number.
  std::multimap<uint64_t, std::shared_ptr<CommandEvent>> Watched;
  bool HasWorker = false, IsClosed = false;
  /// Whether the worker is about to wake by itself.
  bool WorkerNaps = false;
  /// Whether the program has the driver's handle, and may add to it.
  bool IsExposed = false;
};

} // namespace spirv_bridge::core

#endif // SPIRV_BRIDGE_RUNTIME_CORE_QUEUE_H
