// Compares and casts pointers, as iterators do, and prints what it finds.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <sycl/sycl.hpp>

#include <cstdio>
#include <numeric>

int main() {
  using sycl::access::address_space;
  sycl::queue Queue;
  int *Numbers = sycl::malloc_shared<int>(16, Queue), *End = Numbers + 9;
  int **Stored = sycl::malloc_shared<int *>(1, Queue);
  std::iota(Numbers, Numbers + 16, 1);
  *Stored = End;
  Queue.single_task([=] {
    int Sum = 0;
    for (int *Next = Numbers; Next != End; ++Next)
      Sum += *Next;
    Numbers[0] = Sum;
    Numbers[1] = *Stored == End;
    Numbers[2] =
        *sycl::address_space_cast<address_space::global_space,
                                  sycl::access::decorated::no>(*Stored);
  });
  Queue.wait();
  std::printf("sum %d, equal %d, next %d\n", Numbers[0], Numbers[1],
              Numbers[2]);
}
