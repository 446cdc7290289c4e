// Queues and events on an OpenCL device. Drivers make an event for every
// command anyway, so each command hands out its own.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "OpenCL/OpenCL.h"

#include <atomic>
#include <future>

namespace spirv_bridge::runtime::detail::opencl {
namespace {

class Event final : public NativeEvent {
public:
  Event(const Api &CL, cl_context Context, cl_event Id)
      : CL(CL), Context(Context), Id(Id) {}
  ~Event() override { CL.ReleaseEvent(Id); }

  void wait() override {
    if (MayRunOthers && status() != info::event_command_status::complete)
      sleepUntilEnded();
    const cl_int Status = CL.WaitForEvents(1, &Id);
    // The event itself holds the cause.
    if (Status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
      status();
    check(Status, "clWaitForEvents");
  }

  info::event_command_status status() override {
    cl_int State = CL_QUEUED;
    check(CL.GetEventInfo(Id, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof State,
                          &State, nullptr),
          "clGetEventInfo");
    if (State < 0)
      check(State, "the command");
    if (State == CL_COMPLETE)
      return info::event_command_status::complete;
    return State == CL_RUNNING ? info::event_command_status::running
                               : info::event_command_status::submitted;
  }

  CommandTimes times() override {
    return {time(CL_PROFILING_COMMAND_QUEUED), time(CL_PROFILING_COMMAND_START),
            time(CL_PROFILING_COMMAND_END)};
  }

  const Api &CL;
  cl_context Context;
  cl_event Id;
  /// A CPU driver may have a waiting thread work for the queue, even on later
  /// commands, which it then cannot leave.
  std::atomic<bool> MayRunOthers = false;

private:
  void sleepUntilEnded() const {
    using Signal = std::promise<void>;
    auto Ended = std::make_unique<Signal>();
    const std::future<void> Sleeper = Ended->get_future();
    const auto Wake = [](cl_event, cl_int, void *Given) {
      std::unique_ptr<Signal>(static_cast<Signal *>(Given))->set_value();
    };
    check(CL.SetEventCallback(Id, CL_COMPLETE, Wake, Ended.get()),
          "clSetEventCallback");
    std::ignore = Ended.release();
    Sleeper.wait();
  }

  uint64_t time(cl_profiling_info What) const {
    cl_ulong Value = 0;
    check(CL.GetEventProfilingInfo(Id, What, sizeof Value, &Value, nullptr),
          "clGetEventProfilingInfo", errc::profiling);
    return Value;
  }
};

class Queue final : public NativeQueue {
public:
  Queue(Device &Target, cl_command_queue Id, queue_priority Priority)
      : CL(Target.CL), Target(Target), In(Target.home()), Id(Id),
        Priority(Priority) {}
  ~Queue() override { CL.ReleaseCommandQueue(Id); }

  void *handle() override { return Id; }
  queue_priority priority() const override { return Priority; }

  EventPtr copy(void *Destination, const void *Source, size_t Size) override {
    const auto Enqueue =
        Target.Usm ? Target.Usm->EnqueueMemcpy : CL.EnqueueSVMMemcpy;
    cl_event Done = nullptr;
    check(Enqueue(Id, CL_FALSE, Destination, Source, Size, 0, nullptr, &Done),
          "the copy");
    return start(Done);
  }

  EventPtr fill(void *Destination, std::span<const std::byte> Pattern,
                size_t Size) override {
    const auto Enqueue =
        Target.Usm ? Target.Usm->EnqueueMemFill : CL.EnqueueSVMMemFill;
    cl_event Done = nullptr;
    check(Enqueue(Id, Destination, Pattern.data(), Pattern.size(), Size, 0,
                  nullptr, &Done),
          "the fill");
    return start(Done);
  }

  EventPtr launch(const std::shared_ptr<NativeKernel> &Kernel,
                  std::span<const kernel_arg> Arguments,
                  const launch_shape &Shape) override {
    return start(enqueueKernel(*Kernel, Target, In, Id, Arguments, Shape));
  }

  EventPtr mark() override {
    cl_event Done = nullptr;
    check(CL.EnqueueMarkerWithWaitList(Id, 0, nullptr, &Done),
          "clEnqueueMarkerWithWaitList");
    return start(Done);
  }

  bool waitFor(const EventPtr &Other) override {
    const auto *Native = dynamic_cast<const Event *>(Other.get());
    if (!Native || Native->Context != In.Context)
      return false;
    check(CL.EnqueueBarrierWithWaitList(Id, 1, &Native->Id, nullptr),
          "clEnqueueBarrierWithWaitList");
    return true;
  }

  std::function<void()> hold() override {
    cl_int Status = CL_SUCCESS;
    cl_event Created = CL.CreateUserEvent(In.Context, &Status);
    check(Status, "clCreateUserEvent");
    const auto Gate = std::make_shared<Event>(CL, In.Context, Created);
    waitFor(Gate);
    return [Gate] { Gate->CL.SetUserEventStatus(Gate->Id, CL_COMPLETE); };
  }

  void wait() override { check(CL.Finish(Id), "clFinish"); }

private:
  EventPtr start(cl_event Enqueued) {
    auto Done = std::make_shared<Event>(CL, In.Context, Enqueued);
    if (Target.facts().Type == info::device_type::cpu) {
      if (const std::shared_ptr<Event> Previous = Newest.lock())
        Previous->MayRunOthers = true;
      Newest = Done;
    }
    check(CL.Flush(Id), "clFlush");
    return Done;
  }

  const Api &CL;
  Device &Target;
  const Device::Home In;
  cl_command_queue Id;
  queue_priority Priority;
  std::weak_ptr<Event> Newest;
};

} // namespace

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
  return std::make_unique<Queue>(*this, Plain, queue_priority::normal);
}

} // namespace spirv_bridge::runtime::detail::opencl
