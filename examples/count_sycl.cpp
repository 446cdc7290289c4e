// Counts the work-items of a launch, with a slot for each hardware thread.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <spirv-bridge/hw_threads.hpp>

#include <iostream>
#include <numeric>

int main() {
  constexpr size_t SubGroup = 32;
  sycl::queue Queue;
  const sycl::nd_range<1> Range(1 << 20, 256);
  const size_t Count = spirv_bridge::hw_thread_slots<SubGroup>(Queue, Range);
  auto *Slots = sycl::malloc_shared<unsigned>(Count, Queue);
  Queue.fill(Slots, 0U, Count).wait();
  Queue.parallel_for(Range, [=](sycl::nd_item<1> Item)
                                [[sycl::reqd_sub_group_size(SubGroup)]] {
                                  if (Item.get_sub_group().leader())
                                    Slots[spirv_bridge::hw_thread_id()] +=
                                        SubGroup;
                                });
  Queue.wait();
  std::cout << std::reduce(Slots, Slots + Count) << " work-items\n";
  sycl::free(Slots, Queue);
}
