// What libraries of parallel algorithms are made of: iterators that are
// pointers, comparators, merges, scans and scratch memory.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "row.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

using namespace sycl;
namespace oneapi = ext::oneapi;
namespace experimental = oneapi::experimental;

template <typename T> T &shared(Item It) {
  return *oneapi::group_local_memory_for_overwrite<T>(It.get_group());
}

KERNEL(MergeSorts) {
  span<std::byte> Scratch(shared<std::byte[1024]>(It));
  int *First = D->Ints + 128 + It.get_group(0) * 64;
  experimental::joint_sort(
      experimental::group_with_scratchpad(It.get_group(), Scratch), First,
      First + 61, std::greater<>());
}

KERNEL(RadixSorts) {
  span<std::byte> Scratch(shared<std::byte[4096]>(It));
  R << experimental::sort_over_group(
      It.get_group(), R.X,
      experimental::radix_sorters::group_sorter<float>(Scratch));
}

KERNEL(Ranges) {
  group<1> G = It.get_group();
  const int *First = D->Ints, *Last = First + 77;
  int (&Sums)[77] = shared<int[77]>(It);
  joint_inclusive_scan(G, First, Last, Sums + 0, plus<>());
  group_barrier(G);
  R << joint_reduce(G, First, Last, maximum<>())
    << joint_any_of(G, First, Last, [](int N) { return N == 7; })
    << std::lower_bound(Sums, Sums + 77, R.I * 30) - Sums
    << std::find(First, Last, R.J) - First
    << *std::min_element(First + R.Id, Last)
    << std::accumulate(First, First + R.J % 9, std::tuple(0, 1L),
                       [](auto Sum, int N) {
                         auto [Count, Product] = Sum;
                         return std::tuple(Count + 1, Product * N);
                       });
}
