// A context's queues, and the life of its allocations.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Core/Context.h"

#include "Core/Commands.h"
#include "Core/Process.h"

#include <algorithm>

namespace spirv_bridge::core {

static void release(const Allocation &Unused) {
  if (!driversAreGone())
    Unused.Owner->native().release(Unused.Base, Unused.Kind, Unused.BaseSize);
}

/// Where nobody could be told of an error. A device that cannot free memory has
/// failed for good, and its next command says so.
static void releaseQuietly(const Allocation &Unused) noexcept try {
  release(Unused);
} catch (const Error &) {
  return;
}

Context::~Context() {
  if (!driversAreGone())
    std::ranges::for_each(Home.allocations().removeAll(*this), releaseQuietly);
}

QueuePtr Context::createQueue(DevicePtr Target, const QueueOptions &Options) {
  refuseInForkedChild();
  if (std::ranges::none_of(Members, [&](const DevicePtr &Member) {
        return Target->isWithin(*Member);
      }))
    throw Error(Fault::WrongDevice,
                Target->describe() + " is not in the context");
  if (Options.Profiling)
    Target->require(AspectId::queue_profiling);
  auto Made =
      std::make_shared<Queue>(shared_from_this(), std::move(Target), Options);
  drainAtExit(Made);
  const std::scoped_lock Guard(Lock);
  addLive(Queues, Made);
  // The callers have a count of their own, apart from that of the events.
  Queue *Plain = Made.get();
  return {Plain,
          [Made = std::move(Made)](Queue *) { Made->stopReusingEvents(); }};
}

std::vector<QueuePtr> Context::liveQueues() {
  if (isForkedChild())
    return {};
  const std::scoped_lock Guard(Lock);
  return liveAmong(Queues);
}

void *Context::allocate(const DevicePtr &Owner, MemoryKind Kind, size_t Size,
                        size_t Alignment) {
  constexpr std::array Aspects{AspectId::usm_host_allocations,
                               AspectId::usm_device_allocations,
                               AspectId::usm_shared_allocations};
  refuseInForkedChild();
  Owner->require(Aspects.at(static_cast<size_t>(Kind)));
  const size_t Slack = Alignment > BackendAlignment ? Alignment : 0;
  if (Size == 0 || Size > PTRDIFF_MAX - Slack || Slack > PTRDIFF_MAX)
    return nullptr;
  void *Base = Owner->native().allocate(Kind, Size + Slack);
  void *Start = Base;
  if (size_t Room = Size + Slack; Base && Slack != 0)
    std::align(Alignment, Size, Start, Room);
  if (Base)
    Home.allocations().add({static_cast<std::byte *>(Start), Size, Kind, Owner,
                            this, Base, Size + Slack});
  return Start;
}

std::optional<Allocation> Context::find(const void *Pointer) const {
  std::optional<Allocation> Found = Home.allocations().find(Pointer);
  return Found && Found->Home == this ? Found : std::nullopt;
}

Allocation Context::take(void *Pointer) {
  std::optional<Allocation> Found = Home.allocations().remove(Pointer, *this);
  if (!Found)
    throw Error(Fault::InvalidValue,
                "free was given a pointer that is not a live allocation");
  return std::move(*Found);
}

void Context::free(void *Pointer) {
  if (!isForkedChild())
    release(take(Pointer));
}

void Context::freeAfterCommands(void *Pointer) {
  if (isForkedChild())
    return;
  Allocation Unused = take(Pointer);
  std::vector<EventPtr> Ends;
  if (!driversAreGone())
    for (const QueuePtr &Each : liveQueues())
      std::ranges::move(Each->unfinished(), std::back_inserter(Ends));
  afterAll(Ends, [Unused = std::move(Unused)] { releaseQuietly(Unused); });
}

void Context::afterSubmitted(std::function<void()> Action) {
  std::vector<EventPtr> Ends;
  if (!driversAreGone())
    for (const QueuePtr &Each : liveQueues())
      if (EventPtr End = Each->lastSubmitted())
        Ends.push_back(std::move(End));
  afterAll(Ends, std::move(Action));
}

void Context::waitForUsers(const void *Start) {
  // The program may need the room of a larger one at once, and it is released
  // only when all commands have ended.
  constexpr size_t Small = size_t(1) << 20;
  const std::optional<Allocation> Found = find(Start);
  for (const QueuePtr &Each : liveQueues())
    if (Found && (Found->Size > Small || Each->mayUse(*Found)))
      Each->drain();
}

} // namespace spirv_bridge::core
