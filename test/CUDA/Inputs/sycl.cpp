// Kernels as icpx builds them. The host code only makes it emit them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <sycl/sycl.hpp>

#include <cmath>

class Reduce;
class Scan;
class Histogram;
class Reverse;
class Mathematics;

template <class T, sycl::access::address_space Space =
                       sycl::access::address_space::generic_space>
using Atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed,
                                sycl::memory_scope::device, Space>;

int main() {
  sycl::queue Queue;
  const sycl::nd_range<1> Range(256, 256);
  const float *In = nullptr;
  float *Out = nullptr;

  Queue.parallel_for<Reduce>(Range, [In, Out](sycl::nd_item<1> Item) {
    const float Sum = sycl::reduce_over_group(
        Item.get_group(), In[Item.get_global_id(0)], sycl::plus<>());
    if (Item.get_group().leader())
      Atomic<float>(Out[0]) += Sum;
    const sycl::sub_group Warp = Item.get_sub_group();
    // An operation of the program's own is built from shuffles.
    float Most = In[Item.get_global_id(0)];
    for (unsigned Mask = 1; Mask < Warp.get_max_local_range()[0]; Mask *= 2)
      Most = sycl::fmax(Most, sycl::permute_group_by_xor(Warp, Most, Mask));
    if (Warp.leader())
      Atomic<float>(Out[1]).fetch_max(Most);
  });

  Queue.parallel_for<Scan>(Range, [In, Out](sycl::nd_item<1> Item) {
    const size_t Id = Item.get_global_id(0);
    Out[Id] = sycl::inclusive_scan_over_group(Item.get_group(), In[Id],
                                              sycl::plus<>());
  });

  Queue.parallel_for<Histogram>(Range, [In, Out](sycl::nd_item<1> Item) {
    Atomic<float>(Out[int(In[Item.get_global_id(0)])]) += 1;
  });

  Queue.submit([&](sycl::handler &Handler) {
    const sycl::local_accessor<float> Tile(256, Handler);
    Handler.parallel_for<Reverse>(
        Range, [In, Out, Tile](sycl::nd_item<1> Item) {
          const size_t Id = Item.get_local_id(0);
          Tile[Id] = In[Item.get_global_id(0)];
          sycl::group_barrier(Item.get_group());
          Out[Item.get_global_id(0)] = Tile[Tile.size() - 1 - Id];
        });
  });

  Queue.parallel_for<Mathematics>(Range, [In, Out](sycl::nd_item<1> Item) {
    const float X = In[Item.get_global_id(0)];
    const sycl::half Half = X;
    Out[Item.get_global_id(0)] =
        sycl::sin(X) + std::exp(X / 8) + sycl::pow(double(X), 1.5) +
        sycl::length(sycl::float2(3 * X, 4 * X)) + float(Half * Half);
  });
}
