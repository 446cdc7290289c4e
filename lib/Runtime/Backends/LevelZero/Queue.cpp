// A queue on a Level Zero device: one immediate command list. Such a list may
// overlap its commands, so each signals an event that the next one waits for.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/LevelZero/LevelZero.h"

#include <deque>

namespace spirv_bridge::core::level_zero {
namespace {

template <class Handle>
using Owned =
    std::unique_ptr<std::remove_pointer_t<Handle>, ze_result_t (*)(Handle)>;

class Queue final : public NativeQueue {
public:
  Queue(Device &Target, const ze_command_queue_desc_t &Description,
        const QueueOptions &Options)
      : ZE(Target.ZE), Target(Target), Owner(Target.context()),
        Options(Options), Immediate(nullptr, ZE.CommandListDestroy) {
    ze_command_list_handle_t Created = nullptr;
    check(ZE.CommandListCreateImmediate(Owner.Handle, Target.Handle,
                                        &Description, &Created),
          "zeCommandListCreateImmediate");
    Immediate.reset(Created);
  }

  void *handle() override { return Immediate.get(); }

  QueuePriority priority() const override { return Options.Priority; }

  NativeEventPtr copy(void *Destination, const void *Source,
                      size_t Size) override {
    return submit(nullptr, [&](auto *List, auto *Done, auto After) {
      check(ZE.CommandListAppendMemoryCopy(List, Destination, Source, Size,
                                           Done, After.size(), After.data()),
            "zeCommandListAppendMemoryCopy");
    });
  }

  NativeEventPtr fill(void *Destination, std::span<const std::byte> Pattern,
                      size_t Size) override {
    const auto Kept = std::make_shared<Bytes>(Pattern.begin(), Pattern.end());
    return submit(Kept, [&](auto *List, auto *Done, auto After) {
      check(ZE.CommandListAppendMemoryFill(List, Destination, Kept->data(),
                                           Kept->size(), Size, Done,
                                           After.size(), After.data()),
            "zeCommandListAppendMemoryFill");
    });
  }

  NativeEventPtr launch(const std::shared_ptr<NativeKernel> &Kernel,
                        std::span<const Argument> Arguments,
                        const LaunchShape &Shape) override {
    return submit(Kernel, [&](auto *List, auto *Done, auto After) {
      appendLaunch(*Kernel, Arguments, Shape, List, Done, After);
    });
  }

  NativeEventPtr mark() override {
    return submit(nullptr, [&](auto *List, auto *Done, auto After) {
      check(ZE.CommandListAppendBarrier(List, Done, After.size(), After.data()),
            "zeCommandListAppendBarrier");
    });
  }

  bool sharesEventsWith(const NativeQueue &Other) const override {
    const auto *Ours = dynamic_cast<const Queue *>(&Other);
    return Ours && &Ours->Owner == &Owner;
  }

  void waitFor(const NativeEventPtr &Other) override {
    Predecessors.push_back(std::static_pointer_cast<Event>(Other));
    // Now, so that wait() covers it even if the command is refused.
    mark();
  }

  void wait() override {
    std::unique_lock Guard(Lock);
    const NativeEventPtr Newest =
        Pending.empty() ? nullptr : Pending.back().Done;
    Guard.unlock();
    if (Newest)
      Newest->wait();
    Guard.lock();
    retire();
  }

  bool isIdle() override {
    const std::scoped_lock Guard(Lock);
    retire();
    return Pending.empty();
  }

private:
  /// What has to live until a command has run.
  struct Command {
    std::shared_ptr<Event> Done;
    std::vector<std::shared_ptr<Event>> After;
    std::shared_ptr<void> Operand;
  };

  std::shared_ptr<Event> makeEvent() const {
    if (!Options.Profiling)
      return std::make_shared<Event>(Owner);
    return std::make_shared<Event>(Owner, Target.Timer, Target.tick());
  }

  template <class Appender>
  NativeEventPtr submit(std::shared_ptr<void> Operand, const Appender &Append) {
    Command Next{makeEvent(), Predecessors, std::move(Operand)};
    std::vector<ze_event_handle_t> After;
    After.reserve(Next.After.size());
    for (const std::shared_ptr<Event> &Each : Next.After)
      After.push_back(Each->Handle);
    Append(Immediate.get(), Next.Done->Handle, std::span(After));
    Predecessors = {Next.Done};
    const std::scoped_lock Guard(Lock);
    Pending.push_back(std::move(Next));
    retire();
    return Predecessors.front();
  }

  void retire() {
    while (!Pending.empty() &&
           ZE.EventQueryStatus(Pending.front().Done->Handle) ==
               ZE_RESULT_SUCCESS)
      Pending.pop_front();
  }

  const Api &ZE;
  Device &Target;
  Context &Owner;
  const QueueOptions Options;
  Owned<ze_command_list_handle_t> Immediate;
  /// What the next command waits for.
  std::vector<std::shared_ptr<Event>> Predecessors;

  /// Guards what wait() shares with the submissions; never held in a wait.
  std::mutex Lock;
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

} // namespace spirv_bridge::core::level_zero
