// Explicit SIMD kernels, which only Intel's GPU compiler builds.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "data.h"

#include <sycl/ext/intel/esimd.hpp>
#include <sycl/sycl.hpp>

using namespace sycl::ext::intel::esimd;

ESIMD_PRIVATE simd<int, 16> InRegisters;

[[gnu::noinline]] SYCL_EXTERNAL simd<float, 16>
scaled(simd<float, 16> V, float By) SYCL_ESIMD_FUNCTION {
  return V * By;
}

void launch(sycl::handler &H, Data *D, sycl::buffer<int> &Buffer) {
  H.single_task<class Vectors>([=]() SYCL_ESIMD_KERNEL {
    simd<float, 16> V(D->Floats);
    simd<uint32_t, 16> Offsets(0, 8);
    V.select<8, 2>(1) = V.select<8, 2>(0);
    V.merge(sqrt(V), V > 2);
    V += convert<float>(gather(D->Ints, Offsets));
    scaled(V, reduce<float>(V, std::plus<>())).copy_to(D->Floats);
  });

  H.single_task<class PrivateGlobal>([=]() SYCL_ESIMD_KERNEL {
    InRegisters = simd<int, 16>(D->Ints);
    InRegisters += 1;
    simd<int, 16>(InRegisters).copy_to(D->Ints + 16);
  });

  sycl::accessor Numbers(Buffer, H);
  H.parallel_for<class SharedMemory>(
      sycl::nd_range<1>(8, 4), [=](sycl::nd_item<1> It) SYCL_ESIMD_KERNEL {
        slm_init<256>();
        uint32_t Offset = It.get_local_id(0) * 64;
        simd<int, 16> V;
        V.copy_from(Numbers, Offset);
        slm_block_store(Offset, V);
        barrier();
        slm_block_load<int, 16>(192 - Offset).copy_to(Numbers, Offset);
      });
}
