// Events, fills, threads, sub-devices and the end of the process, with the
// kernels of events.cl. No case measures time: one that goes wrong fails or
// hangs.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Bench.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <filesystem>
#include <numeric>
#include <optional>
#include <thread>

using namespace sycl;
using Status = info::event_command_status;

static_assert(
    is_property_of_v<property::queue::enable_profiling, queue> &&
    is_property_of_v<ext::oneapi::property::queue::priority_high, queue> &&
    !is_property_of_v<property::queue::in_order, device> &&
    !is_property_v<int>);

namespace {

Status statusOf(const event &Event) {
  return Event.get_info<info::event::command_execution_status>();
}

void checkOneCommand(Bench &On) {
  const event First = On.add(1);
  // The driver has no command for this one, so it has to mark the place.
  const event Empty = On.Queue.parallel_for(range(0), On.Add, On.Sum, 100);
  const event Blocked = On.block();
  const event Last = On.add(2);
  Empty.wait();
  First.wait();
  EXPECT(*On.Sum == 1 && statusOf(First) == Status::complete);
  EXPECT(statusOf(Blocked) != Status::complete &&
         statusOf(Last) == Status::submitted);
  On.release();
  event::wait({Last, event()});
  EXPECT(*On.Sum == 3 && statusOf(Blocked) == Status::complete);
}

void checkDependency(Bench &From, Bench &To) {
  *From.Sum = *To.Sum = 0;
  From.block();
  const event Produced = From.add(7);
  To.Queue.copy(From.Sum, To.Sum, 1, Produced);
  const event Consumed = To.add(1, {Produced, event()});
  EXPECT(statusOf(Consumed) == Status::submitted);
  From.release();
  Consumed.wait();
  EXPECT(*To.Sum == 8);
}

void checkLastCopyWaits(const Bench &On) {
  *On.Sum = 5;
  int Copied = 0;
  event Kept;
  {
    queue Brief(On.Queue.get_device());
    Kept = Brief.copy(On.Sum, &Copied, 1);
  }
  EXPECT(Copied == 5 && statusOf(Kept) == Status::complete);
  Kept.wait();
}

void checkProfiling(Bench &Plain, const Modules &Given) {
  using namespace info::event_profiling;
  using property::queue::enable_profiling;
  EXPECT_ERROR(invalid, "enable_profiling",
               Plain.add(0).get_profiling_info<command_end>());
  EXPECT_ERROR(invalid, "not given",
               property_list().get_property<enable_profiling>());
  Bench On(Plain.Queue.get_device(), Given,
           property_list(enable_profiling()).get_property<enable_profiling>());
  uint64_t Before = 0;
  for (const event &Each :
       {On.add(1), On.Queue.fill(On.Sum, std::array{1, 2, 3}, 4), On.add(2)}) {
    const uint64_t Start = Each.get_profiling_info<command_start>(),
                   End = Each.get_profiling_info<command_end>();
    EXPECT(Each.get_profiling_info<command_submit>() <= Start);
    EXPECT(Before <= Start && Start < End);
    Before = End;
  }
}

template <size_t Size, size_t Count = 11> void checkFill(queue &Queue) {
  constexpr size_t Total = (Size * Count) + 256;
  auto *Memory = malloc_device<unsigned char>(Total, Queue);
  std::array<unsigned char, Size> Pattern;
  std::ranges::generate(Pattern, [Next = 0]() mutable { return ++Next; });
  for (const size_t Offset : {0, 1, 4}) {
    std::vector<unsigned char> Seen(Total), Wanted(Total, 0xEE);
    for (size_t I = 0; I < Count; ++I)
      std::ranges::copy(Pattern, &Wanted[Offset + (I * Size)]);
    Queue.memset(Memory, 0xEE, Total);
    Queue.fill(Memory + Offset, Pattern, Count);
    Queue.copy(Memory, Seen.data(), Total).wait();
    EXPECT_THAT(Seen == Wanted, "a pattern of " + std::to_string(Size));
  }
  EXPECT_ERROR(invalid, "past the end", Queue.fill(Memory, Pattern, Total + 1));
  free(Memory, Queue);
}

std::vector<device> split(const device &Whole) {
  using enum info::partition_property;
  if (Whole.get_backend() == backend::opencl)
    return Whole.create_sub_devices<partition_equally>(1);
  return Whole.create_sub_devices<partition_by_affinity_domain>(
      info::partition_affinity_domain::next_partitionable);
}

} // namespace

void testEvents(const Modules &Given) {
  for (const device &Device : device::get_devices()) {
    Bench On(Device, Given);
    checkOneCommand(On);
    checkLastCopyWaits(On);
    checkProfiling(On, Given);
    for (const device &Other : device::get_devices()) {
      Bench Second(Other, Given);
      checkDependency(On, Second);
    }
  }
}

/// Two devices take turns, and the host is far ahead of both.
void testManyDependencies(const Modules &Given) {
  constexpr int Rounds = 200;
  const auto CountThreads = [] {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"),
                         {});
  };
  Bench First(device::get_devices().front(), Given),
      Second(device::get_devices().back(), Given);
  const auto Before = CountThreads();
  event Last = First.block();
  for (int I = 0; I < Rounds; ++I) {
    Second.Queue.copy(First.Sum, Second.Sum, 1, Last);
    First.Queue.copy(Second.Sum, First.Sum, 1, Second.add(1));
    Last = First.add(2);
  }
  EXPECT(CountThreads() < Before + 10);
  First.release();
  Last.wait();
  EXPECT(*First.Sum == 3 * Rounds);
}

/// Sizes at which the CUDA back end fills with a kernel and copies in stages.
void testLargeTransfers(const Modules &) {
  queue Queue;
  for (int Round = 0; Round < 2; ++Round) {
    checkFill<3, 3'000'001>(Queue);
    checkFill<8, 1'000'003>(Queue);
    checkFill<200, 30'001>(Queue);
  }
  std::vector<unsigned> Sent((size_t(37) << 18) + 5), Received(Sent.size());
  std::iota(Sent.begin(), Sent.end(), 1);
  auto *Memory = malloc_device<unsigned>(Sent.size(), Queue);
  Queue.copy(Sent.data(), Memory, Sent.size());
  Queue.copy(Memory, Received.data(), Sent.size()).wait();
  EXPECT(Received == Sent);
  free(Memory, Queue);
}

void testFill(const Modules &) {
  queue Queue;
  checkFill<1>(Queue);
  checkFill<3>(Queue);
  checkFill<4>(Queue);
  checkFill<12>(Queue);
  checkFill<32>(Queue);
  checkFill<200>(Queue);
  int Word = 0;
  EXPECT_ERROR(invalid, "overflows",
               Queue.copy(&Word, &Word, (SIZE_MAX / 4) + 2));
  EXPECT_ERROR(invalid, "overflows", Queue.fill(&Word, 1, (SIZE_MAX / 4) + 2));
  EXPECT_ERROR(invalid, "need memory allocated", Queue.fill(&Word, 1, 1));
}

/// Threads launch one kernel, each with its own arguments, and depend on each
/// other's events.
void testSharedKernel(const Modules &Given) {
  constexpr int Threads = 4, Rounds = 500;
  Bench On(device(), Given);
  EXPECT_ERROR(kernel_argument, "takes 2 arguments, not 1",
               On.Queue.single_task(On.Add, On.Sum));
  EXPECT_ERROR(kernel_argument, "takes 4 bytes, not 8",
               On.Queue.single_task(On.Add, On.Sum, 1.0));
  const std::array Queues{On.Queue, queue(device::get_devices().back())};
  {
    std::vector<std::jthread> Running;
    for (int I = 0; I < Threads; ++I)
      Running.emplace_back([&, I] {
        queue Queue = I % 2 ? On.Queue : queue(On.Queue.get_device());
        for (int Round = 1; Round <= Rounds; ++Round) {
          const event Done = Queue.single_task(On.Add, On.Sum + I, I + 1);
          if (Round % 50 != 0)
            continue;
          int Seen = 0;
          queue(Queues[Round / 50 % 2]).copy(On.Sum + I, &Seen, 1, Done).wait();
          EXPECT(Seen == Round * (I + 1));
        }
      });
  }
  // None of that has set the kernel's own arguments.
  EXPECT_ERROR(kernel_argument, "argument 0 was not set",
               On.Queue.single_task(On.Add));
}

/// One thread's wait holds up no submission, however many there are.
void testBusyQueue(const Modules &Given) {
  constexpr int Launches = 3000;
  Bench Busy(device(), Given);
  Busy.block();
  std::jthread Waiter([&] { Busy.Queue.wait(); });
  Busy.awaitStart();
  for (int I = 0; I < Launches; ++I)
    Busy.add(1);
  queue(ext::oneapi::property::queue::priority_high())
      .single_task(Busy.Add, Busy.Sum + 1, 5)
      .wait();
  EXPECT(Busy.Sum[0] == 0 && Busy.Sum[1] == 5);
  Busy.release();
  Busy.Queue.wait();
  EXPECT(Busy.Sum[0] == Launches);
}

/// Parts that were made before the parent's context, and after.
void testSubDeviceSharing(const Modules &Given) {
  const device Root;
  const device Early = split(Root).back();
  Bench On(Root, Given);
  const device Late = split(Root).front();
  for (const device &Part : {Early, Late}) {
    queue Queue(Part);
    int *OfRoot = malloc_device<int>(1, On.Queue),
        *OfPart = malloc_device<int>(1, Queue);
    Queue.fill(OfRoot, 40, 1, On.Queue.fill(OfPart, 0, 1));
    Queue.single_task(On.Add, OfRoot, 1);
    const event Moved = Queue.copy(OfRoot, OfPart, 1);
    On.Queue.single_task(Moved, On.Add, OfPart, 1);
    On.Queue.copy(OfPart, On.Sum, 1).wait();
    EXPECT(*On.Sum == 42);
    free(OfRoot, Queue);
    free(OfPart, On.Queue);
    const kernel OfItsOwn = program(Part, Given).get_kernel("add");
    Queue.single_task(OfItsOwn, On.Sum, 1).wait();
    EXPECT(*On.Sum == 43);
    EXPECT_ERROR(invalid, "which does not include",
                 On.Queue.single_task(OfItsOwn, On.Sum, 1));
  }
}

/// The selector lists a part, and then the device that it is part of.
void testSelectedParts(const Modules &Given) {
  const std::vector<device> Devices = device::get_devices();
  Bench Whole(Devices.at(1), Given);
  queue(Devices[0]).single_task(Whole.Add, Whole.Sum, 3).wait();
  EXPECT(*Whole.Sum == 3);
}

/// The driver has all earlier commands when the program gets its handle.
void testNativeQueue(const Modules &Given) {
  Bench On(device(), Given);
  On.add(1);
  void *Handle = get_native<backend::ext_oneapi_level_zero>(On.Queue);
  On.Queue.copy(On.Sum, On.Sum + 1, 1);
  On.Queue.wait();
  EXPECT(On.Sum[1] == 1 &&
         Handle == get_native<backend::ext_oneapi_level_zero>(On.Queue));
}

namespace {
/// Made before any driver starts, and so destroyed after they have all ended.
struct Leftovers {
  ~Leftovers() {
    if (!On)
      return;
    Last.wait();
    std::printf("sum at exit: %d\n", Sum);
  }
  std::optional<Bench> On;
  event Last;
  int Sum = 0;
} Left;
} // namespace

void testExit(const Modules &Given) {
  Bench &On = Left.On.emplace(device(), Given);
  for (int I = 0; I < 20; ++I)
    On.add(1);
  Left.Last = On.Queue.copy(On.Sum, &Left.Sum, 1);
}
