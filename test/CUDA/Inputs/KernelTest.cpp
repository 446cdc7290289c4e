// Checks the forms of a kernel on the selected device, where that takes several
// launches. Usage: gpu-kernel-test CASE MODULE
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../../Runtime/Inputs/Expect.h"

#include "spirv-bridge/runtime/sycl.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <map>
#include <numeric>
#include <random>
#include <thread>

namespace {

struct Setup {
  explicit Setup(const char *Path)
      : Module(sycl::spirv_module::from_file(Path)),
        Program(Queue.get_device(), Module) {}
  ~Setup() {
    for (void *Each : Blocks)
      sycl::free(Each, Queue);
  }

  template <class T> T *zeros(size_t Count) {
    T *Memory = sycl::malloc_host<T>(Count, Queue);
    Blocks.push_back(Memory);
    std::fill_n(Memory, Count, T());
    return Memory;
  }
  template <class... Ts>
  void run(const char *Name, const sycl::launch_shape &Shape,
           const Ts &...Arguments) {
    Queue.parallel_for(Shape, Program.get_kernel(Name), Arguments...).wait();
  }

  sycl::queue Queue;
  sycl::spirv_module Module;
  sycl::program Program;
  std::vector<void *> Blocks;
};

void testFunctionPointers(Setup &S) {
  auto *Steps = S.zeros<uint64_t>(4);
  int *Out = S.zeros<int>(3);
  S.run("make", sycl::range(1), Steps);
  S.run("apply", sycl::nd_range<1>(3, 2, 10), Out, Steps);
  EXPECT(Out[0] == 210 && Out[1] == 231 && Out[2] == 252);
}

void testAllLocalMemory(Setup &S) {
  const size_t All =
      S.Queue.get_device().get_info<sycl::info::device::local_mem_size>();
  // With gaps, without the one at the start, and without any.
  for (const auto &[Bytes, Total] :
       {std::pair<size_t, size_t>{1000, All - 1024},
        {1024, All},
        {1001, All - 7}}) {
    int *Counts = S.zeros<int>(2);
    S.run("share", sycl::nd_range<1>(256, 256), Counts,
          sycl::local_memory{Bytes}, int(Bytes),
          sycl::local_memory{(Total - Bytes) / 8 * 8},
          int((Total - Bytes) / 8));
    EXPECT(size_t(Counts[0]) == Bytes + ((Total - Bytes) / 8 * 8) &&
           Counts[1] == 0);
  }
}

void testLargestGroup(Setup &S) {
  constexpr size_t Count = 2047;
  auto *Small = S.zeros<uint32_t>(Count), *Large = S.zeros<uint32_t>(Count);
  S.run("heavy", sycl::nd_range<1>(Count, 64), Small, 3);
  S.run("heavy", sycl::nd_range<1>(Count, 1024), Large, 3);
  EXPECT(Small[Count - 1] != 0 && std::equal(Small, Small + Count, Large));
}

/// Each launch gives what the first of its kind gave, whichever form it gets.
void testSameBytes(Setup &S) {
  constexpr size_t Items = 4096, Floats = (4 * Items) + 64;
  auto *In = S.zeros<float>(Floats), *Out = S.zeros<float>(Floats);
  for (size_t I = 0; I < Floats; ++I)
    In[I] = float(uint32_t(I * 2654435761U)) * 0x1p-32F;
  const auto Launch = [&](int Kind) {
    std::fill_n(Out, Floats, 0.F);
    S.run("mix", sycl::nd_range<1>(Items, Kind == 3 ? 64 : 128), Out,
          In + (Kind == 2), Kind == 1 ? 7 : 5, 2);
    return std::vector(Out, Out + Floats);
  };
  // Only the first launches are sure to have the general form. Each kind then
  // starts on the forms that were made for those before it.
  const std::array First{Launch(0), Launch(1), Launch(2), Launch(3)};
  S.Program = sycl::program(S.Queue.get_device(), S.Module);
  for (int Kind = 0; Kind < 4; ++Kind)
    for (int Round = 0; Round < 100; ++Round) {
      EXPECT(std::memcmp(Launch(Kind).data(), First[Kind].data(), 4 * Floats) ==
             0);
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  EXPECT(First[0] != First[1] && First[0] != First[2] && First[0] == First[3]);
}

/// The kernels of merging.cl, with a grid that leaves blocks over on both axes.
struct LargeGrid {
  static constexpr size_t Width = size_t(67) * 16, Height = size_t(37) * 4,
                          Count = Width * Height;

  std::vector<uint32_t> launch(const sycl::kernel &Kernel, bool IsInPlace) {
    S.Queue.copy(Start.data(), In, Count);
    S.Queue.copy(Start.data(), Out, Count);
    S.Queue.parallel_for(sycl::nd_range<2>({Height, Width}, {4, 16}), Kernel,
                         Out, IsInPlace ? Out : In, int(Count - 333),
                         sycl::local_memory{256});
    std::vector<uint32_t> Result(Count);
    S.Queue.copy(Out, Result.data(), Count).wait();
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    return Result;
  }

  Setup &S;
  uint32_t *In = S.zeros<uint32_t>(Count), *Out = S.zeros<uint32_t>(Count);
  std::vector<uint32_t> Start = [] {
    std::vector<uint32_t> Random(Count);
    std::ranges::generate(Random, std::mt19937());
    return Random;
  }();
};

void testMerging(Setup &S) {
  LargeGrid Grid{S};
  for (const char *Name :
       {"plain", "guarded", "branches_on_data", "product", "variables",
        "collectives", "atomics", "accumulates"}) {
    const sycl::kernel Kernel = S.Program.get_kernel(Name);
    const std::vector First = Grid.launch(Kernel, false);
    EXPECT(First != Grid.Start);
    for (int Round = 0; Round < 50; ++Round)
      if (Grid.launch(Kernel, false) != First)
        throw std::runtime_error(std::string(Name) + " gave other bytes");
  }
  // The form that has been running relies on two allocations.
  const sycl::kernel Kernel = S.Program.get_kernel("accumulates");
  for (int Round = 0; Round < 50; ++Round)
    Grid.launch(Kernel, false);
  uint32_t Wanted = Grid.Start[7];
  for (int Shift = 0; Shift < 5; ++Shift)
    Wanted += Wanted >> Shift;
  EXPECT(Grid.launch(Kernel, true)[7] == Wanted);
}

/// For the test driver, which shows the forms. Its reader ends this.
void launchLargeOften(Setup &S) {
  LargeGrid Grid{S};
  const sycl::kernel Kernel = S.Program.get_kernel("variables");
  for (int Round = 0; Round < 10'000; ++Round)
    Grid.launch(Kernel, false);
}

/// No launch, and no end of a kernel or a program, waits for another kernel.
void testNoWaits(Setup &S) {
  constexpr int Width = 301, Height = 67, Count = Width * Height;
  int *Flags = S.zeros<int>(2), *In = S.zeros<int>(Count),
      *Out = S.zeros<int>(Count);
  std::iota(In, In + Count, 0);
  sycl::queue Other(S.Queue.get_device());
  {
    const sycl::program Own(S.Queue.get_device(), S.Module);
    const sycl::kernel Transpose = Own.get_kernel("transpose");
    Other.single_task(S.Program.get_kernel("await"), Flags);
    for (int Round = 0; Round < 20; ++Round)
      S.Queue
          .parallel_for(sycl::range(Height, Width), Transpose, Out, In, Width,
                        Height)
          .wait();
  }
  std::atomic_ref(Flags[0]).store(1);
  Other.wait();
  EXPECT(Flags[1] == 1);
  for (int I = 0; I < Count; ++I)
    EXPECT(Out[(I % Width * Height) + (I / Width)] == I);
}

/// A kernel may start early, and must still see all that came before it.
void checkChain(Setup &S, uint32_t Count, size_t Group) {
  constexpr uint32_t Rounds = 3000;
  sycl::queue Other(S.Queue.get_device());
  const sycl::kernel Stir = S.Program.get_kernel("stir");
  uint32_t *In = sycl::malloc_device<uint32_t>(Count, S.Queue),
           *Out = sycl::malloc_device<uint32_t>(Count, S.Queue),
           *Extra = S.zeros<uint32_t>(1), *Numbers = S.zeros<uint32_t>(Rounds);
  S.Blocks.insert(S.Blocks.end(), {In, Out});
  std::iota(Numbers, Numbers + Rounds, 0);
  std::vector<uint32_t> Wanted(Count), Next(Count);
  struct Change {
    uint32_t Place, Extra;
  };
  std::vector<Change> Changes;
  std::mt19937 Random(Count);
  // The launches pile up behind this kernel, and then run back to back.
  const sycl::kernel Await = S.Program.get_kernel("await");
  int *Flags = S.zeros<int>(2);
  const auto Drain = [&] {
    std::atomic_ref(Flags[0]).store(1);
    S.Queue.wait();
    Flags[0] = 0;
  };
  sycl::event Last = S.Queue.fill(In, 0U, Count);
  for (uint32_t Round = 0; Round < Rounds; ++Round) {
    uint32_t Place = Random() % Count;
    sycl::event Before;
    switch (Random() % 32) {
    case 0:
      S.Queue.fill(In + Place, Round, 1);
      break;
    case 1:
      S.Queue.copy(Numbers + Round, In + Place, 1);
      break;
    case 2:
      Before = Other.fill(In + Place, Round, 1, Last);
      break;
    case 3:
      Drain();
      *Extra = Round;
      S.Queue.single_task(Await, Flags);
      [[fallthrough]];
    default:
      Place = Count;
    }
    Changes.push_back({Place, *Extra});
    // An event that is kept puts a mark between two launches.
    Last = {};
    Last = S.Queue.parallel_for(sycl::nd_range<1>(Count, Group), Before, Stir,
                                Out, In, Extra, Count);
    std::swap(In, Out);
  }
  Drain();
  for (uint32_t Round = 0; const auto [Place, Added] : Changes) {
    if (Place < Count)
      Wanted[Place] = Round;
    for (uint32_t I = 0; I < Count; ++I) {
      Next[I] = Added;
      for (uint32_t Step = 1; Step <= 3; ++Step)
        Next[I] =
            (Next[I] * 33) + Wanted[(I + (Step * ((Count / 4) + 1))) % Count];
    }
    std::swap(Wanted, Next);
    ++Round;
  }
  S.Queue.copy(In, Next.data(), Count).wait();
  EXPECT(Next == Wanted);
}

void testChain(Setup &S) {
  checkChain(S, 1024, 8);
  checkChain(S, 1 << 16, 64);
}

/// For the test driver, which shows the form. Its reader ends this.
void launchOften(Setup &S) {
  for (int Round = 0; Round < 10'000; ++Round) {
    S.run("mix", sycl::range(4096), nullptr, nullptr, 5, 2);
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

} // namespace

int main(int Argc, char **Argv) try {
  const std::map<std::string, void (*)(Setup &)> Cases{
      {"function-pointers", testFunctionPointers},
      {"all-local-memory", testAllLocalMemory},
      {"largest-group", testLargestGroup},
      {"same-bytes", testSameBytes},
      {"no-waits", testNoWaits},
      {"chain", testChain},
      {"merging", testMerging},
      {"large-often", launchLargeOften},
      {"often", launchOften}};
  EXPECT(Argc == 3);
  Setup S(Argv[2]);
  Cases.at(Argv[1])(S);
} catch (const std::exception &Error) {
  std::fprintf(stderr, "uncaught: %s\n", Error.what());
  return 1;
}
