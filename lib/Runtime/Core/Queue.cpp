// Gives commands to the driver, and waits for them. HeldCommands.cpp has the
// path of those that cannot go at once.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Core/CommandEvent.h"
#include "Core/Process.h"

#include <algorithm>

namespace spirv_bridge::core {

Queue::Queue(ContextPtr Home, DevicePtr Target, const QueueOptions &Options)
    : Home(std::move(Home)), Target(std::move(Target)), Options(Options),
      Native(this->Target->native().createQueue(Options)) {}

Queue::~Queue() {
  try {
    if (Completed != Issued && !driversAreGone())
      Native->wait();
  } catch (const std::exception &) {
    // Nobody is left who asked about these commands.
    Completed = Issued;
  }
  keepIfDriversAreGone(Native);
}

/// A driver can wait for a command as soon as it has it.
EventStatus Queue::statusNeeded(Event &Dependency, bool OnHost) const {
  const CommandEvent *Other = Dependency.asCommand();
  const bool DriverWaits =
      Other && (Other->Owner.get() == this ||
                (!OnHost && Native->sharesEventsWith(*Other->Owner->Native)));
  return DriverWaits ? EventStatus::Submitted : EventStatus::Complete;
}

bool Queue::areMet(Dependencies After) {
  return std::ranges::all_of(After, [&](const EventPtr &Each) {
    return Each->hasReached(statusNeeded(*Each, /*OnHost=*/false));
  });
}

std::vector<NativeEventPtr>
Queue::unfinishedOfOthers(Dependencies After) const {
  std::vector<NativeEventPtr> Found;
  for (const EventPtr &Each : After)
    if (CommandEvent *Other = Each->asCommand();
        Other && Other->Owner.get() != this &&
        Native->sharesEventsWith(*Other->Owner->Native))
      if (NativeEventPtr End = Other->nativeIfUnfinished())
        Found.push_back(std::move(End));
  return Found;
}

NativeEvents Queue::issue(const Command &Work,
                          std::span<const NativeEventPtr> After) {
  for (const NativeEventPtr &Each : After)
    Native->waitFor(Each);
  NativeEvents Events = Work.issue(*Native);
  if (Options.Profiling && !Events.Last)
    Events.Last = Native->mark();
  return Events;
}

void Queue::markNewest() {
  if (const auto Previous = Newest.lock(); Previous && Completed != Issued)
    Previous->marked();
}

void Queue::recordIssued(const std::shared_ptr<CommandEvent> &Done,
                         const Command &Work, NativeEvents Events) {
  Done->Number = ++Issued;
  Done->Native = std::move(Events);
  Addresses.begin(Issued);
  Work.listAddresses(Addresses);
  if (Done != Reusable)
    Newest = Done;
}

/// For a command that is issued at once.
std::shared_ptr<CommandEvent> Queue::nextEvent() {
  if (Reusable.use_count() == 1) {
    // The copy orders this thread behind the event's last other owner.
    std::shared_ptr<CommandEvent> Again = Reusable;
    Again->Failure = nullptr;
    return Again;
  }
  markNewest();
  auto Made = std::make_shared<CommandEvent>(shared_from_this());
  if (ReusesEvents)
    Newest = Reusable = Made;
  return Made;
}

void Queue::stopReusingEvents() {
  if (driversAreGone())
    return;
  const std::scoped_lock Locked(Lock);
  ReusesEvents = false;
  Reusable.reset();
}

EventPtr Queue::submit(Dependencies After, const Command &Work,
                       Ordering Place) {
  refuseInForkedChild();
  const HostWork OnHost = Work.hostWork(*Native);
  if (OnHost == HostWork::None && areMet(After)) {
    const std::vector<NativeEventPtr> Others = unfinishedOfOthers(After);
    const std::scoped_lock Locked(Lock);
    if (Holding.empty() && !Unreported) {
      std::shared_ptr<CommandEvent> Done = nextEvent();
      try {
        recordIssued(Done, Work, issue(Work, Others));
      } catch (...) {
        // The driver may have taken a part of it, which wait() must cover.
        recordIssued(Done, Work, {});
        throw;
      }
      return Done;
    }
  }
  return hold(After, Work, Place, OnHost);
}

void Queue::noteComplete(uint64_t Number) {
  Completed = std::max(Completed, Number);
  if (!Watched.empty() && Watched.begin()->first <= Completed)
    WorkerNeeded.notify_one();
}

void Queue::waitForDriver(Guard &Locked) {
  const uint64_t Number = Issued;
  if (Completed == Number && (!IsExposed || driversAreGone()))
    return;
  {
    const Unlocked Meanwhile(Locked);
    Native->wait();
  }
  noteComplete(Number);
}

void Queue::wait() {
  if (isForkedChild())
    return;
  Guard Locked(Lock);
  helpWithAll(Locked);
  waitForDriver(Locked);
  if (Unreported)
    std::rethrow_exception(std::exchange(Unreported, nullptr));
}

void Queue::drain() {
  if (isForkedChild())
    return;
  Guard Locked(Lock);
  helpWithAll(Locked, /*UnlessBlocked=*/HostEvent::anyIsUnset());
  waitForDriver(Locked);
}

bool Queue::mayUse(const Allocation &Memory) {
  const std::scoped_lock Locked(Lock);
  return IsExposed || !Holding.empty() ||
         (Completed != Issued &&
          Addresses.mayUse(Completed, Memory.Start, Memory.Size));
}

void *Queue::nativeHandle() {
  refuseInForkedChild();
  Guard Locked(Lock);
  helpWithAll(Locked);
  IsExposed = true;
  return Native->handle();
}

EventPtr Queue::lastSubmitted() {
  const std::scoped_lock Locked(Lock);
  return newestUnfinished();
}

std::shared_ptr<CommandEvent> Queue::newestUnfinished() {
  if (Completed == Issued)
    return nullptr;
  std::shared_ptr<CommandEvent> Last = Newest.lock();
  if (!Last) {
    Newest = Last = std::make_shared<CommandEvent>(shared_from_this());
    Last->Number = Issued;
  }
  return Last;
}

void Queue::close() {
  if (driversAreGone())
    return;
  // A watched event keeps the queue alive, and so does each held command.
  afterAll(unfinished(), [] {});
  const std::scoped_lock Locked(Lock);
  IsClosed = true;
  WorkerNeeded.notify_one();
}

} // namespace spirv_bridge::core
