// Runs the kernels of kernels.cl, constants.spvasm and hw-threads.cl on real
// devices.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Cases.h"

#include <algorithm>
#include <latch>
#include <map>
#include <numeric>
#include <set>
#include <thread>

using namespace sycl;

namespace {

template <class T> class Buffer {
public:
  Buffer(queue Queue, size_t Count)
      : Queue(Queue), Count(Count), Data(malloc_device<T>(Count, Queue)) {
    Queue.memset(Data, 0, Count * sizeof(T));
  }
  Buffer(const Buffer &) = delete;
  ~Buffer() { free(Data, Queue); }

  T *get() const { return Data; }
  void write(const std::vector<T> &Values) {
    Queue.copy(Values.data(), Data, Count).wait();
  }
  std::vector<T> read() {
    std::vector<T> Values(Count);
    Queue.copy(Data, Values.data(), Count).wait();
    return Values;
  }

private:
  queue Queue;
  size_t Count;
  T *Data;
};

void checkReverse(const queue &Given, kernel Reverse, int Add) {
  queue Queue = Given;
  Buffer<int> Data(Queue, 8);
  Data.write({0, 1, 2, 3, 4, 5, 6, 7});
  Reverse.set_args(Data.get(), local_memory{4 * sizeof(int)}, Add);
  Queue.parallel_for(nd_range<1>(8, 4), Reverse);
  // A launch keeps the arguments that it was made with.
  Reverse.set_arg(2, -1);
  std::vector<int> Wanted{3, 2, 1, 0, 7, 6, 5, 4};
  for (int &Each : Wanted)
    Each += Add;
  EXPECT(Data.read() == Wanted);
}

/// What hw-threads.cl stores for each work-item.
struct Seen {
  unsigned Group, SubGroup, Global, Local, SubDevice, Max;
};

void checkPromise(queue &Queue, kernel &Kernel, const launch_shape &Shape) {
  Buffer<Seen> Out(Queue, Shape.global[0] * Shape.global[1] * Shape.global[2]);
  Kernel.set_args(Out.get());
  Queue.parallel_for(Shape, Kernel);
  const size_t Slots = Kernel.get_hw_thread_slots(Shape);
  const std::vector<Seen> Items = Out.read();
  std::map<std::pair<unsigned, unsigned>, unsigned> IdOfSubGroup;
  std::set<unsigned> Ids;
  for (const Seen &Item : Items) {
    EXPECT(Item.Global == Item.Local + (Item.SubDevice * Item.Max));
    EXPECT(Item.Local < Item.Max && Item.Max == Items.front().Max);
    EXPECT(Item.Global < Slots);
    EXPECT(IdOfSubGroup.try_emplace({Item.Group, Item.SubGroup}, Item.Global)
               .first->second == Item.Global);
    Ids.insert(Item.Global);
  }
  EXPECT(Ids.size() == IdOfSubGroup.size());
  EXPECT(Slots >= Items.front().Max);
  if (Shape.local && !Kernel.get_requirements().sub_group_size)
    EXPECT(Slots == Items.front().Max);
}

} // namespace

void testLaunch(const Modules &Given) {
  for (const device &Device : device::get_devices()) {
    queue Queue(Device);
    const program Program(Device, Given);
    checkReverse(Queue, Program.get_kernel("reverse"), 100);

    // SYCL's last dimension is the kernel's x.
    Buffer<int> Ids(Queue, 6);
    kernel Where = Program.get_kernel("where");
    Where.set_args(Ids.get());
    Queue.parallel_for(nd_range<3>({1, 2, 3}, {1, 1, 3}, {7, 4, 1}), Where);
    EXPECT(Ids.read() == std::vector{741, 742, 743, 751, 752, 753});
    Queue.parallel_for(range(2, 3), Where);
    Queue.parallel_for(range(0), Where);
    EXPECT(Ids.read() == std::vector{0, 1, 2, 10, 11, 12});

    // A pointer inside a structure, and the size that a kernel requires.
    struct {
      char Scale;
      int *Out;
    } Arguments{3, Ids.get()};
    kernel Fixed = Program.get_kernel("fixed");
    Fixed.set_args(Arguments);
    Queue.parallel_for(range(6), Fixed);
    EXPECT(Ids.read() == std::vector{0, 3, 0, 3, 0, 3});

    for (const auto &[Aspect, Kind] :
         {std::pair{aspect::usm_host_allocations, usm::alloc::host},
          {aspect::usm_shared_allocations, usm::alloc::shared}}) {
      if (!Device.has(Aspect)) {
        EXPECT_ERROR(feature_not_supported, to_string(Aspect),
                     malloc(4, Queue, Kind));
        continue;
      }
      int *Visible = malloc<int>(2, Queue, Kind);
      Where.set_args(Visible);
      Queue.parallel_for(range(2), Where).wait();
      EXPECT(Visible[1] == 1);
      free(Visible, Queue);
    }
  }
}

void testMisuse(const Modules &Given) {
  queue Queue;
  const program Program(Queue.get_device(), Given);
  EXPECT_ERROR(invalid, "no kernel named 'absent'; it has reverse",
               Program.get_kernel("absent"));
  kernel Reverse = Program.get_kernel("reverse");
  Buffer<int> Data(Queue, 8);
  EXPECT_ERROR(kernel_argument, "argument 0 was not set",
               Queue.single_task(Reverse));
  EXPECT_ERROR(kernel_argument, "must be a pointer, not a value",
               Reverse.set_arg(0, 1L));
  EXPECT_ERROR(kernel_argument, "must be local memory",
               Reverse.set_arg(1, Data.get()));
  EXPECT_ERROR(kernel_argument, "takes 4 bytes, not 8",
               Reverse.set_arg(2, 1.0));
  EXPECT_ERROR(kernel_argument, "out of range", Reverse.set_arg(3, 1));
  Reverse.set_args(Data.get(), local_memory{size_t(1) << 40}, 1);
  EXPECT_ERROR(kernel_argument, "local memory past",
               Queue.single_task(Reverse));
  int OnStack = 0;
  Reverse.set_args(&OnStack, local_memory{16}, 1);
  if (!Queue.get_device().has(aspect::usm_system_allocations))
    EXPECT_ERROR(kernel_argument, "does not point into",
                 Queue.single_task(Reverse));

  EXPECT_ERROR(nd_range, "is empty",
               Queue.parallel_for(nd_range<1>(8, 0), Reverse));
  EXPECT_ERROR(nd_range, "exceeds",
               Queue.parallel_for(nd_range<1>(1 << 20, 1 << 20), Reverse));
  EXPECT_ERROR(
      nd_range, "requires work-group size 2x1x1, not 4x1x1",
      Queue.parallel_for(nd_range<1>(8, 4), Program.get_kernel("fixed")));
  EXPECT_ERROR(nd_range, "32-bit thread ids",
               Reverse.get_hw_thread_slots(nd_range<1>(size_t(1) << 33, 1)));

  EXPECT_ERROR(invalid, "past the end", Queue.memset(Data.get() + 1, 0, 32));
  EXPECT_ERROR(invalid, "null pointer", Queue.memcpy(Data.get(), nullptr, 4));
  EXPECT_ERROR(invalid, "not a live allocation", free(Data.get() + 1, Queue));
  EXPECT(!malloc_device<int>(0, Queue) &&
         !malloc_device<int>(SIZE_MAX / 2, Queue));
  // None of this has harmed the queue.
  checkReverse(Queue, Reverse, 5);
}

void testSpecConstants(const Modules &Given) {
  queue Queue;
  program Program(Queue.get_device(), Given);
  const auto Run = [&](kernel Kernel) {
    Buffer<long> Out(Queue, 1);
    Kernel.set_args(Out.get());
    Queue.single_task(Kernel);
    return Out.read()[0];
  };
  const kernel Before = Program.get_kernel("choose");
  EXPECT(Before.get_specialization_constant_ids() == std::vector{7U, 8U});
  EXPECT(Given[0].get_specialization_constants() ==
         std::map<uint32_t, size_t>{{7, 8}, {8, 1}, {9, 4}});
  Program.set_specialization_constant(7, 1L << 40);
  EXPECT(Run(Program.get_kernel("choose")) == 1L << 40);
  Program.set_specialization_constant(8, false);
  // Only a kernel that not every device can run uses this one.
  Program.set_specialization_constant(9, 1.0F);
  EXPECT(Run(Program.get_kernel("choose")) == 0);
  EXPECT(Run(Before) == 42);
  EXPECT_ERROR(invalid, "takes 8 bytes, not 4",
               Program.set_specialization_constant(7, 1));
  EXPECT_ERROR(invalid, "no specialization constant 1",
               Program.set_specialization_constant(1, 1));
}

/// Threads race to find the devices, then share one program and one queue.
void testThreads(const Modules &Given) {
  constexpr int Count = 8;
  const auto InParallel = [](const auto &Work) {
    std::latch Start(Count);
    std::vector<std::jthread> Threads;
    for (int I = 0; I < Count; ++I)
      Threads.emplace_back([&, I] {
        Start.arrive_and_wait();
        Work(I);
      });
  };
  std::array<std::optional<device>, Count> Found;
  InParallel([&](int I) { Found[I] = device(); });
  EXPECT(std::ranges::count(Found, Found[0]) == Count);

  const queue Shared(*Found[0]);
  const program Program(*Found[0], Given);
  InParallel([&](int I) {
    for (int Round = 0; Round < 40; ++Round)
      checkReverse(I % 2 ? Shared : queue(*Found[I]),
                   Program.get_kernel("reverse"), I + Round);
  });
}

void testHWThreads(const Modules &Given) {
  queue Queue;
  const program Program(Queue.get_device(), Given);
  for (const char *Name : {"observe", "observe_by_8"}) {
    kernel Kernel = Program.get_kernel(Name);
    for (const launch_shape &Shape : std::vector<launch_shape>{
             nd_range<1>(256, 64), nd_range<1>(80, 40, 1000), range(96),
             nd_range<2>({6, 48}, {3, 24}, {5, 7}),
             nd_range<3>({4, 6, 32}, {2, 3, 16}, {1, 2, 3}),
             nd_range<3>({4, 6, 20}, {2, 3, 10}),
             nd_range<3>({20, 6, 4}, {10, 3, 2}), nd_range<2>({10, 5}, {5, 1}),
             nd_range<1>(3, 1)})
      checkPromise(Queue, Kernel, Shape);
    try {
      for (const launch_shape &Shape : std::vector<launch_shape>{
               nd_range<1>(70, 32), nd_range<1>(7, 16, 3),
               nd_range<2>({5, 47}, {2, 32}, {9, 9}),
               nd_range<3>({3, 7, 39}, {2, 3, 20}, {1, 2, 3})})
        checkPromise(Queue, Kernel, Shape);
      std::puts("uneven groups checked");
    } catch (const exception &Error) {
      std::puts(Error.what());
    }
  }
}
