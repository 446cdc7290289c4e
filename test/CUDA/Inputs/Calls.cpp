// Uses the runtime in ways that the test driver then prints.
// Usage: cuda-calls launches.spv, or cuda-calls MODULE VALUE_OF_CONSTANT_7
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../../Runtime/Inputs/Expect.h"

#include "spirv-bridge/runtime/sycl.hpp"

#include <thread>

int main(int Argc, char **Argv) {
  using namespace sycl::ext::oneapi::property::queue;
  EXPECT(Argc >= 2);
  if (Argc == 3) {
    sycl::program Program(sycl::device(),
                          sycl::spirv_module::from_file(Argv[1]));
    Program.set_specialization_constant(7, std::stoi(Argv[2]));
    Program.get_kernel("k");
    return 0;
  }
  sycl::queue Normal, Low{priority_low()};
  sycl::queue High(
      {priority_high(), sycl::property::queue::enable_profiling()});
  EXPECT(Low.get_applied_priority() == sycl::queue_priority::low &&
         High.get_applied_priority() == sycl::queue_priority::high);
  const sycl::program Program(Normal.get_device(),
                              sycl::spirv_module::from_file(Argv[1]));
  const sycl::kernel Count = Program.get_kernel("count");

  for (const auto Kind : {sycl::usm::alloc::host, sycl::usm::alloc::device,
                          sycl::usm::alloc::shared}) {
    auto *Memory = sycl::malloc<short>(4, Normal, Kind);
    std::array<short, 4> Copy{};
    Normal.fill(Memory, short(258), 3);
    Normal.copy(Memory, Copy.data(), 4).wait();
    EXPECT(Copy == std::array<short, 4>{258, 258, 258, 0});
    sycl::free(Memory, Normal);
  }

  const sycl::event First = Low.parallel_for(sycl::range(1000), Count, nullptr);
  const sycl::event Timed = High.single_task(First, Count, nullptr);
  using namespace sycl::info::event_profiling;
  // The driver's clock takes a millisecond for each event.
  EXPECT(Timed.get_profiling_info<command_end>() ==
         Timed.get_profiling_info<command_start>() + 1'000'000);

  // A new thread has no context.
  std::thread([&] {
    Normal.parallel_for(sycl::range(1009), Count, nullptr);
    Normal.parallel_for(sycl::nd_range<2>({140001, 4}, {2, 4}, {0, 9}), Count,
                        nullptr);
  }).join();

  Normal.single_task(Program.get_kernel("arguments"), nullptr, char(),
                     std::array<char, 64>(), sycl::local_memory{130}, nullptr,
                     sycl::local_memory{256}, std::array<char, 4>());
  Normal.single_task(Program.get_kernel("advance"), 1);
  Normal.single_task(Program.get_kernel("report"), nullptr);
}
