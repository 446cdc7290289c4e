// Runs kernels on the selected device and checks what they compute.
// Usage: gpu-test CASE MODULE.spv
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../../Runtime/Inputs/Expect.h"

#include "spirv-bridge/runtime/sycl.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace {

using Size3 = std::array<size_t, 3>;

struct Setup {
  explicit Setup(const char *Path)
      : Module(sycl::spirv_module::from_file(Path)),
        Program(Queue.get_device(), Module) {}

  /// Launches with device memory that starts as Data, and returns that memory.
  template <class T, class... Ts>
  std::vector<T> run(const std::string &Name, const sycl::launch_shape &Shape,
                     std::vector<T> Data, const Ts &...Rest) {
    T *Memory = upload(Data);
    Queue.parallel_for(Shape, Program.get_kernel(Name), Memory, Rest...);
    return download(Memory, Data.size());
  }
  template <class T> T *upload(const std::vector<T> &Data) {
    T *Memory = sycl::malloc_device<T>(Data.size(), Queue);
    Queue.copy(Data.data(), Memory, Data.size()).wait();
    return Memory;
  }
  template <class T> std::vector<T> download(T *Memory, size_t Count) {
    std::vector<T> Data(Count);
    Queue.copy(Memory, Data.data(), Count).wait();
    sycl::free(Memory, Queue);
    return Data;
  }

  sycl::queue Queue;
  sycl::spirv_module Module;
  sycl::program Program;
};

sycl::launch_shape shape(Size3 Global, Size3 Local, Size3 Offset = {}) {
  sycl::launch_shape Shape;
  Shape.dimensions = 3;
  Shape.global = Global;
  Shape.local = Local;
  Shape.offset = Offset;
  return Shape;
}

size_t itemsIn(const sycl::launch_shape &Shape) {
  return Shape.global[0] * Shape.global[1] * Shape.global[2];
}

bool allOne(const std::vector<unsigned> &Seen) {
  return size_t(std::ranges::count(Seen, 1U)) == Seen.size();
}

/// The kernels of checks.clh, in full and short warps and uneven work-groups.
void testSelfChecks(Setup &S) {
  bool Passed = !S.Module.get_kernel_names().empty();
  for (const std::string &Name : S.Module.get_kernel_names())
    for (const sycl::launch_shape &Shape :
         {shape({1, 1, 1}, {1, 1, 1}), shape({96, 1, 1}, {32, 1, 1}),
          shape({66, 1, 1}, {33, 1, 1}), shape({2048, 1, 1}, {256, 1, 1}),
          shape({10, 6, 7}, {5, 3, 7}),
          shape({150, 3, 1}, {64, 2, 1}, {9, 4})}) {
      const auto Report = S.run(Name, Shape, std::vector<unsigned>(3));
      if (Report[0] == itemsIn(Shape) && Report[1] == 0)
        continue;
      std::printf("%s, %zu work-items: %u finished, line %u failed\n",
                  Name.c_str(), itemsIn(Shape), Report[0], Report[1]);
      Passed = false;
    }
  std::fflush(stdout);
  EXPECT(Passed);
}

void testShapes(Setup &S) {
  const auto Vector = [](Size3 V) {
    return std::array<uint64_t, 4>{V[0], V[1], V[2], 0};
  };
  for (const sycl::launch_shape &Shape :
       {shape({64, 6, 4}, {16, 3, 2}),
        shape({8, 4, 2}, {4, 4, 1}, {5, 1UL << 40, 7}),
        shape({70, 11, 5}, {32, 4, 2}), shape({5, 1, 1}, {8, 2, 1}),
        shape({2, 140001, 1}, {2, 2, 1}),
        shape({1, 3, 70000}, {1, 2, 1}, {1, 2, 3})})
    EXPECT(allOne(S.run("place", Shape, std::vector<unsigned>(itemsIn(Shape)),
                        Vector(Shape.global), Vector(Shape.offset),
                        Vector(*Shape.local))));
  for (const size_t Count : {1, 100, 4096, 100003})
    EXPECT(allOne(
        S.run("count", sycl::range(Count), std::vector<unsigned>(Count))));
  EXPECT(S.run("dimensions", sycl::range(1, 1), std::vector<unsigned>(1))[0] ==
         2);
}

void testArguments(Setup &S) {
  struct alignas(16) Record {
    char Small = 2;
    double Wide = 3;
    float Vector[4] = {0, 0, 4};
    int Table[5] = {10, 20, 30, 40, 50};
  };
  constexpr size_t Count = 100;
  const auto Out = S.run(
      "arguments", sycl::nd_range<1>(Count, Count), std::vector<float>(Count),
      char(5), Record(), sycl::local_memory{Count}, S.upload(std::vector{0.5F}),
      sycl::local_memory{Count * 128}, std::array<char, 4>{0, 0, 6});
  for (size_t I = 0; I < Count; ++I)
    EXPECT(2 * Out[I] == 31 + (I % 5 * 10) + ((Count - 1 - I) * 1001));
}

void testVariables(Setup &S) {
  const sycl::kernel Advance = S.Program.get_kernel("advance");
  S.Queue.single_task(Advance, 0);
  // The offset brings in the kernel's other form.
  S.Queue.parallel_for(sycl::nd_range<1>(1, 1, 1), Advance, 2);
  EXPECT(S.run("report", {}, std::vector<int>(2)) == std::vector{104, 2});
}

void testMemoryAndEvents(Setup &S) {
  using namespace sycl::info;
  constexpr size_t Count = 1 << 16;
  const sycl::kernel Kernel = S.Program.get_kernel("count");
  sycl::queue Timed(S.Queue.get_device(),
                    sycl::property::queue::enable_profiling());
  for (const auto Kind : {sycl::usm::alloc::host, sycl::usm::alloc::device,
                          sycl::usm::alloc::shared}) {
    auto *Seen = sycl::malloc<unsigned>(Count, S.Queue, Kind);
    const sycl::event Filled = S.Queue.fill(Seen, 0U, Count);
    const sycl::event First =
        Timed.parallel_for(sycl::range(Count), Filled, Kernel, Seen);
    const sycl::event Second = Timed.parallel_for(sycl::range(1), Kernel, Seen);
    const std::array Times{
        First.get_profiling_info<event_profiling::command_start>(),
        First.get_profiling_info<event_profiling::command_end>(),
        Second.get_profiling_info<event_profiling::command_end>()};
    EXPECT(Times[0] < Times[1] && Times[1] < Times[2]);
    EXPECT(Second.get_info<event::command_execution_status>() ==
           event_command_status::complete);
    EXPECT(Kind == sycl::usm::alloc::device || Seen[0] == 2);
    const auto Out = S.download(Seen, Count);
    EXPECT(Out[0] == 2 && std::reduce(Out.begin(), Out.end()) == Count + 1);
  }
}

void testPrint(Setup &S) {
  S.Queue.single_task(S.Program.get_kernel("print"), 7).wait();
}

void testFault(Setup &S) {
  EXPECT_ERROR(runtime, "illegal memory access",
               S.run("fault", {}, std::vector<int>(1)));
}

void testSYCL(Setup &S) {
  constexpr size_t Count = 1 << 16, Group = 256;
  std::vector<float> In(Count);
  for (size_t I = 0; I < Count; ++I)
    In[I] = uint32_t(I * 2654435761U) >> 28;
  const float *Input = S.upload(In);
  const auto Run = [&](const char *Name, const auto &...Rest) {
    float *Out = S.upload(std::vector<float>(Count));
    S.Queue.parallel_for(sycl::nd_range<1>(Count, Group),
                         S.Program.get_kernel(Name), Input, Out, Rest...);
    return S.download(Out, Count);
  };
  const auto Reduced = Run("_ZTS6Reduce"), Scanned = Run("_ZTS4Scan");
  const auto Bins = Run("_ZTS9Histogram"), Computed = Run("_ZTS11Mathematics");
  // An accessor is a pointer, two ranges and an offset.
  const auto Reversed = Run("_ZTS7Reverse", sycl::local_memory{Group * 4},
                            Group, Group, size_t(0));
  EXPECT(Reduced[0] == std::reduce(In.begin(), In.end()) && Reduced[1] == 15);
  for (int Bin = 0; Bin < 16; ++Bin)
    EXPECT(Bins[Bin] == std::ranges::count(In, Bin));
  for (size_t I = 0; I < Count; ++I) {
    const double X = In[I];
    EXPECT(Scanned[I] == (I % Group ? Scanned[I - 1] : 0) + X);
    EXPECT(Reversed[I] == In[I ^ (Group - 1)]);
    const double Wanted =
        std::sin(X) + std::exp(X / 8) + std::pow(X, 1.5) + (5 * X) + (X * X);
    EXPECT(std::abs(Computed[I] - Wanted) < 1e-5 * Wanted);
  }
}

} // namespace

int main(int Argc, char **Argv) try {
  const std::map<std::string, void (*)(Setup &)> Cases{
      {"self-checks", testSelfChecks},
      {"shapes", testShapes},
      {"arguments", testArguments},
      {"variables", testVariables},
      {"memory-and-events", testMemoryAndEvents},
      {"print", testPrint},
      {"fault", testFault},
      {"sycl", testSYCL}};
  EXPECT(Argc == 3);
  Setup S(Argv[2]);
  Cases.at(Argv[1])(S);
} catch (const std::exception &Error) {
  std::fprintf(stderr, "uncaught: %s\n", Error.what());
  return 1;
}
