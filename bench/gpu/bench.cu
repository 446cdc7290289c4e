// Measures what the CUDA back end costs beside CUDA itself, in one process.
// measure.py builds and runs it. A wrong result ends it with status 1; a slow
// one does not.
//
// Usage: bench [launch] [transfers] [threads] [priority] [first-launch]
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Timing.h"
#include "scratch.h"

#include "spirv-bridge/runtime/sycl.hpp"

#include <algorithm>
#include <cstdio>
#include <cuda.h>
#include <map>
#include <numeric>
#include <thread>

using namespace bench;

__global__ void nothing(float *Out, const float *In, int N) {}

namespace {

constexpr size_t GroupSize = 256;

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

void benchCopies() {
  sycl::queue Queue;
  std::puts("| Pageable copy | Ours, GB/s | cudaMemcpy, GB/s | Ratio |\n|---|--:|--:|--:|");
  for (const size_t Megabytes : {8, 32, 256}) {
    const size_t Count = Megabytes << 18, Bytes = 4 * Count;
    std::vector<unsigned> From(Count), To(Count);
    std::iota(From.begin(), From.end(), 1);
    unsigned *Device = sycl::malloc_device<unsigned>(Count, Queue);
    const Action Runs[] = {
        [&] { Queue.copy(From.data(), Device, Count).wait(); },
        [&] { Queue.copy(Device, To.data(), Count).wait(); },
        [&] {
          cudaMemcpy(Device, From.data(), Bytes, cudaMemcpyDefault);
          cudaDeviceSynchronize();
        },
        [&] { cudaMemcpy(To.data(), Device, Bytes, cudaMemcpyDefault); }};
    Runs[0]();
    Runs[1]();
    require(From == To, "a copy");
    std::vector<double> Rates[4];
    for (int Round = 0; Round < 9; ++Round)
      for (int I = 0; I < 4; ++I)
        Rates[I].push_back(Bytes / 1e6 / millisecondsOf(Runs[I]));
    for (int I = 0; I < 2; ++I)
      std::printf("| %zu MiB %s the device | %.1f | %.1f | %.2f |\n", Megabytes, I ? "from" : "to",
                  median(Rates[I]), median(Rates[I + 2]), median(Rates[I]) / median(Rates[I + 2]));
    sycl::free(Device, Queue);
  }
}

template <size_t Size> void benchFill(sycl::queue &Queue, void *Memory, size_t Bytes) {
  using Pattern = std::array<uint8_t, Size>;
  Pattern Wanted, Last;
  std::iota(Wanted.begin(), Wanted.end(), Size);
  auto *Start = static_cast<Pattern *>(Memory);
  const Action Fill = [&] { Queue.fill(Start, Wanted, Bytes / Size); };
  const std::vector<double> Times =
      timeOnDevice(Queue, {[&] { cudaMemsetAsync(Memory, 0, Bytes, streamOf(Queue)); }, Fill});
  Queue.copy(Start + Bytes / Size - 1, &Last, 1).wait();
  require(Last == Wanted, "a fill");
  std::printf("| %zu | %.0f | %.0f | %.2f |\n", Size, Bytes / 1e6 / Times[1], Bytes / 1e6 / Times[0],
              Times[0] / Times[1]);
}

template <size_t... Sizes> void benchFills() {
  constexpr size_t Bytes = size_t(1) << 30;
  sycl::queue Queue;
  char *Memory = sycl::malloc_device<char>(Bytes, Queue);
  std::puts("| Pattern, bytes | Ours, GB/s | cudaMemset, GB/s | Ratio |\n|--:|--:|--:|--:|");
  (benchFill<Sizes>(Queue, Memory, Bytes), ...);
}

void benchTransfers() {
  benchCopies();
  benchFills<1, 4, 8, 12, 16, 128>();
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
  const sycl::nd_range<1> Range(Items, GroupSize);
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
  float *Short = sycl::malloc_device<float>(GroupSize, Busy);
  Busy.fill(Long, 0.F, Items);
  Busy.fill(Short, 0.F, GroupSize).wait();
  const auto Behind = [&](sycl::queue &Queue) {
    std::vector<double> Times;
    for (int Round = 0; Round < 9; ++Round) {
      Busy.parallel_for(sycl::nd_range<1>(Items, GroupSize), Kernel, Long, Long, 256);
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
      Times.push_back(millisecondsOf([&] {
        Queue.parallel_for(sycl::nd_range<1>(GroupSize, GroupSize), Kernel, Short, Short, 1)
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
    Memory = sycl::malloc_device<float>(GroupSize, Queue.emplace());
  });
  const double Launch = millisecondsOf([&] {
    Queue->parallel_for(sycl::nd_range<1>(GroupSize, GroupSize),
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
      {"transfers", benchTransfers}, {"launch", benchLaunch},
      {"threads", benchThreads},     {"priority", benchPriority},
      {"first-launch", benchFirstLaunch}};
  for (int I = 1; I < Count; ++I)
    Parts.at(Arguments[I])();
} catch (const std::exception &Error) {
  std::fprintf(stderr, "error: %s\n", Error.what());
  return 1;
}
