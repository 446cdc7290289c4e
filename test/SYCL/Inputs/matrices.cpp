// Multiplies tiles of the types that Sapphire Rapids has instructions for.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <sycl/sycl.hpp>

using namespace sycl;
using namespace ext::oneapi::experimental::matrix;

template <typename T> auto global(T *Pointer) {
  return address_space_cast<access::address_space::global_space,
                            access::decorated::no>(Pointer);
}

template <typename T, typename Sum> void multiply(handler &H, T *In, Sum *Out) {
  constexpr int Depth = 32 / sizeof(T);
  H.parallel_for(
      nd_range<1>(16, 16),
      [=](nd_item<1> It) [[sycl::reqd_sub_group_size(16)]] {
        sub_group G = It.get_sub_group();
        joint_matrix<sub_group, T, use::a, 8, Depth, layout::row_major> A;
        joint_matrix<sub_group, T, use::b, Depth, 16, layout::ext_intel_packed>
            B;
        joint_matrix<sub_group, Sum, use::accumulator, 8, 16> C;
        joint_matrix_fill(G, C, 1);
        joint_matrix_load(G, A, global(In), Depth);
        joint_matrix_load(G, B, global(In), 2 * Depth);
        joint_matrix_mad(G, C, A, B, C);
        joint_matrix_apply(G, C, [](Sum &Element) { Element *= 2; });
        joint_matrix_store(G, C, global(Out), 16, layout::row_major);
      });
}

template void multiply(handler &, ext::oneapi::bfloat16 *, float *);
template void multiply(handler &, int8_t *, int *);
