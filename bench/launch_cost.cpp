// What a launch and a wait cost through the runtime, beside plain OpenCL on the
// same device. The two take turns in short rounds, so a machine's load falls on
// both alike, and each launch is timed, so one that loses the processor does
// not spoil its round. docs/runtime.md says how to run it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <spirv-bridge/runtime/runtime.hpp>

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <iterator>

namespace rt = spirv_bridge::runtime;

constexpr int Launches = 20;

static void check(cl_int Status) {
  if (Status != CL_SUCCESS)
    throw std::runtime_error("OpenCL error " + std::to_string(Status));
}

template <class Action>
static void timeRound(const Action &Launch, std::vector<double> &Microseconds) {
  using Clock = std::chrono::steady_clock;
  for (int I = 0; I < Launches; ++I) {
    const auto Start = Clock::now();
    Launch();
    Microseconds.push_back(
        std::chrono::duration<double, std::micro>(Clock::now() - Start)
            .count());
  }
}

static double quantile(std::vector<double> Values, double Share) {
  std::ranges::sort(Values);
  return Values[size_t(Share * double(Values.size() - 1))];
}

int main(int Argc, char **Argv) try {
  const int Rounds = Argc == 3 ? std::stoi(Argv[2]) : 1500;
  if (Argc < 2 || Argc > 3 || Rounds < 1)
    throw std::runtime_error("usage: launch-cost MODULE.spv [ROUNDS], with a "
                             "kernel add(global int *, int)");
  std::ifstream File(Argv[1], std::ios::binary);
  const std::string Module(std::istreambuf_iterator<char>(File), {});
  rt::queue Queue([](const rt::device &Each) {
    return Each.get_backend() == rt::backend::opencl
               ? rt::default_selector_v(Each)
               : -1;
  });
  const rt::kernel Add =
      rt::program(Queue.get_device(),
                  rt::spirv_module(Module.data(), Module.size()))
          .get_kernel("add");
  int *Sums = rt::malloc_device<int>(2, Queue);
  Queue.fill(Sums, 0, 2).wait();

  // The plain launches share the queue and the memory, and nothing else.
  auto *Native =
      static_cast<cl_command_queue>(rt::get_native<rt::backend::opencl>(Queue));
  auto *Device = static_cast<cl_device_id>(
      rt::get_native<rt::backend::opencl>(Queue.get_device()));
  cl_context Context = nullptr;
  cl_platform_id Platform = nullptr;
  check(clGetCommandQueueInfo(Native, CL_QUEUE_CONTEXT, sizeof(cl_context),
                              static_cast<void *>(&Context), nullptr));
  check(clGetDeviceInfo(Device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id),
                        static_cast<void *>(&Platform), nullptr));
  auto *SetPointer = reinterpret_cast<clSetKernelArgMemPointerINTEL_fn>(
      clGetExtensionFunctionAddressForPlatform(
          Platform, "clSetKernelArgMemPointerINTEL"));
  if (!SetPointer)
    SetPointer = clSetKernelArgSVMPointer;
  cl_int Status = CL_SUCCESS;
  cl_program Program =
      clCreateProgramWithIL(Context, Module.data(), Module.size(), &Status);
  check(clBuildProgram(Program, 1, &Device, "-cl-std=CL3.0", nullptr, nullptr));
  cl_kernel Kernel = clCreateKernel(Program, "add", &Status);
  check(Status);

  const int One = 1;
  const size_t Size = 1;
  const auto Plain = [&] {
    check(SetPointer(Kernel, 0, Sums));
    check(clSetKernelArg(Kernel, 1, sizeof One, &One));
    check(clEnqueueNDRangeKernel(Native, Kernel, 1, nullptr, &Size, &Size, 0,
                                 nullptr, nullptr));
    check(clFinish(Native));
  };
  const auto Compare = [&](const char *Name, const auto &Ours) {
    std::vector<double> Theirs, Own;
    for (int Round = 0; Round < Rounds; ++Round) {
      if (Round % 2 == 0)
        timeRound(Plain, Theirs);
      timeRound(Ours, Own);
      if (Round % 2 != 0)
        timeRound(Plain, Theirs);
    }
    for (const auto &[Which, Share] :
         {std::pair{"median", 0.5}, {"fastest tenth", 0.1}})
      std::printf("%s, %s: %.2f us, plain OpenCL %.2f us, ratio %.3f\n", Name,
                  Which, quantile(Own, Share), quantile(Theirs, Share),
                  quantile(Own, Share) / quantile(Theirs, Share));
  };
  const auto Launch = [&] {
    return Queue.parallel_for(rt::nd_range<1>(1, 1), Add, Sums + 1, One);
  };
  std::puts(Queue.get_device()
                .get_platform()
                .get_info<rt::info::platform::name>()
                .c_str());
  Compare("launch, queue::wait", [&] {
    Launch();
    Queue.wait();
  });
  Compare("launch, event::wait", [&] { Launch().wait(); });

  std::array<int, 2> Counts{};
  Queue.copy(Sums, Counts.data(), 2).wait();
  if (Counts[0] != 2 * Rounds * Launches || Counts[1] != Counts[0])
    throw std::runtime_error("not every launch ran");
} catch (const std::exception &Error) {
  std::fprintf(stderr, "%s\n", Error.what());
  return 1;
}
