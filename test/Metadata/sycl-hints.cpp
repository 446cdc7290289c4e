// A SYCL program full of hints computes the right result on the Intel CPU.
//
// REQUIRES: dpcpp, intel-cpu
// RUN: %icpx -fsycl -O2 -B %bin %s -o %t
// RUN: %intel_cpu LD_LIBRARY_PATH=%dpcpp/lib %t | FileCheck %s
// CHECK: 0 wrong, total 4096

#include <sycl/sycl.hpp>

#include <cstdio>

namespace oneapi = sycl::ext::oneapi::experimental;
namespace intel = sycl::ext::intel::experimental;

constexpr int Size = 64;

oneapi::device_global<int> Bias;

using CachedInput = oneapi::annotated_ptr<
    int, decltype(oneapi::properties{intel::read_hint<intel::cache_control<
             intel::cache_mode::cached, intel::cache_level::L1>>})>;

struct Sums {
  [[clang::annotate("running sum")]] int Value;
};

int main() {
  sycl::queue Queue;
  int *In = sycl::malloc_shared<int>(Size, Queue);
  int *Out = sycl::malloc_shared<int>(Size, Queue);
  for (int I = 0; I != Size; ++I)
    In[I] = I;

  Queue.single_task([] { Bias = 1; }).wait();
  CachedInput Cached(In);
  Queue
      .parallel_for(sycl::nd_range<1>(Size, 16),
                    [=](sycl::nd_item<1> Item) [[sycl::reqd_work_group_size(16),
                                                 sycl::reqd_sub_group_size(8),
                                                 intel::kernel_args_restrict]] {
                      int Own = Item.get_global_id(0);
                      Sums Sum = {Bias};
#pragma unroll 4
                      for (int I = 0; I < Own; ++I) {
                        if (Cached[I] < 0)
                          break;
#pragma nounroll
                        for (int Twice = 0; Twice < In[2]; ++Twice)
                          Sum.Value += Cached[I] - I + 1;
                      }
                      Out[Own] = Sum.Value;
                    })
      .wait();

  int Wrong = 0, Total = 0;
  for (int I = 0; I != Size; ++I) {
    Wrong += Out[I] != 2 * I + 1;
    Total += Out[I];
  }
  std::printf("%d wrong, total %d\n", Wrong, Total);
}
