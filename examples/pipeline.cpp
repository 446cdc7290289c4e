// A pipeline on two queues, joined by events. One queue produces chunks while
// the other squares and downloads the one before; the host waits only at the
// end.
//
//   clang -x cl --target=spir64 -O2 -c -emit-llvm pipeline.cl -o pipeline.bc
//   llvm-spirv pipeline.bc && example-pipeline pipeline.spv
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <spirv-bridge/runtime/sycl.hpp>

#include <array>
#include <cstdio>
#include <vector>

int main(int Argc, char **Argv) try {
  if (Argc != 2) {
    std::fprintf(stderr, "usage: example-pipeline pipeline.spv\n");
    return 2;
  }
  constexpr unsigned Chunks = 16, Length = 1 << 14;
  const sycl::device Device;
  sycl::queue Producer(Device);
  sycl::queue Consumer(Device, sycl::property::queue::enable_profiling());
  const sycl::program Program(Device, sycl::spirv_module::from_file(Argv[1]));
  const sycl::kernel Produce = Program.get_kernel("produce"),
                     Square = Program.get_kernel("square");

  std::vector<unsigned> Results(size_t(Chunks) * Length);
  const std::array Buffers{sycl::malloc_device<unsigned>(Length, Producer),
                           sycl::malloc_device<unsigned>(Length, Producer)};
  // A buffer is filled again once its last chunk has left it.
  std::array<sycl::event, 2> Emptied;
  std::vector<sycl::event> Squared;
  for (unsigned I = 0; I < Chunks; ++I) {
    unsigned *Buffer = Buffers[I % 2];
    const sycl::event Filled = Producer.parallel_for(
        sycl::range(Length), Emptied[I % 2], Produce, Buffer, I * Length);
    Squared.push_back(
        Consumer.parallel_for(sycl::range(Length), Filled, Square, Buffer));
    Emptied[I % 2] =
        Consumer.copy(Buffer, &Results[size_t(I) * Length], Length);
  }
  Consumer.wait();
  for (unsigned *Buffer : Buffers)
    sycl::free(Buffer, Producer);

  for (unsigned I = 0; I < Results.size(); ++I)
    if (Results[I] != I * I) {
      std::fprintf(stderr, "element %u is wrong\n", I);
      return 1;
    }
  using namespace sycl::info::event_profiling;
  uint64_t Nanoseconds = 0;
  for (const sycl::event &Each : Squared)
    Nanoseconds += Each.get_profiling_info<command_end>() -
                   Each.get_profiling_info<command_start>();
  std::printf("%u chunks are right; squaring took %.3f ms\n", Chunks,
              double(Nanoseconds) / 1e6);
} catch (const sycl::exception &Error) {
  std::fprintf(stderr, "%s\n", Error.what());
  return 1;
}
