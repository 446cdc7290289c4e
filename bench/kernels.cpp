// A SYCL program with as many kernels as -DKERNELS asks for, each a stencil and
// a reduction over local memory. It is compiled, never run.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <sycl/sycl.hpp>

#include <utility>

#ifndef KERNELS
#define KERNELS 2
#endif

template <int Variant> static void submit(sycl::queue &Queue) {
  using Number = std::conditional_t<Variant % 2, float, long>;
  constexpr size_t Size = 4096, GroupSize = 128;
  Number *Data = sycl::malloc_device<Number>(Size, Queue);
  Queue.submit([&](sycl::handler &Handler) {
    sycl::local_accessor<Number> Tile(GroupSize, Handler);
    Handler.parallel_for(
        sycl::nd_range<1>(Size, GroupSize), [=](sycl::nd_item<1> Item) {
          size_t Lane = Item.get_local_id(0);
          Tile[Lane] = Data[Item.get_global_id(0)] + Variant;
          sycl::group_barrier(Item.get_group());
          sycl::vec<Number, 4> Window(0);
          for (int Step = 1; Step <= 4 + Variant % 9; ++Step) {
            sycl::vec<Number, 4> Near(
                Tile[(Lane + Step * Variant) % GroupSize]);
            Window = sycl::min(Window + Near, Near * Number(Step));
          }
          Number Sum = sycl::reduce_over_group(
              Item.get_group(), Window[Variant % 4], sycl::plus<>());
          if (Item.get_group().leader())
            sycl::atomic_ref<Number, sycl::memory_order::relaxed,
                             sycl::memory_scope::device>(Data[Variant])
                .fetch_add(Sum);
        });
  });
}

template <int... Variants>
static void submitAll(sycl::queue &Queue,
                      std::integer_sequence<int, Variants...>) {
  for (auto *Submit : {submit<Variants>...})
    Submit(Queue);
}

int main() {
  sycl::queue Queue;
  submitAll(Queue, std::make_integer_sequence<int, KERNELS>());
}
