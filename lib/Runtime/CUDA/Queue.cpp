// A queue is a stream, and its events are CUDA's.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CUDA/CUDA.h"

#include <cmath>

namespace spirv_bridge::runtime::detail::cuda {
namespace {

EventHandle record(CUstream_st *Stream, bool IsTimed) {
  CUevent_st *Made = nullptr;
  check(driver().EventCreate(&Made, IsTimed ? 0 : UntimedEvent),
        "cuEventCreate");
  EventHandle Event(Made);
  check(driver().EventRecord(Made, Stream), "cuEventRecord");
  return Event;
}

uint64_t nanosecondsBetween(const EventHandle &From, const EventHandle &To) {
  float Milliseconds = 0;
  check(driver().EventElapsedTime(&Milliseconds, From.get(), To.get()),
        "cuEventElapsedTime");
  return std::llround(Milliseconds * 1e6);
}

bool isReached(const EventHandle &Event) {
  const int Status = driver().EventQuery(Event.get());
  if (Status != NotReady)
    check(Status, "a command");
  return Status == Success;
}

/// A lower number is a higher priority, and CUDA's default is the lowest.
StreamHandle makeStream(queue_priority &Priority) {
  int Lowest = 0, Highest = 0;
  check(driver().CtxGetStreamPriorityRange(&Lowest, &Highest),
        "cuCtxGetStreamPriorityRange");
  const int Middle = Lowest - ((Lowest - Highest) / 2);
  const int Number = Priority == queue_priority::low    ? Lowest
                     : Priority == queue_priority::high ? Highest
                                                        : Middle;
  if (Number == Middle)
    Priority = queue_priority::normal;
  CUstream_st *Stream = nullptr;
  check(driver().StreamCreateWithPriority(&Stream, NonBlockingStream, Number),
        "cuStreamCreateWithPriority");
  return StreamHandle(Stream);
}

struct Event final : NativeEvent {
  void wait() override {
    check(driver().EventSynchronize(End.get()), "a command");
  }
  info::event_command_status status() override {
    using enum info::event_command_status;
    return isReached(End)              ? complete
           : Start && isReached(Start) ? running
                                       : submitted;
  }
  CommandTimes times() override {
    const uint64_t Started =
        Since->Nanoseconds + nanosecondsBetween(Since->Event, Start);
    return {std::nullopt, Started, Started + nanosecondsBetween(Start, End)};
  }

  /// Only a profiling queue's events have a start.
  std::shared_ptr<const Epoch> Since;
  EventHandle Start, End;
};

/// A count in host memory that the stream waits on. It reaches a hold's number
/// when that hold and all before it have been released.
class Gate {
public:
  Gate() {
    void *Memory = nullptr;
    check(driver().MemAllocHost(&Memory, sizeof(uint32_t)), "cuMemAllocHost");
    Count.reset(Memory);
    passed() = 0;
  }

  uint32_t close(CUstream_st *Stream) {
    check(driver().StreamWaitValue32(Stream, addressOf(Count.get()), Holds + 1,
                                     WaitUntilAtLeast),
          "cuStreamWaitValue32");
    return ++Holds;
  }
  void open(uint32_t Hold) {
    const std::scoped_lock Guard(Lock);
    Early.insert(Hold);
    while (Early.erase(passed() + 1) != 0)
      ++passed();
  }
  bool isClosed() { return passed() != Holds; }

private:
  std::atomic_ref<uint32_t> passed() {
    return std::atomic_ref(*static_cast<uint32_t *>(Count.get()));
  }

  Owned<void, &Api::MemFreeHost> Count;
  uint32_t Holds = 0;
  std::mutex Lock;
  std::set<uint32_t> Early;
};

class Queue final : public NativeQueue {
public:
  Queue(Device &Target, const QueueOptions &Options)
      : Target(Target), Context(Target.context()), Options(Options),
        Stream(makeStream(this->Options.Priority)) {}

  void *handle() override { return Stream.get(); }
  queue_priority priority() const override { return Options.Priority; }

  EventPtr copy(void *Destination, const void *Source, size_t Size) override {
    return submit([&] {
      // The driver reads pageable memory during the call, which must not be
      // before what the queue is held for has written it.
      int Type = 0;
      if (Held && Held->isClosed() &&
          driver().PointerGetAttribute(&Type, PointerMemoryType,
                                       addressOf(Source)) != Success)
        wait();
      check(driver().MemcpyAsync(addressOf(Destination), addressOf(Source),
                                 Size, Stream.get()),
            "cuMemcpyAsync");
    });
  }

  EventPtr fill(void *Destination, std::span<const std::byte> Pattern,
                size_t Size) override {
    uint32_t Bits = 0;
    std::memcpy(&Bits, Pattern.data(), Pattern.size());
    const auto Fill = [&](auto *Function) {
      return submit([&] {
        check(Function(addressOf(Destination), Bits, Size / Pattern.size(),
                       Stream.get()),
              "cuMemsetAsync");
      });
    };
    return Pattern.size() == 1   ? Fill(driver().MemsetD8Async)
           : Pattern.size() == 2 ? Fill(driver().MemsetD16Async)
                                 : Fill(driver().MemsetD32Async);
  }

  EventPtr launch(const std::shared_ptr<NativeKernel> &Kernel,
                  std::span<const kernel_arg> Arguments,
                  const launch_shape &Shape) override {
    return submit(
        [&] { enqueueKernel(*Kernel, Stream.get(), Arguments, Shape); });
  }

  EventPtr mark() override {
    return withEvent([] {});
  }

  bool waitFor(const EventPtr &Other) override {
    const auto *Ours = dynamic_cast<const Event *>(Other.get());
    if (!Ours)
      return false;
    const InContext Current(Context);
    check(driver().StreamWaitEvent(Stream.get(), Ours->End.get(), 0),
          "cuStreamWaitEvent");
    return true;
  }

  std::function<void()> hold() override {
    const InContext Current(Context);
    if (!Held)
      Held = std::make_shared<Gate>();
    return
        [Held = Held, Hold = Held->close(Stream.get())] { Held->open(Hold); };
  }

  void wait() override {
    const InContext Current(Context);
    check(driver().StreamSynchronize(Stream.get()), "a command");
  }

private:
  template <class Command> EventPtr withEvent(const Command &Enqueue) {
    const InContext Current(Context);
    auto Done = std::make_shared<Event>();
    if (Options.Profiling) {
      Done->Since = Target.epoch();
      Done->Start = record(Stream.get(), /*IsTimed=*/true);
    }
    Enqueue();
    Done->End = record(Stream.get(), Options.Profiling);
    return Done;
  }

  template <class Command> EventPtr submit(const Command &Enqueue) {
    if (Options.Profiling)
      return withEvent(Enqueue);
    const InContext Current(Context);
    Enqueue();
    return nullptr;
  }

  Device &Target;
  CUctx_st *Context;
  QueueOptions Options;
  StreamHandle Stream;
  std::shared_ptr<Gate> Held;
};

} // namespace

std::unique_ptr<NativeQueue> Device::createQueue(const QueueOptions &How) {
  const InContext Current(context());
  return std::make_unique<Queue>(*this, How);
}

CUstream_st *Device::serviceStream() {
  std::call_once(HasService, [&] {
    queue_priority Priority = queue_priority::high;
    Service = makeStream(Priority);
  });
  return Service.get();
}

std::shared_ptr<const Epoch> Device::epoch() {
  // Within a second, a float of milliseconds is finer than the device's clock.
  constexpr std::chrono::seconds Lifetime(1);
  const std::scoped_lock Guard(EpochLock);
  const auto Now = std::chrono::steady_clock::now();
  if (Latest && Now - Latest->Taken < Lifetime)
    return Latest;
  EventHandle Event = record(serviceStream(), /*IsTimed=*/true);
  check(driver().EventSynchronize(Event.get()), "cuEventSynchronize");
  const uint64_t Time =
      Latest ? Latest->Nanoseconds + nanosecondsBetween(Latest->Event, Event)
             : 0;
  return Latest = std::make_shared<Epoch>(Epoch{std::move(Event), Time, Now});
}

} // namespace spirv_bridge::runtime::detail::cuda
