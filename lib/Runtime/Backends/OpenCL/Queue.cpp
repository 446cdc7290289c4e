// Queues and events on an OpenCL device. Drivers make an event for every
// command anyway, so each command hands out its own.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/OpenCL/OpenCL.h"

#include <atomic>
#include <future>

namespace spirv_bridge::core::opencl {
namespace {

class Event final : public NativeEvent {
public:
  Event(const Api &CL, cl_event Id) : CL(CL), Id(Id) {}
  ~Event() override { CL.ReleaseEvent(Id); }

  void wait() override {
    if (MayRunOthers && status() != EventStatus::Complete)
      return sleepUntilEnded();
    const cl_int Status = CL.WaitForEvents(1, &Id);
    // The event itself holds the cause.
    if (Status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
      status();
    check(Status, "clWaitForEvents");
  }

  EventStatus status() override {
    cl_int State = CL_QUEUED;
    check(CL.GetEventInfo(Id, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof State,
                          &State, nullptr),
          "clGetEventInfo");
    if (State < 0)
      check(State, "the command");
    if (State == CL_COMPLETE)
      return EventStatus::Complete;
    return State == CL_RUNNING ? EventStatus::Running : EventStatus::Submitted;
  }

  CommandTimes times() override {
    return {.Submitted = time(CL_PROFILING_COMMAND_QUEUED),
            .Started = time(CL_PROFILING_COMMAND_START),
            .Ended = time(CL_PROFILING_COMMAND_END)};
  }

  const Api &CL;
  cl_event Id;
  /// A CPU driver may have a waiting thread work for the queue, even on later
  /// commands, which it then cannot leave.
  std::atomic<bool> MayRunOthers = false;

private:
  /// No call of the driver's follows, as the callback may come before the event
  /// counts as complete.
  void sleepUntilEnded() const {
    using Signal = std::promise<cl_int>;
    auto Ended = std::make_unique<Signal>();
    std::future<cl_int> Sleeper = Ended->get_future();
    const auto Wake = [](cl_event, cl_int State, void *Given) {
      std::unique_ptr<Signal>(static_cast<Signal *>(Given))->set_value(State);
    };
    check(CL.SetEventCallback(Id, CL_COMPLETE, Wake, Ended.get()),
          "clSetEventCallback");
    std::ignore = Ended.release();
    check(Sleeper.get(), "the command");
  }

  uint64_t time(cl_profiling_info What) const {
    cl_ulong Value = 0;
    check(CL.GetEventProfilingInfo(Id, What, sizeof Value, &Value, nullptr),
          "clGetEventProfilingInfo", Fault::TimeUnknown);
    return Value;
  }
};

class Queue final : public NativeQueue {
public:
  Queue(Device &Target, cl_command_queue Id, QueuePriority Priority)
      : CL(Target.CL), Target(Target), In(Target.home()), Id(Id),
        Priority(Priority) {}
  ~Queue() override { CL.ReleaseCommandQueue(Id); }

  void *handle() override { return Id; }
  QueuePriority priority() const override { return Priority; }

  NativeEventPtr copy(void *Destination, const void *Source,
                      size_t Size) override {
    const auto Enqueue =
        Target.Usm ? Target.Usm->EnqueueMemcpy : CL.EnqueueSVMMemcpy;
    cl_event Done = nullptr;
    check(Enqueue(Id, CL_FALSE, Destination, Source, Size, 0, nullptr, &Done),
          "the copy");
    return start(Done);
  }

  NativeEventPtr fill(void *Destination, std::span<const std::byte> Pattern,
                      size_t Size) override {
    const auto Enqueue =
        Target.Usm ? Target.Usm->EnqueueMemFill : CL.EnqueueSVMMemFill;
    cl_event Done = nullptr;
    check(Enqueue(Id, Destination, Pattern.data(), Pattern.size(), Size, 0,
                  nullptr, &Done),
          "the fill");
    return start(Done);
  }

  NativeEventPtr launch(const std::shared_ptr<NativeKernel> &Kernel,
                        std::span<const Argument> Arguments,
                        const LaunchShape &Shape) override {
    return start(enqueueKernel(*Kernel, Target, In, Id, Arguments, Shape));
  }

  NativeEventPtr mark() override {
    cl_event Done = nullptr;
    check(CL.EnqueueMarkerWithWaitList(Id, 0, nullptr, &Done),
          "clEnqueueMarkerWithWaitList");
    return start(Done);
  }

  bool sharesEventsWith(const NativeQueue &Other) const override {
    const auto *Ours = dynamic_cast<const Queue *>(&Other);
    return Ours && Ours->In.Context == In.Context;
  }

  void waitFor(const NativeEventPtr &Other) override {
    cl_event Done = nullptr;
    check(CL.EnqueueBarrierWithWaitList(
              Id, 1, &static_cast<const Event &>(*Other).Id, &Done),
          "clEnqueueBarrierWithWaitList");
    start(Done);
  }

  bool isIdle() override {
    std::unique_lock Guard(Lock);
    const std::shared_ptr<Event> Last = Newest;
    Guard.unlock();
    return !Last || Last->status() == EventStatus::Complete;
  }

  void wait() override { check(CL.Finish(Id), "clFinish"); }

private:
  NativeEventPtr start(cl_event Enqueued) {
    auto Done = std::make_shared<Event>(CL, Enqueued);
    {
      const std::scoped_lock Guard(Lock);
      if (Newest && Target.facts().Type == DeviceType::CPU)
        Newest->MayRunOthers = true;
      Newest = Done;
    }
    check(CL.Flush(Id), "clFlush");
    return Done;
  }

  const Api &CL;
  Device &Target;
  const Device::Home In;
  cl_command_queue Id;
  QueuePriority Priority;
  std::mutex Lock;
  std::shared_ptr<Event> Newest;
};

} // namespace

std::optional<uint64_t> Device::now() {
  cl_ulong OnDevice = 0, OnHost = 0;
  if (Owner->Version < 210 ||
      CL.GetDeviceAndHostTimer(Id, &OnDevice, &OnHost) != CL_SUCCESS)
    return std::nullopt;
  return OnDevice;
}

std::unique_ptr<NativeQueue> Device::createQueue(const QueueOptions &Options) {
  const cl_command_queue_properties Flags =
      Options.Profiling ? CL_QUEUE_PROFILING_ENABLE : 0;
  cl_int Status = CL_SUCCESS;
  // PoCL lists the extension for the platform only. A driver without it fails
  // on the property.
  if (Owner->Version >= 200 &&
      (Owner->PriorityHints || hasExtension("cl_khr_priority_hints"))) {
    constexpr std::array<cl_queue_properties, 3> Levels{
        CL_QUEUE_PRIORITY_MED_KHR, CL_QUEUE_PRIORITY_LOW_KHR,
        CL_QUEUE_PRIORITY_HIGH_KHR};
    // Without flags, the list ends after the priority.
    const std::array<cl_queue_properties, 5> Properties{
        CL_QUEUE_PRIORITY_KHR, Levels.at(static_cast<size_t>(Options.Priority)),
        cl_queue_properties(Flags != 0 ? CL_QUEUE_PROPERTIES : 0), Flags, 0};
    cl_command_queue Hinted = CL.CreateCommandQueueWithProperties(
        home().Context, Id, Properties.data(), &Status);
    // PoCL takes a hint only on a queue without flags.
    if (Status != CL_INVALID_QUEUE_PROPERTIES) {
      check(Status, "clCreateCommandQueueWithProperties");
      return std::make_unique<Queue>(*this, Hinted, Options.Priority);
    }
  }
  cl_command_queue Plain =
      CL.CreateCommandQueue(home().Context, Id, Flags, &Status);
  check(Status, "clCreateCommandQueue");
  return std::make_unique<Queue>(*this, Plain, QueuePriority::Normal);
}

} // namespace spirv_bridge::core::opencl
