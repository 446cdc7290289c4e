// Runs the kernels of scratch_kernels.cpp on the default device. Give it the
// native build, the portable build, or both.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "scratch.h"

#include "spirv-bridge/runtime/sycl.hpp"

#include <iostream>
#include <numeric>
#include <vector>

static bool accumulate(sycl::queue &Queue, const sycl::program &Program) {
  sycl::kernel Kernel = Program.get_kernel("_ZTS10Accumulate");
  const sycl::nd_range<1> Range(4096, 64);
  std::vector<unsigned> Input(Range.get_global_range().size());
  std::iota(Input.begin(), Input.end(), 1);
  std::vector<unsigned> Scratch(Kernel.get_hw_thread_slots(Range));

  auto *DeviceInput = sycl::malloc_device<unsigned>(Input.size(), Queue);
  auto *DeviceScratch = sycl::malloc_device<unsigned>(Scratch.size(), Queue);
  Queue.copy(Input.data(), DeviceInput, Input.size());
  Queue.copy(Scratch.data(), DeviceScratch, Scratch.size());
  Queue.parallel_for(Range, Kernel,
                     Accumulate{DeviceInput, DeviceScratch,
                                static_cast<unsigned>(Scratch.size())});
  Queue.copy(DeviceScratch, Scratch.data(), Scratch.size()).wait();
  sycl::free(DeviceInput, Queue);
  sycl::free(DeviceScratch, Queue);

  const unsigned Sum = std::reduce(Scratch.begin(), Scratch.end());
  const unsigned Expected = std::reduce(Input.begin(), Input.end());
  std::cout << "Accumulate: " << Scratch.size() << " scratch slots add up to "
            << Sum << ", expected " << Expected
            << (Sum == Expected ? ": correct\n" : ": WRONG\n");
  return Sum == Expected;
}

static bool doubleInHalf(sycl::queue &Queue, const sycl::program &Program) try {
  sycl::kernel Kernel = Program.get_kernel("_ZTS12DoubleInHalf");
  float Value = 1.5F;
  auto *Data = sycl::malloc_device<float>(1, Queue);
  Queue.copy(&Value, Data, 1);
  Queue.single_task(Kernel, DoubleInHalf{Data});
  Queue.copy(Data, &Value, 1).wait();
  sycl::free(Data, Queue);
  std::cout << "DoubleInHalf: 1.5 became " << Value << '\n';
  return Value == 3;
} catch (const sycl::exception &Error) {
  if (Error.code() != sycl::errc::kernel_not_supported)
    throw;
  std::cout << "DoubleInHalf: refused: " << Error.what() << '\n';
  return true;
}

int main(int Argc, char **Argv) try {
  std::vector<sycl::spirv_module> Builds;
  for (int I = 1; I < Argc; ++I)
    Builds.push_back(sycl::spirv_module::from_file(Argv[I]));
  sycl::queue Queue;
  const sycl::program Program(Queue.get_device(), Builds);
  return accumulate(Queue, Program) && doubleInHalf(Queue, Program) ? 0 : 1;
} catch (const sycl::exception &Error) {
  std::cerr << "error: " << Error.what() << '\n';
  return 1;
}
