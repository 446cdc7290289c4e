// What a SYCL kernel shares with its twin in CUDA.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BENCH_GPU_TWINS_H
#define SPIRV_BRIDGE_BENCH_GPU_TWINS_H

/// In the device's memory. X and Y hold random floats from 0 to below 1.
struct Arrays {
  float *Out;
  const float *X, *Y;
  const unsigned *Bits;
  /// A size that neither compiler sees in the source.
  int N;
};

#ifdef __CUDACC__
/// Starts the function that launches the twin of a pair.
#define TWIN(Name) extern "C" void Name(Arrays A)

extern "C" int awaitTwin() {
  const cudaError_t Launched = cudaGetLastError();
  return Launched ? Launched : cudaDeviceSynchronize();
}

__device__ inline int globalId() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}
#endif

#endif // SPIRV_BRIDGE_BENCH_GPU_TWINS_H
