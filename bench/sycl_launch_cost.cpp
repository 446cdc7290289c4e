// What a launch costs in a SYCL program on our OpenCL driver, beside
// cuLaunchKernel on the same GPU and beside the driver without DPC++. All take
// turns in short rounds, so a machine's load falls on all alike. docs/opencl.md
// says how to run it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <sycl/backend/opencl.hpp>
#include <sycl/sycl.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <dlfcn.h>

/// The launches of a round, when each is waited for and when only the last is.
constexpr int NumAlone = 20, NumBatched = 200;
constexpr char PTX[] = R"(.version 7.0
.target sm_70
.address_size 64
.visible .entry increase(.param .u64 at) {
  .reg .u64 a;
  .reg .u32 v;
  ld.param.u64 a, [at];
  ld.u32 v, [a];
  add.u32 v, v, 1;
  st.u32 [a], v;
  ret;
})";

static void check(int Status) {
  if (Status != 0)
    throw std::runtime_error("a call failed with " + std::to_string(Status));
}

/// A function of NVIDIA's driver, called with exactly these types.
template <class... Types> static auto cuda(const char *Name) {
  static void *Library = dlopen("libcuda.so.1", RTLD_NOW);
  void *Function = Library ? dlsym(Library, Name) : nullptr;
  if (!Function)
    throw std::runtime_error("this needs NVIDIA's driver");
  return [=](Types... Values) {
    check(reinterpret_cast<int (*)(Types...)>(Function)(Values...));
  };
}

struct Way {
  const char *Name;
  std::function<void()> Launch, Wait;
  /// Microseconds for each launch, in the quickest round.
  double Alone = INFINITY, Batched = INFINITY;
};

static Way throughCUDA(int *&Counter) {
  void *Context = nullptr, *Module = nullptr, *Function = nullptr,
       *Stream = nullptr;
  cuda<void **, int>("cuDevicePrimaryCtxRetain")(&Context, 0);
  cuda<void *>("cuCtxSetCurrent")(Context);
  cuda<void **, const char *>("cuModuleLoadData")(&Module, PTX);
  cuda<void **, void *, const char *>("cuModuleGetFunction")(&Function, Module,
                                                             "increase");
  constexpr unsigned NonBlocking = 1;
  cuda<void **, unsigned, int>("cuStreamCreateWithPriority")(&Stream,
                                                             NonBlocking, 0);
  const auto Launch =
      cuda<void *, int, int, int, int, int, int, int, void *, void **, void **>(
          "cuLaunchKernel");
  const auto Wait = cuda<void *>("cuStreamSynchronize");
  return {"cuLaunchKernel",
          [=, &Counter] {
            void *Arguments[] = {static_cast<void *>(&Counter)};
            Launch(Function, 1, 1, 1, 1, 1, 1, 0, Stream, Arguments, nullptr);
          },
          [=] { Wait(Stream); }};
}

class Increase;
static void increase(sycl::queue &Queue, int *Counter) {
  Queue.single_task<Increase>([=] { ++*Counter; });
}

static Way throughOpenCL(const sycl::queue &Queue, int *Counter) {
  const sycl::kernel Built =
      sycl::get_kernel_bundle<Increase, sycl::bundle_state::executable>(
          Queue.get_context(), {Queue.get_device()})
          .get_kernel<Increase>();
  cl_kernel Kernel = sycl::get_native<sycl::backend::opencl>(Built);
  cl_command_queue Native = sycl::get_native<sycl::backend::opencl>(Queue);
  return {"OpenCL",
          [=] {
            const size_t One = 1;
            check(clSetKernelArgSVMPointer(Kernel, 0, Counter));
            check(clEnqueueNDRangeKernel(Native, Kernel, 1, nullptr, &One, &One,
                                         0, nullptr, nullptr));
          },
          [=] { check(clFinish(Native)); }};
}

static double timeRound(const Way &Timed, bool WaitsForEach) {
  const int Launches = WaitsForEach ? NumAlone : NumBatched;
  const auto Start = std::chrono::steady_clock::now();
  for (int Index = 1; Index <= Launches; ++Index) {
    Timed.Launch();
    if (WaitsForEach || Index == Launches)
      Timed.Wait();
  }
  return std::chrono::duration<double, std::micro>(
             std::chrono::steady_clock::now() - Start)
             .count() /
         Launches;
}

int main() try {
  sycl::queue Default, InOrder(sycl::property::queue::in_order{});
  int *Counter = sycl::malloc_device<int>(1, InOrder);
  InOrder.memset(Counter, 0, sizeof(int)).wait();
  std::vector<Way> Ways = {
      throughCUDA(Counter),
      throughOpenCL(InOrder, Counter),
      {"SYCL, default queue", [&] { increase(Default, Counter); },
       [&] { Default.wait(); }},
      {"SYCL, in-order queue", [&] { increase(InOrder, Counter); },
       [&] { InOrder.wait(); }}};
  const auto End = std::chrono::steady_clock::now() + std::chrono::seconds(3);
  int Rounds = 0;
  for (; std::chrono::steady_clock::now() < End; ++Rounds)
    for (Way &Each : Ways) {
      Each.Alone = std::min(Each.Alone, timeRound(Each, /*WaitsForEach=*/true));
      Each.Batched =
          std::min(Each.Batched, timeRound(Each, /*WaitsForEach=*/false));
    }
  int Count = 0;
  InOrder.copy(Counter, &Count, 1).wait();
  if (size_t(Count) != Ways.size() * Rounds * (NumAlone + NumBatched))
    throw std::runtime_error("some launches did not run");

  std::printf(
      "%s: us for each launch, in the quickest of %d rounds\n%-22s%16s%16s\n",
      InOrder.get_device().get_info<sycl::info::device::name>().c_str(), Rounds,
      "", "with its wait", "in a batch");
  for (const Way &Each : Ways)
    std::printf("%-22s%9.2f %5.2fx%9.2f %5.2fx\n", Each.Name, Each.Alone,
                Each.Alone / Ways[0].Alone, Each.Batched,
                Each.Batched / Ways[0].Batched);
} catch (const std::exception &Error) {
  std::fprintf(stderr, "sycl-launch-cost: %s\n", Error.what());
  return 1;
}
