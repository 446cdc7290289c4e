// Measures the CUDA back end beside nvcc, in one process and on one stream.
// utils/gpu_kit.py puts it in a folder with its modules; docs/cuda.md has the
// figures. A wrong result ends it with status 1; a slow one does not.
//
// Usage: bench [kernels] [launch] [threads] [priority] [first-launch]
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "kernels.cuh"
#include "scratch.h"

#include "spirv-bridge/runtime/sycl.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cuda.h>
#include <functional>
#include <map>
#include <numeric>
#include <random>
#include <thread>

namespace {

using Clock = std::chrono::steady_clock;
using Action = std::function<void()>;

double millisecondsOf(const Action &Run) {
  const auto Start = Clock::now();
  Run();
  return std::chrono::duration<double, std::milli>(Clock::now() - Start).count();
}

double median(std::vector<double> Times) {
  std::sort(Times.begin(), Times.end());
  return Times[Times.size() / 2];
}

void require(bool Holds, const std::string &What) {
  if (!Holds)
    throw std::runtime_error("wrong result: " + What);
}

sycl::kernel kernelOf(const sycl::queue &Queue, const char *Module,
                      const char *Name) {
  return sycl::program(Queue.get_device(), sycl::spirv_module::from_file(Module))
      .get_kernel(Name);
}

cudaStream_t streamOf(const sycl::queue &Queue) {
  return cudaStream_t(sycl::get_native<sycl::backend::ext_oneapi_cuda>(Queue));
}

/// The median time of each on the device, taking turns.
std::vector<double> timeOnDevice(sycl::queue &Queue, std::vector<Action> Runs) {
  constexpr int Rounds = 21, Launches = 4;
  cudaEvent_t Start, End;
  cudaEventCreate(&Start);
  cudaEventCreate(&End);
  std::vector<std::vector<double>> Times(Runs.size());
  for (int Round = 0; Round < Rounds; ++Round)
    for (size_t I = 0; I < Runs.size(); ++I) {
      // The first launch keeps the device busy while the rest are submitted.
      Runs[I]();
      cudaEventRecord(Start, streamOf(Queue));
      for (int Launch = 0; Launch < Launches; ++Launch)
        Runs[I]();
      cudaEventRecord(End, streamOf(Queue));
      Queue.wait();
      float Elapsed = 0;
      cudaEventElapsedTime(&Elapsed, Start, End);
      Times[I].push_back(Elapsed / Launches);
    }
  std::vector<double> Medians;
  std::transform(Times.begin(), Times.end(), std::back_inserter(Medians), median);
  return Medians;
}

struct Case {
  const char *Name;
  void (*InCUDA)(float *, const float *, int);
  int N;
  dim3 Grid, Block;
  size_t Outputs;
  /// One element of the result, computed on the host.
  std::function<double(size_t)> Wanted;
};

std::vector<Case> casesFor(const std::vector<float> &In) {
  constexpr int Long = 1 << 26, Side = 4096, Plane = 8192, Bodies = 1 << 17;
  constexpr int Groups = 2048, Steps = 32;
  const auto Sum = [](size_t First, size_t End, size_t Step, auto Term) {
    double Total = 0;
    for (size_t I = First; I < End; I += Step)
      Total += Term(I);
    return Total;
  };
  const auto InGroup = [=](size_t Group, auto Term) {
    return Sum(Group * BLOCK, 2 * Long, Groups * BLOCK,
               [&](size_t I) { return Sum(I, I + BLOCK, 1, Term); });
  };
  const float *X = In.data();
  const auto At = [X](size_t I) -> double { return X[I]; };
  return {
      {"triad", triad, Long, Long / BLOCK, BLOCK, Long,
       [=](size_t I) { return At(I) + 3 * At(Long + I); }},
      {"matrix_product", matrix_product, Side, dim3(Side / TILE, Side / TILE),
       dim3(TILE, TILE), Side * Side,
       [=](size_t I) {
         return Sum(0, Side, 1, [&](size_t K) {
           return At(I / Side * Side + K) * At((Side + K) * Side + I % Side);
         });
       }},
      {"reduction", reduction, 2 * Long, Groups, BLOCK, Groups,
       [=](size_t Group) { return InGroup(Group, At); }},
      {"scan", scan, 0, Long / BLOCK, BLOCK, Long,
       [=](size_t I) { return Sum(I - I % BLOCK, I + 1, 1, At); }},
      {"histogram", histogram, 2 * Long, Groups, BLOCK, Groups * BLOCK,
       [=](size_t Bin) {
         return InGroup(Bin / BLOCK, [&](size_t I) {
           return size_t(X[I] * BLOCK) == Bin % BLOCK;
         });
       }},
      {"stencil", stencil, Plane, dim3(Plane / 32, Plane / 8), dim3(32, 8),
       Plane * Plane,
       [=](size_t I) {
         const auto IsEdge = [](size_t V) { return V == 0 || V == Plane - 1; };
         return IsEdge(I % Plane) || IsEdge(I / Plane)
                    ? 0
                    : 0.2 * (Sum(I - 1, I + 2, 1, At) + At(I - Plane) + At(I + Plane));
       }},
      {"n_body", n_body, Bodies, Bodies / BLOCK, BLOCK, Bodies,
       [=](size_t I) {
         const auto Pull = [&](size_t Axis) {
           return Sum(0, 4 * Bodies, 4, [&](size_t K) {
             const auto D = [&](size_t A) { return At(K + A) - At(4 * I + A); };
             const double R2 = D(0) * D(0) + D(1) * D(1) + D(2) * D(2) + 0.01;
             return D(Axis) * At(K + 3) / (R2 * std::sqrt(R2));
           });
         };
         return std::hypot(Pull(0), Pull(1), Pull(2));
       }},
      {"transcendental", transcendental, Steps, Long / 4 / BLOCK, BLOCK, Long / 4,
       [=](size_t I) {
         double V = At(I);
         for (int K = 0; K < Steps; ++K)
           V = std::sin(V) + std::exp(-V) * std::log(V + 2);
         return V;
       }}};
}

void benchKernels() {
  sycl::queue Queue;
  std::mt19937 Random(1);
  std::vector<float> In(size_t(1) << 27);
  for (float &Each : In)
    Each = (Random() >> 8) * 0x1p-24F;
  float *Input = sycl::malloc_device<float>(In.size(), Queue);
  float *Out = sycl::malloc_device<float>(In.size(), Queue);
  Queue.copy(In.data(), Input, In.size());

  std::puts("| Kernel | SPIR-V, ms | nvcc -O3, ms | Ratio |\n|---|--:|--:|--:|");
  const std::vector<Case> Cases = casesFor(In);
  double LogSum = 0;
  for (const Case &C : Cases) {
    const sycl::kernel Kernel = kernelOf(Queue, "bench-kernels.spv", C.Name);
    const sycl::nd_range<2> Range({C.Grid.y * C.Block.y, C.Grid.x * C.Block.x},
                                  {C.Block.y, C.Block.x});
    const cudaStream_t Stream = streamOf(Queue);
    const std::vector<Action> Runs = {
        [&] { Queue.parallel_for(Range, Kernel, Out, Input, C.N); },
        [&] { C.InCUDA<<<C.Grid, C.Block, 0, Stream>>>(Out, Input, C.N); }};
    for (const Action &Run : Runs) {
      Queue.memset(Out, 0, C.Outputs * sizeof(float));
      Run();
      std::vector<float> Got(C.Outputs);
      Queue.copy(Out, Got.data(), Got.size()).wait();
      for (int Sample = 0; Sample < 200; ++Sample) {
        const size_t I = Random() % C.Outputs;
        const double Wanted = C.Wanted(I);
        require(std::abs(Got[I] - Wanted) <= 2e-4 * Wanted, C.Name);
      }
    }
    const std::vector<double> Times = timeOnDevice(Queue, Runs);
    std::printf("| %s | %.3f | %.3f | %.3f |\n", C.Name, Times[0], Times[1],
                Times[0] / Times[1]);
    LogSum += std::log(Times[0] / Times[1]);
  }
  std::printf("| geometric mean | | | %.3f |\n", std::exp(LogSum / Cases.size()));
}

/// What the host spends on a launch, in batches too short to fill the stream.
void benchLaunch() {
  constexpr int Batch = 200;
  sycl::queue Queue;
  const sycl::kernel Kernel = kernelOf(Queue, "bench-kernels.spv", "nothing");
  float *Memory = sycl::malloc_device<float>(1, Queue);
  int N = 0;
  void *Parameters[] = {&Memory, &Memory, &N};
  cudaFunction_t Function;
  cudaGetFuncBySymbol(&Function, reinterpret_cast<void *>(nothing));
  const cudaStream_t Stream = streamOf(Queue);
  const sycl::nd_range<1> Range(32, 32);
  const Action Runs[] = {
      [&] { Queue.parallel_for(Range, Kernel, Memory, Memory, N); },
      [&] {
        require(cuLaunchKernel(Function, 1, 1, 1, 32, 1, 1, 0, Stream,
                               Parameters, nullptr) == CUDA_SUCCESS,
                "cuLaunchKernel");
      }};
  std::vector<double> Times[2];
  for (int Round = 0; Round < 501; ++Round)
    for (int I = 0; I < 2; ++I) {
      Times[I].push_back(millisecondsOf([&] {
        for (int Launch = 0; Launch < Batch; ++Launch)
          Runs[I]();
      }) * 1000 / Batch);
      Queue.wait();
    }
  std::printf("a launch: %.2f us, cuLaunchKernel %.2f us, ratio %.3f\n",
              median(Times[0]), median(Times[1]),
              median(Times[0]) / median(Times[1]));
}

void benchThreads() {
  constexpr size_t Items = size_t(1) << 29;
  constexpr unsigned Each = 3;
  sycl::queue Queue;
  const sycl::nd_range<1> Range(Items, BLOCK);
  unsigned *Input = sycl::malloc_device<unsigned>(Items, Queue);
  unsigned *Scratch = sycl::malloc_device<unsigned>(Items / 32, Queue);
  const auto SumAfter = [&](const Action &Run, unsigned *Counts, size_t Size) {
    Queue.fill(Scratch, 0U, Items / 32);
    Run();
    std::vector<unsigned> Slots(Size);
    Queue.copy(Counts, Slots.data(), Size).wait();
    return std::accumulate(Slots.begin(), Slots.end(), size_t(0));
  };

  const sycl::kernel Hold = kernelOf(Queue, "bench-threads.spv", "hold_slot");
  const unsigned Slots = Hold.get_hw_thread_slots(Range);
  const size_t Broken = SumAfter(
      [&] { Queue.parallel_for(Range, Hold, Scratch, Scratch + Slots, Slots); },
      Scratch + Slots, 1);
  std::printf("%zu sub-groups in %u slots: %zu shared an id or saw a wrong one\n",
              Items / 32, Slots, Broken);
  require(Broken == 0, "hardware-thread ids");

  Queue.fill(Input, Each, Items);
  const auto Report = [&](const char *Form, size_t Size, const Action &Run) {
    require(SumAfter(Run, Scratch, Size) == Items * Each, Form);
    std::printf("| %s | %zu | %.2f |\n", Form, Size * sizeof(unsigned),
                timeOnDevice(Queue, {Run})[0]);
  };
  std::puts("| Form | Scratch, bytes | ms |\n|---|--:|--:|");
  for (const std::string Form : {"native", "portable"}) {
    const sycl::kernel Kernel =
        kernelOf(Queue, (Form + ".spv").c_str(), "_ZTS10Accumulate");
    const Accumulate Arguments{Input, Scratch,
                               unsigned(Kernel.get_hw_thread_slots(Range))};
    Report(Form.c_str(), Arguments.Slots,
           [&] { Queue.parallel_for(Range, Kernel, Arguments); });
  }
  const sycl::kernel Atomic = kernelOf(Queue, "bench-threads.spv", "add_atomically");
  Report("atomics", 1, [&] { Queue.parallel_for(Range, Atomic, Input, Scratch); });
}

void benchPriority() {
  using namespace sycl::ext::oneapi::property::queue;
  constexpr size_t Items = size_t(1) << 26;
  sycl::queue Busy, Normal, High{priority_high()};
  const sycl::kernel Kernel = kernelOf(Busy, "bench-kernels.spv", "transcendental");
  float *Long = sycl::malloc_device<float>(Items, Busy);
  float *Short = sycl::malloc_device<float>(BLOCK, Busy);
  Busy.fill(Long, 0.F, Items);
  Busy.fill(Short, 0.F, BLOCK).wait();
  const auto Behind = [&](sycl::queue &Queue) {
    std::vector<double> Times;
    for (int Round = 0; Round < 9; ++Round) {
      Busy.parallel_for(sycl::nd_range<1>(Items, BLOCK), Kernel, Long, Long, 256);
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
      Times.push_back(millisecondsOf([&] {
        Queue.parallel_for(sycl::nd_range<1>(BLOCK, BLOCK), Kernel, Short, Short, 1)
            .wait();
      }));
      Busy.wait();
    }
    return median(Times);
  };
  const double AsEqual = Behind(Normal), AsUrgent = Behind(High);
  std::printf("a short kernel behind a long one: %.2f ms at normal priority, "
              "%.3f ms at high, %.0f times sooner\n",
              AsEqual, AsUrgent, AsEqual / AsUrgent);
}

/// For a process of its own.
void benchFirstLaunch() {
  std::optional<sycl::queue> Queue;
  float *Memory = nullptr;
  const double Start = millisecondsOf([&] {
    Memory = sycl::malloc_device<float>(BLOCK, Queue.emplace());
  });
  const double Launch = millisecondsOf([&] {
    Queue->parallel_for(sycl::nd_range<1>(BLOCK, BLOCK),
                        kernelOf(*Queue, "bench-kernels.spv", "transcendental"),
                        Memory, Memory, 1)
        .wait();
  });
  std::printf("%.0f ms for the driver and its context, then %.1f ms to the end "
              "of the first launch\n",
              Start, Launch);
}

} // namespace

int main(int Count, char **Arguments) try {
  const std::map<std::string, Action> Parts = {
      {"kernels", benchKernels},   {"launch", benchLaunch},
      {"threads", benchThreads},   {"priority", benchPriority},
      {"first-launch", benchFirstLaunch}};
  for (int I = 1; I < Count; ++I)
    Parts.at(Arguments[I])();
} catch (const std::exception &Error) {
  std::fprintf(stderr, "error: %s\n", Error.what());
  return 1;
}
