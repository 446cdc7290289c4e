// A queue on a Level Zero device: one immediate command list. Such a list may
// overlap its commands, so each signals an event that the next one waits for.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "LevelZero/LevelZero.h"

#include <deque>

namespace spirv_bridge::runtime::detail::level_zero {
namespace {

template <class Handle>
using Owned =
    std::unique_ptr<std::remove_pointer_t<Handle>, ze_result_t (*)(Handle)>;

class Queue final : public NativeQueue {
public:
  Queue(Device &Target, const ze_command_queue_desc_t &Description,
        const QueueOptions &Options)
      : ZE(Target.ZE), Target(Target), Owner(Target.context()),
        Description(Description), Options(Options),
        Immediate(nullptr, ZE.CommandListDestroy),
        Exported(nullptr, ZE.CommandQueueDestroy) {
    ze_command_list_handle_t Created = nullptr;
    check(ZE.CommandListCreateImmediate(Owner.Handle, Target.Handle,
                                        &Description, &Created),
          "zeCommandListCreateImmediate");
    Immediate.reset(Created);
  }

  /// An immediate list hides its command queue. So a program that asks for one
  /// gets a new one, which from then on carries our commands too.
  void *handle() override {
    if (!Exported) {
      ze_command_queue_handle_t Created = nullptr;
      check(ZE.CommandQueueCreate(Owner.Handle, Target.Handle, &Description,
                                  &Created),
            "zeCommandQueueCreate");
      {
        const std::scoped_lock Guard(Lock);
        Exported.reset(Created);
      }
      mark();
    }
    return Exported.get();
  }

  queue_priority priority() const override { return Options.Priority; }

  EventPtr copy(void *Destination, const void *Source, size_t Size) override {
    return submit(nullptr, [&](auto *List, auto *Done, auto After) {
      check(ZE.CommandListAppendMemoryCopy(List, Destination, Source, Size,
                                           Done, After.size(), After.data()),
            "zeCommandListAppendMemoryCopy");
    });
  }

  EventPtr fill(void *Destination, std::span<const std::byte> Pattern,
                size_t Size) override {
    const auto Kept = std::make_shared<Bytes>(Pattern.begin(), Pattern.end());
    return submit(Kept, [&](auto *List, auto *Done, auto After) {
      check(ZE.CommandListAppendMemoryFill(List, Destination, Kept->data(),
                                           Kept->size(), Size, Done,
                                           After.size(), After.data()),
            "zeCommandListAppendMemoryFill");
    });
  }

  EventPtr launch(const std::shared_ptr<NativeKernel> &Kernel,
                  std::span<const kernel_arg> Arguments,
                  const launch_shape &Shape) override {
    return submit(Kernel, [&](auto *List, auto *Done, auto After) {
      appendLaunch(*Kernel, Arguments, Shape, List, Done, After);
    });
  }

  EventPtr mark() override {
    return submit(nullptr, [&](auto *List, auto *Done, auto After) {
      check(ZE.CommandListAppendBarrier(List, Done, After.size(), After.data()),
            "zeCommandListAppendBarrier");
    });
  }

  bool waitFor(const EventPtr &Other) override {
    auto Native = std::dynamic_pointer_cast<Event>(Other);
    if (!Native || &Native->Owner != &Owner)
      return false;
    Predecessors.push_back(std::move(Native));
    // Now, so that wait() covers it even if the command is refused.
    mark();
    return true;
  }

  std::function<void()> hold() override {
    const auto Gate = std::make_shared<Event>(Owner);
    waitFor(Gate);
    return [Gate] { Gate->Owner.ZE.EventHostSignal(Gate->Handle); };
  }

  void wait() override {
    std::unique_lock Guard(Lock);
    const EventPtr Newest = Pending.empty() ? nullptr : Pending.back().Done;
    ze_command_queue_handle_t Whole = Exported.get();
    Guard.unlock();
    if (Whole)
      check(ZE.CommandQueueSynchronize(Whole, UINT64_MAX),
            "zeCommandQueueSynchronize");
    if (Newest)
      Newest->wait();
    Guard.lock();
    retire();
  }

private:
  /// What has to live until a command has run.
  struct Command {
    std::shared_ptr<Event> Done;
    std::vector<std::shared_ptr<Event>> After;
    std::shared_ptr<void> Operand;
    /// Only on an exported queue.
    Owned<ze_command_list_handle_t> List;
  };

  std::shared_ptr<Event> makeEvent() const {
    if (!Options.Profiling)
      return std::make_shared<Event>(Owner);
    uint64_t OnHost = 0, OnDevice = 0;
    const bool Known =
        ZE.DeviceGetGlobalTimestamps(Target.Handle, &OnHost, &OnDevice) ==
        ZE_RESULT_SUCCESS;
    return std::make_shared<Event>(
        Owner, Target.Timer, Known ? std::optional(OnDevice) : std::nullopt);
  }

  template <class Appender>
  EventPtr submit(std::shared_ptr<void> Operand, const Appender &Append) {
    Command Next{makeEvent(),
                 Predecessors,
                 std::move(Operand),
                 {nullptr, ZE.CommandListDestroy}};
    std::vector<ze_event_handle_t> After;
    After.reserve(Next.After.size());
    for (const std::shared_ptr<Event> &Each : Next.After)
      After.push_back(Each->Handle);
    if (Exported)
      Next.List.reset(createList());
    Append(Exported ? Next.List.get() : Immediate.get(), Next.Done->Handle,
           std::span(After));
    if (Exported)
      execute(Next.List.get());
    Predecessors = {Next.Done};
    const std::scoped_lock Guard(Lock);
    Pending.push_back(std::move(Next));
    retire();
    return Predecessors.front();
  }

  ze_command_list_handle_t createList() const {
    auto Wanted =
        tagged<ze_command_list_desc_t>(ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC);
    Wanted.commandQueueGroupOrdinal = Description.ordinal;
    ze_command_list_handle_t List = nullptr;
    check(ZE.CommandListCreate(Owner.Handle, Target.Handle, &Wanted, &List),
          "zeCommandListCreate");
    return List;
  }

  void execute(ze_command_list_handle_t List) const {
    // The program's own lists know nothing of our events.
    check(ZE.CommandListAppendBarrier(List, nullptr, 0, nullptr),
          "zeCommandListAppendBarrier");
    check(ZE.CommandListClose(List), "zeCommandListClose");
    check(ZE.CommandQueueExecuteCommandLists(Exported.get(), 1, &List, nullptr),
          "zeCommandQueueExecuteCommandLists");
  }

  void retire() {
    const auto HasRun = [&](const Command &Each) {
      return ZE.EventQueryStatus(Each.Done->Handle) == ZE_RESULT_SUCCESS;
    };
    // The device is still in a list of its own when that signals its event.
    const auto IsLeft = [&] {
      return !Pending.front().List ||
             (Pending.size() > 1 && HasRun(Pending[1]));
    };
    while (!Pending.empty() && HasRun(Pending.front()) && IsLeft())
      Pending.pop_front();
  }

  const Api &ZE;
  Device &Target;
  Context &Owner;
  const ze_command_queue_desc_t Description;
  const QueueOptions Options;
  Owned<ze_command_list_handle_t> Immediate;
  /// What the next command waits for.
  std::vector<std::shared_ptr<Event>> Predecessors;

  /// Guards what wait() shares with the submissions; never held in a wait.
  std::mutex Lock;
  Owned<ze_command_queue_handle_t> Exported;
  std::deque<Command> Pending;
};

} // namespace

std::unique_ptr<NativeQueue> Device::createQueue(const QueueOptions &Options) {
  constexpr std::array Levels{ZE_COMMAND_QUEUE_PRIORITY_NORMAL,
                              ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_LOW,
                              ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_HIGH};
  auto Description =
      tagged<ze_command_queue_desc_t>(ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC);
  Description.ordinal = ComputeGroup;
  Description.mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS;
  Description.priority = Levels.at(static_cast<size_t>(Options.Priority));
  return std::make_unique<Queue>(*this, Description, Options);
}

} // namespace spirv_bridge::runtime::detail::level_zero
