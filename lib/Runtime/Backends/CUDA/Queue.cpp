// A queue is a stream, and its events are CUDA's.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/CUDA/Images.h"
#include "Backends/CUDA/Transfers.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace spirv_bridge::core::cuda {
namespace {

uint64_t nanosecondsBetween(const EventHandle &From, const EventHandle &To) {
  float Milliseconds = 0;
  check(driver().EventElapsedTime(&Milliseconds, From.get(), To.get()),
        "cuEventElapsedTime");
  return std::llround(Milliseconds * 1e6);
}

/// Takes the driver's answer to a wait or a query.
bool hasEnded(Device &Target, int Status) {
  if (Status == NotReady)
    return false;
  Target.afterWait(Status);
  check(Status, "a command");
  return true;
}

uint64_t nanosecondsIn(std::chrono::steady_clock::duration Time) {
  return std::chrono::nanoseconds(Time).count();
}

/// A lower number is a higher priority, and CUDA's default is the lowest.
StreamHandle makeStream(QueuePriority &Priority) {
  int Lowest = 0, Highest = 0;
  check(driver().CtxGetStreamPriorityRange(&Lowest, &Highest),
        "cuCtxGetStreamPriorityRange");
  const int Middle = Lowest - ((Lowest - Highest) / 2);
  const int Number = Priority == QueuePriority::Low    ? Lowest
                     : Priority == QueuePriority::High ? Highest
                                                       : Middle;
  if (Number == Middle)
    Priority = QueuePriority::Normal;
  CUstream_st *Stream = nullptr;
  check(driver().StreamCreateWithPriority(&Stream, NonBlockingStream, Number),
        "cuStreamCreateWithPriority");
  return StreamHandle(Stream);
}

struct Event final : NativeEvent {
  explicit Event(Device &Target) : Target(Target) {}

  void wait() override {
    hasEnded(Target, driver().EventSynchronize(End.get()));
  }
  EventStatus status() override {
    if (hasEnded(Target, driver().EventQuery(End.get())))
      return EventStatus::Complete;
    return Start && driver().EventQuery(Start.get()) == Success
               ? EventStatus::Running
               : EventStatus::Submitted;
  }
  CommandTimes times() override {
    const InContext Current(Target.context());
    const uint64_t Started =
        Since->Nanoseconds + nanosecondsBetween(Since->Event, Start);
    return {.Submitted = std::min(Submitted, Started),
            .Started = Started,
            .Ended = Started + nanosecondsBetween(Start, End)};
  }

  Device &Target;
  /// Only a profiling queue's events have a start.
  std::shared_ptr<const Epoch> Since;
  uint64_t Submitted = 0;
  EventHandle Start, End;
};

class Queue final : public NativeQueue {
public:
  Queue(Device &Target, const QueueOptions &Options)
      : Target(Target), Context(Target.context()), Options(Options),
        Stream(makeStream(this->Options.Priority)) {
    Target.addStream(Stream.get());
  }
  ~Queue() override { Target.removeStream(Stream.get()); }

  void *handle() override { return Stream.get(); }
  QueuePriority priority() const override { return Options.Priority; }

  NativeEventPtr copy(void *Destination, const void *Source,
                      size_t Size) override {
    return submit([&] {
      if (!readSmall(Target, Stream.get(), Destination, Source, Size) &&
          !copyInStages(Target, Stream.get(), Destination, Source, Size))
        check(driver().MemcpyAsync(addressOf(Destination), addressOf(Source),
                                   Size, Stream.get()),
              "cuMemcpyAsync");
    });
  }

  NativeEvents copyBox(void *Destination, Pitches To, const void *Source,
                       Pitches From, const Size3 &Region) override {
    const size_t Widest = Target.attribute(MaxPitch);
    const auto Fits = [&](Pitches Layout) {
      return Layout.Row >= Region[0] && Layout.Row <= Widest &&
             (Region[2] == 1 || (Layout.Slice % Layout.Row == 0 &&
                                 Layout.Slice / Layout.Row >= Region[1]));
    };
    if (!Fits(To) || !Fits(From))
      return NativeQueue::copyBox(Destination, To, Source, From, Region);
    const auto Side = [&](const void *Start, Pitches Layout) {
      return BoxCopy::Side{.MemoryType = UnifiedMemory,
                           .Device = addressOf(Start),
                           .Pitch = Layout.Row,
                           .Height =
                               std::max(Layout.Slice / Layout.Row, Region[1])};
    };
    const BoxCopy Box{Side(Source, From), Side(Destination, To), Region[0],
                      Region[1], Region[2]};
    return {submit([&] {
      check(driver().Memcpy3DAsync(&Box, Stream.get()), "cuMemcpy3DAsync");
    })};
  }

  /// A small source is read during the call, without a wait. That is early
  /// enough unless a kernel that is still to run can write pageable memory.
  HostWork hostWorkOfCopy(const void *Destination, const void *Source,
                          size_t Size) const override {
    const InContext Current(Context);
    if (isPageable(Destination))
      return Size <= LargestSmallCopy && !isPageable(Source)
                 ? HostWork::WaitsForEarlier
                 : HostWork::NeedsEarlierDone;
    const bool TouchesMemory =
        (Size > LargestSmallCopy ||
         Target.facts().Aspects.contains(AspectId::usm_system_allocations)) &&
        isPageable(Source);
    return TouchesMemory ? HostWork::NeedsEarlierDone : HostWork::None;
  }

  NativeEventPtr fill(void *Destination, std::span<const std::byte> Pattern,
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

  NativeEventPtr repeat(std::byte *Start, size_t Period, size_t Size) override {
    constexpr size_t LeastForKernel = size_t(1) << 20;
    // Copies make whole periods of aligned vectors, and the kernel repeats
    // them.
    const size_t Head = -addressOf(Start) % VectorSize,
                 Cycle = std::lcm(Period, VectorSize);
    const InContext Current(Context);
    CUkern_st *Kernel = Size >= std::max(LeastForKernel, 4 * Cycle)
                            ? findRepeatKernel(Target)
                            : nullptr;
    if (!Kernel)
      return NativeQueue::repeat(Start, Period, Size);
    NativeQueue::repeat(Start, Period, Head + Cycle);
    const size_t Count = (Size - Head) / VectorSize,
                 End = Head + (Count * VectorSize);
    NativeEventPtr Last = submit([&] {
      repeatByKernel(Kernel, Stream.get(), addressOf(Start + Head),
                     Cycle / VectorSize, Count);
    });
    return End == Size ? Last
                       : copy(Start + End, Start + (End % Period), Size - End);
  }

  NativeEventPtr launch(const std::shared_ptr<NativeKernel> &Kernel,
                        std::span<const Argument> Arguments,
                        const LaunchShape &Shape) override {
    const auto Enqueue = [&] {
      if (std::ranges::count(Arguments, ParameterKind::Opaque,
                             &Argument::Kind) == 0)
        enqueueKernel(*Kernel, Stream.get(), Arguments, Shape);
      else
        enqueueKernel(*Kernel, Stream.get(),
                      PlainArguments(Target, Arguments).Copies, Shape);
    };
    if (Options.Profiling)
      return withEvent(Enqueue);
    Enqueue();
    return nullptr;
  }

  NativeEventPtr mark() override {
    return withEvent([] {});
  }

  bool sharesEventsWith(const NativeQueue &Other) const override {
    return dynamic_cast<const Queue *>(&Other);
  }

  void waitFor(const NativeEventPtr &Other) override {
    const InContext Current(Context);
    check(driver().StreamWaitEvent(
              Stream.get(), static_cast<const Event &>(*Other).End.get(), 0),
          "cuStreamWaitEvent");
  }

  void wait() override {
    const InContext Current(Context);
    hasEnded(Target, driver().StreamSynchronize(Stream.get()));
  }

  bool isIdle() override {
    const InContext Current(Context);
    return hasEnded(Target, driver().StreamQuery(Stream.get()));
  }

private:
  template <class Command> NativeEventPtr withEvent(const Command &Enqueue) {
    const InContext Current(Context);
    auto Done = std::make_shared<Event>(Target);
    if (Options.Profiling) {
      Done->Since = Target.epoch();
      Done->Submitted = Done->Since->now();
      Done->Start = record(Target, Stream.get(), /*IsTimed=*/true);
    }
    Enqueue();
    Done->End = record(Target, Stream.get(), Options.Profiling);
    return Done;
  }

  template <class Command> NativeEventPtr submit(const Command &Enqueue) {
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
};

} // namespace

EventHandle record(Device &Target, CUstream_st *Stream, bool IsTimed) {
  EventHandle Event(Target.takeEvent(IsTimed), {&Target, IsTimed});
  check(driver().EventRecord(Event.get(), Stream), "cuEventRecord");
  return Event;
}

std::unique_ptr<NativeQueue> Device::createQueue(const QueueOptions &How) {
  const InContext Current(context());
  return std::make_unique<Queue>(*this, How);
}

CUstream_st *Device::serviceStream() {
  std::call_once(HasService, [&] {
    QueuePriority Priority = QueuePriority::High;
    Service = makeStream(Priority);
  });
  return Service.get();
}

std::shared_ptr<const Epoch> Device::epoch(bool MustBeNew) {
  // The host's clock and the device's drift apart by some microseconds each
  // second, which would show in the time that a command seems to be queued.
  constexpr std::chrono::milliseconds Lifetime(50);
  const std::scoped_lock Guard(EpochLock);
  const auto Now = std::chrono::steady_clock::now();
  if (Latest && !MustBeNew && Now - Latest->Taken < Lifetime)
    return Latest;
  EventHandle Event = record(*this, serviceStream(), /*IsTimed=*/true);
  check(driver().EventSynchronize(Event.get()), "cuEventSynchronize");
  const uint64_t Time =
      Latest ? Latest->Nanoseconds + nanosecondsBetween(Latest->Event, Event)
             : nanosecondsIn(Now.time_since_epoch());
  // The host learns of the event late, by a time that varies. The earlier
  // estimate is the better one, but for the drift between the two clocks.
  auto Taken = std::chrono::steady_clock::now();
  if (Latest) {
    const std::chrono::nanoseconds Passed(Time - Latest->Nanoseconds);
    Taken = std::min(Taken, Latest->Taken + Passed + Passed / 10'000);
  }
  return Latest = std::make_shared<Epoch>(Epoch{std::move(Event), Time, Taken});
}

uint64_t Epoch::now() const {
  return Nanoseconds + nanosecondsIn(std::chrono::steady_clock::now() - Taken);
}

std::optional<uint64_t> Device::now() {
  const InContext Current(context());
  // Only a new one is sure to be later than the commands that have ended.
  return epoch(/*MustBeNew=*/true)->now();
}

CUevent_st *Device::takeEvent(bool IsTimed) {
  CUevent_st *Event = nullptr;
  const std::scoped_lock Guard(SpareLock);
  if (std::vector<CUevent_st *> &Events = SpareEvents[IsTimed];
      !Events.empty()) {
    Event = Events.back();
    Events.pop_back();
  } else {
    check(driver().EventCreate(&Event, IsTimed ? 0 : UntimedEvent),
          "cuEventCreate");
  }
  return Event;
}

/// A stream that waits for the event is not affected when it is recorded again.
void Device::giveBack(CUevent_st *Event, bool IsTimed) {
  const std::scoped_lock Guard(SpareLock);
  SpareEvents[IsTimed].push_back(Event);
}

void EventReturner::operator()(CUevent_st *Event) const {
  Owner->giveBack(Event, IsTimed);
}

} // namespace spirv_bridge::core::cuda
