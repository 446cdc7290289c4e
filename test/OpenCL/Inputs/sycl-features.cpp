// The product's own features in a SYCL program: the hardware-thread queries,
// and a queue of high priority. It is built with our translator.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <spirv-bridge/hw_threads.hpp>
#include <sycl/backend/opencl.hpp>

#include <cstdio>
#include <numeric>

static sycl::queue urgentQueue(const sycl::queue &Beside) {
  constexpr auto OpenCL = sycl::backend::opencl;
  const cl_queue_properties High[] = {CL_QUEUE_PRIORITY_KHR,
                                      CL_QUEUE_PRIORITY_HIGH_KHR, 0};
  cl_command_queue Native = clCreateCommandQueueWithProperties(
      sycl::get_native<OpenCL>(Beside.get_context()),
      sycl::get_native<OpenCL>(Beside.get_device()), High, nullptr);
  return sycl::make_queue<OpenCL>(Native, Beside.get_context());
}

/// Counts work-items in scratch memory that has a slot per hardware thread.
template <size_t Width> static void count(sycl::queue &Queue) {
  const sycl::nd_range<1> Range(1 << 20, 128);
  const size_t Slots = spirv_bridge::hw_thread_slots<Width>(Queue, Range);
  unsigned *Scratch = sycl::malloc_shared<unsigned>(Slots, Queue);
  std::fill_n(Scratch, Slots, 0);
  Queue
      .parallel_for(
          Range,
          [=](sycl::nd_item<1> Item) [[sycl::reqd_sub_group_size(Width)]] {
            const sycl::sub_group Lanes = Item.get_sub_group();
            const unsigned Sum =
                sycl::reduce_over_group(Lanes, 1U, sycl::plus<>());
            if (Lanes.leader())
              Scratch[spirv_bridge::hw_thread_id()] += Sum;
          })
      .wait();
  std::printf("sub-groups of %zu: %zu slots count %u\n", Width, Slots,
              std::accumulate(Scratch, Scratch + Slots, 0U));
}

int main(int, char **Arguments) try {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  sycl::queue Queue;
  if (Arguments[1] == std::string("priority")) {
    int *Value = sycl::malloc_shared<int>(1, Queue);
    urgentQueue(Queue).single_task([=] { *Value = 42; }).wait();
    std::printf("urgent: %d\n", *Value);
    return 0;
  }
  count<8>(Queue);
  count<16>(Queue);
  count<32>(Queue);
} catch (const sycl::exception &Error) {
  std::printf("exception: %s\n", Error.what());
  return 1;
}
