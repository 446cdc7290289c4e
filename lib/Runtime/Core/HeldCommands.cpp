// The commands that a queue holds back from its driver, and the worker that
// issues them and runs the callbacks of events.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Core/CommandEvent.h"
#include "Core/Process.h"

#include <algorithm>

namespace spirv_bridge::core {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

struct Queue::Held {
  std::shared_ptr<CommandEvent> Done;
  std::unique_ptr<Command> Work;
  Ordering Place;
  HostWork OnHost;
  Clock::time_point Since = Clock::now();
  /// The dependencies that the driver will wait for.
  std::vector<EventPtr> ForDriver;
  /// The commands among those that were not met at first.
  std::vector<std::shared_ptr<CommandEvent>> Awaited;
  /// How many dependencies are not met yet.
  size_t Blockers = 0;
  uint64_t Ticket = 0;
  /// Why it must not run.
  std::exception_ptr Failure;
};

static std::exception_ptr dependencyFailure(const std::exception_ptr &Cause) {
  try {
    std::rethrow_exception(Cause);
  } catch (const std::exception &Original) {
    const auto *Ours = dynamic_cast<const Error *>(&Original);
    if (Ours && Ours->code() == Fault::DependencyFailed)
      return Cause;
    return std::make_exception_ptr(
        Error(Fault::DependencyFailed,
              std::string("a command did not run, because what it waited for "
                          "had failed: ") +
                  Original.what()));
  }
}

EventPtr Queue::hold(Dependencies After, const Command &Work, Ordering Place,
                     HostWork OnHost) {
  auto Done = std::make_shared<CommandEvent>(shared_from_this());
  const auto Entry = std::make_shared<Held>(
      Held{Done, Work.keep(), Options.OutOfOrder ? Place : Ordering{true, true},
           OnHost});
  std::vector<std::pair<Event *, EventStatus>> Unmet;
  for (const EventPtr &Each : After) {
    const EventStatus Needed = statusNeeded(*Each, OnHost != HostWork::None);
    if (Needed == EventStatus::Submitted)
      Entry->ForDriver.push_back(Each);
    if (Each->hasReached(Needed))
      continue;
    Unmet.emplace_back(Each.get(), Needed);
    if (CommandEvent *Other = Each->asCommand())
      Entry->Awaited.push_back(Other->shared_from_this());
  }
  Entry->Blockers = Unmet.size();

  Guard Locked(Lock);
  Reusable.reset();
  Entry->Ticket = ++Tickets;
  if (Unreported && !Options.OutOfOrder)
    Entry->Failure = dependencyFailure(Unreported);
  Holding.push_back(Entry);
  if (Unmet.empty()) {
    // What the program adds through the driver's handle has to come after this.
    const bool TriesNow =
        IsExposed || Completed == Issued || OnHost != HostWork::WaitsForEarlier;
    if (TriesNow && Holding.size() == 1 &&
        issueHeld(Locked, /*MayWait=*/IsExposed))
      return Done;
    // The caller usually waits for it next. To wake a thread, or to ask whether
    // the driver is idle, costs much of what a small read does.
    if (!WorkerNaps)
      wakeWorker();
    return Done;
  }
  Locked.unlock();
  for (const auto &[Dependency, Needed] : Unmet)
    Dependency->whenReached(Needed, [Entry](const std::exception_ptr &Cause) {
      Queue &Owner = *Entry->Done->Owner;
      const std::scoped_lock Guard(Owner.Lock);
      if (Cause && !Entry->Failure)
        Entry->Failure = dependencyFailure(Cause);
      if (--Entry->Blockers != 0)
        return;
      Owner.HeldChanged.notify_all();
      Owner.wakeWorker();
    });
  return Done;
}

Queue::HeldList::iterator Queue::findReady() {
  for (auto Each = Holding.begin(); Each != Holding.end(); ++Each) {
    const Held &Entry = **Each;
    if (Entry.Blockers == 0 &&
        (Each == Holding.begin() || !Entry.Place.FollowsEarlier))
      return Each;
    if (Entry.Place.PrecedesLater)
      break;
  }
  return Holding.end();
}

/// Issues the first command that is ready, or lets it fail. False if there is
/// none, or if it needs an idle driver and `MayWait` is false.
bool Queue::issueHeld(Guard &Locked, bool MayWait) {
  const auto Place = IsIssuing ? Holding.end() : findReady();
  if (Place == Holding.end())
    return false;
  const std::shared_ptr<Held> Entry = *Place;
  CommandEvent &Done = *Entry->Done;
  std::exception_ptr Failure = Entry->Failure;
  const bool Runs = !Failure;
  const bool Blocks = Runs && Entry->OnHost != HostWork::None;
  NativeEvents Events;
  bool HasEnded = false;
  const bool EndsAll = Blocks && Entry->OnHost == HostWork::WaitsForEarlier;
  // Others may ask for it while the driver is not theirs to mark.
  const auto Previous = EndsAll ? nullptr : newestUnfinished();
  try {
    const bool MustWait = Blocks && (Completed != Issued || IsExposed);
    if (MustWait && !MayWait && !Native->isIdle())
      return false;
    if (!EndsAll)
      markNewest();
    IsIssuing = true;
    if (MustWait && Entry->OnHost == HostWork::NeedsEarlierDone)
      waitForDriver(Locked);
    Done.TimeHeld = Clock::now() - Entry->Since;
    const Unlocked Meanwhile(Locked);
    if (Runs)
      Events = issue(*Entry->Work, unfinishedOfOthers(Entry->ForDriver));
    // To ask is cheaper than a mark and a wait for it.
    HasEnded = EndsAll || (Blocks && Native->isIdle());
  } catch (const std::exception &) {
    Failure = Runs ? std::current_exception() : Failure;
  }

  if (Runs)
    recordIssued(Entry->Done, *Entry->Work, std::move(Events));
  if (HasEnded)
    noteComplete(Done.Number);
  Done.Failure = Failure;
  if (Failure && !Unreported) {
    Unreported = Failure;
    if (!Options.OutOfOrder)
      for (const std::shared_ptr<Held> &Later : Holding)
        Later->Failure = dependencyFailure(Failure);
  }
  Callbacks Due = Done.Waiting.takeDue(Failure ? EventStatus::Complete
                                               : EventStatus::Submitted);
  if (!Done.Waiting.empty())
    watch(Entry->Done);
  HeldChanged.notify_all();
  {
    auto Awaited = std::exchange(Entry->Awaited, {});
    // Nothing overtakes the commands that these callbacks make ready.
    IsIssuing = true;
    const Unlocked Meanwhile(Locked);
    Due.run(Failure);
    Entry->Work.reset();
    Entry->ForDriver.clear();
    Awaited.clear();
  }
  Holding.erase(Place);
  IsIssuing = false;
  HeldChanged.notify_all();
  if (findReady() != Holding.end())
    wakeWorker();
  return true;
}

/// One step of waiting for a held command, or with null for the first. A thread
/// that has to wait anyway issues commands and waits for their dependencies
/// itself, which is sooner than the workers would notice.
void Queue::help(Guard &Locked, const CommandEvent *Wanted, unsigned Depth) {
  // The workers see to a longer chain, so the stack need not hold it.
  constexpr unsigned MaxDepth = 64;
  if (issueHeld(Locked, /*MayWait=*/true))
    return;
  Held &Own = **std::ranges::find_if(Holding, [&](const auto &Each) {
    return !Wanted || Each->Done.get() == Wanted || Each->Place.PrecedesLater;
  });
  Held &Next = Own.Place.FollowsEarlier ? *Holding.front() : Own;
  if (Next.Blockers == 0 || Next.Awaited.empty() || Depth == MaxDepth)
    return HeldChanged.wait(Locked);
  std::shared_ptr<CommandEvent> Other = std::move(Next.Awaited.back());
  Next.Awaited.pop_back();
  const Unlocked Meanwhile(Locked);
  // Declared here, so that it is dropped before the lock is taken again.
  const std::shared_ptr<CommandEvent> Dependency = std::move(Other);
  Guard Its(Dependency->Owner->Lock);
  Dependency->awaitEnd(Its, Depth + 1);
}

void Queue::helpWithAll(Guard &Locked, bool UnlessBlocked) {
  for (const uint64_t Last = Tickets;
       !Holding.empty() && Holding.front()->Ticket <= Last;
       help(Locked, nullptr, 0))
    if (UnlessBlocked && !IsIssuing && findReady() == Holding.end())
      return;
}

std::vector<EventPtr> Queue::unfinished() {
  std::vector<EventPtr> Found;
  const std::scoped_lock Locked(Lock);
  if (EventPtr Last = newestUnfinished())
    Found.push_back(std::move(Last));
  for (const std::shared_ptr<Held> &Entry : Holding)
    Found.push_back(Entry->Done);
  return Found;
}

void Queue::watch(std::shared_ptr<CommandEvent> Done) {
  wakeWorker();
  Watched.emplace(Done->Number, std::move(Done));
}

/// The driver's queue is in order, so only the oldest event can have changed.
bool Queue::pollWatched(Guard &Locked) {
  if (Watched.empty())
    return false;
  const auto Place = Watched.begin();
  std::shared_ptr<CommandEvent> Oldest = Place->second;
  Callbacks Due = Oldest->Waiting.takeDue(Oldest->poll(Locked));
  if (Oldest->Waiting.empty())
    Watched.erase(Place);
  else if (Due.empty())
    return false;
  const std::exception_ptr Failure = Oldest->Failure;
  const Unlocked Meanwhile(Locked);
  Due.run(Failure);
  Oldest.reset();
  return true;
}

void Queue::wakeWorker() {
  if (HasWorker)
    return WorkerNeeded.notify_one();
  startWorker([Self = shared_from_this()] { Self->work(); });
  HasWorker = true;
}

/// A driver's wait could not be left for a command or an event that comes
/// meanwhile, so the worker polls. It pauses for a fraction of the time that it
/// has waited so far, which bounds both its cost and its lateness.
void Queue::work() {
  constexpr Clock::duration Shortest = 10us, Longest = 1ms, Linger = 200ms;
  constexpr Clock::duration Nap = 200us;
  Guard Locked(Lock);
  uint64_t SeenTickets = Tickets;
  for (Clock::time_point Since = Clock::now();;) {
    const bool HasPolled = pollWatched(Locked);
    if (issueHeld(Locked, /*MayWait=*/false) || HasPolled) {
      Since = Clock::now();
      continue;
    }
    const Clock::duration Waited = Clock::now() - Since;
    if (!Watched.empty() || (!IsIssuing && findReady() != Holding.end())) {
      WorkerNeeded.wait_for(Locked, std::clamp(Waited / 8, Shortest, Longest));
      continue;
    }
    if (std::exchange(SeenTickets, Tickets) != Tickets) {
      WorkerNaps = true;
      WorkerNeeded.wait_for(Locked, Nap);
      WorkerNaps = false;
      Since = Clock::now();
      continue;
    }
    if (IsClosed || Waited >= Linger)
      break;
    if (WorkerNeeded.wait_for(Locked, Linger) == std::cv_status::no_timeout)
      Since = Clock::now();
  }
  HasWorker = false;
}

} // namespace spirv_bridge::core
