// The test driver's command lists and events. A command runs only when
// the host waits for it or for one that is ordered after it, and in the thread
// that waits. So a missing wait or a missing dependency shows.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Driver.h"

#include <atomic>
#include <condition_variable>
#include <cstring>
#include <memory>
#include <mutex>
#include <utility>

using namespace test_driver;
using std::to_string;

namespace {

struct Command;
using CommandPtr = std::shared_ptr<Command>;

struct Pool {
  ze_context_handle_t Context;
  bool Timed;
};
struct Event {
  Pool From;
  CommandPtr Producer;
  unsigned Waiters = 0;
  bool Signalled = false;
  ze_kernel_timestamp_data_t Stamps{};
};
struct Command {
  std::function<void()> Action;
  Event *Done = nullptr;
  std::vector<Event *> After;
  /// What a barrier orders it after.
  std::vector<CommandPtr> Earlier;
  bool IsBarrier = false, Started = false, Finished = false;
};
/// The commands since the last barrier, which comes first.
using Sequence = std::vector<CommandPtr>;
struct List {
  ze_context_handle_t Context;
  const Device *Target;
  Sequence Commands;
};

std::mutex Lock;
std::condition_variable Progress;
using Guard = std::unique_lock<std::mutex>;

/// Without recursion: a queue may hold thousands of commands.
void run(const CommandPtr &Wanted, Guard &Held) {
  std::vector<CommandPtr> Stack{Wanted};
  while (!Stack.empty()) {
    const CommandPtr Next = Stack.back();
    const size_t Height = Stack.size();
    if (Next->Finished) {
      Stack.pop_back();
      continue;
    }
    for (const CommandPtr &Each : Next->Earlier)
      if (!Each->Finished)
        Stack.push_back(Each);
    for (const Event *Each : Next->After)
      if (!Each->Signalled && Each->Producer)
        Stack.push_back(Each->Producer);
    if (Stack.size() > Height)
      continue;
    if (Next->Started || !std::ranges::all_of(Next->After, &Event::Signalled)) {
      Progress.wait(Held);
      continue;
    }
    Next->Started = true;
    const uint64_t Start = tick();
    Held.unlock();
    if (Next->Action)
      std::exchange(Next->Action, nullptr)();
    Held.lock();
    for (Event *Each : Next->After)
      --Each->Waiters;
    if (Event *Done = Next->Done) {
      Done->Signalled = true;
      Done->Stamps = {uint32_t(Start), uint32_t(tick())};
    }
    *Next = {.IsBarrier = Next->IsBarrier, .Finished = true};
    Progress.notify_all();
  }
}

void enqueue(Sequence &Into, const CommandPtr &Next) {
  if (Next->IsBarrier)
    Next->Earlier = std::exchange(Into, {});
  else if (!Into.empty() && Into.front()->IsBarrier)
    Next->Earlier = {Into.front()};
  Into.push_back(Next);
}

/// A command without an action is a barrier.
ze_result_t append(ze_command_list_handle_t Handle, ze_event_handle_t Done,
                   uint32_t Count, ze_event_handle_t *After,
                   std::function<void()> Action = nullptr) {
  const Guard Held(Lock);
  List &Into = as<List>(Handle);
  const auto Next = std::make_shared<Command>();
  Next->IsBarrier = !Action;
  Next->Action = std::move(Action);
  const auto Local = [&](ze_event_handle_t Given) {
    require(as<Event>(Given).From.Context == Into.Context,
            "an event is used outside its context");
    return &as<Event>(Given);
  };
  for (uint32_t I = 0; I < Count; ++I)
    ++Next->After.emplace_back(Local(After[I]))->Waiters;
  if (Done) {
    Next->Done = Local(Done);
    require(!Next->Done->Signalled && !Next->Done->Producer,
            "an event is used again without a reset");
    Next->Done->Producer = Next;
  }
  enqueue(Into.Commands, Next);
  return Success;
}

std::string describe(ze_device_handle_t Target,
                     const ze_command_queue_desc_t &Wanted) {
  return deviceOf(Target).Name + " group " + to_string(Wanted.ordinal) +
         " priority " + to_string(Wanted.priority);
}

} // namespace

/// It starts just short of where an event's bits wrap around.
uint64_t test_driver::tick() {
  static std::atomic<uint64_t> Now = (uint64_t(3) << StampBits) - 2;
  return Now++;
}

DRIVER_TABLE(EventPool, ze_event_pool_dditable_t) {
  Table.pfnCreate = [](auto Context, auto *Wanted, auto, auto *, auto *Out) {
    record("zeEventPoolCreate");
    require(Wanted->flags & ZE_EVENT_POOL_FLAG_HOST_VISIBLE,
            "the host cannot see the events");
    return create(
        Out, Pool{Context,
                  bool(Wanted->flags & ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP)});
  };
}

DRIVER_TABLE(Event, ze_event_dditable_t) {
  Table.pfnCreate = [](auto From, auto *, auto *Out) {
    return create(Out, Event{as<Pool>(From)});
  };
  Table.pfnHostSynchronize = [](auto Handle, auto) {
    Guard Held(Lock);
    const Event &Wanted = as<Event>(Handle);
    if (Wanted.Producer)
      run(Wanted.Producer, Held);
    require(Wanted.Signalled, "nothing is to signal the event");
    return Health.load();
  };
  Table.pfnQueryStatus = [](auto Handle) {
    const Guard Held(Lock);
    return as<Event>(Handle).Signalled ? Success : ZE_RESULT_NOT_READY;
  };
  Table.pfnHostReset = [](auto Handle) {
    const Guard Held(Lock);
    Event &Old = as<Event>(Handle);
    require(Old.Waiters == 0 && (Old.Signalled || !Old.Producer),
            "an event is reset while a command needs it");
    Old = {Old.From};
    return Success;
  };
  Table.pfnQueryKernelTimestamp = [](auto Handle, auto *Out) {
    const Guard Held(Lock);
    require(as<Event>(Handle).From.Timed, "the event has no timestamps");
    Out->global = as<Event>(Handle).Stamps;
    return as<Event>(Handle).Signalled ? Success : ZE_RESULT_NOT_READY;
  };
}

DRIVER_TABLE(CommandList, ze_command_list_dditable_t) {
  Table.pfnCreateImmediate = [](auto Context, auto Target, auto *Wanted,
                                auto *Out) {
    record("zeCommandListCreateImmediate " + describe(Target, *Wanted));
    require(Wanted->ordinal == ComputeGroup, "the list cannot compute");
    return create(Out, List{Context, &deviceOf(Target)});
  };
  Table.pfnDestroy = [](auto Handle) {
    const Guard Held(Lock);
    require(std::ranges::all_of(as<List>(Handle).Commands, &Command::Finished),
            "a list is destroyed before it has run");
    return destroy<List>(Handle);
  };
  Table.pfnAppendBarrier = [](auto Handle, auto Done, auto Count, auto *After) {
    return append(Handle, Done, Count, After);
  };
  Table.pfnAppendMemoryCopy = [](auto Handle, auto *To, auto *From, auto Size,
                                 auto Done, auto Count, auto *After) {
    return append(Handle, Done, Count, After,
                  [=] { std::memcpy(To, From, Size); });
  };
  Table.pfnAppendMemoryFill = [](auto Handle, auto *To, auto *Pattern,
                                 auto Each, auto Size, auto Done, auto Count,
                                 auto *After) {
    require(MaxPattern % Each == 0 && Size % Each == 0,
            "the pattern has a size that the queue group does not take");
    return append(Handle, Done, Count, After, [=] {
      for (size_t At = 0; At < Size; At += Each)
        std::memcpy(static_cast<char *>(To) + At, Pattern, Each);
    });
  };
  Table.pfnAppendLaunchKernel = [](auto Handle, auto Kernel, auto *Groups,
                                   auto Done, auto Count, auto *After) {
    const List &Into = as<List>(Handle);
    return append(Handle, Done, Count, After,
                  prepareLaunch(Kernel, *Groups, Into.Context, *Into.Target));
  };
}
