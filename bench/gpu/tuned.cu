// The twins of tuned.cpp's kernels, as one would write them in CUDA.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Twins.h"

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

struct Table {
  float Values[64];
};
__global__ void capturedTable(Arrays A, const __grid_constant__ Table T) {
  const int I = globalId();
  float Sum = 0;
  for (int K = 0; K < A.N; ++K)
    Sum = Sum * A.X[I] + T.Values[(blockIdx.x + K) % 64];
  A.Out[I] = Sum;
}
TWIN(captured_table) {
  Table T;
  for (int I = 0; I < 64; ++I)
    T.Values[I] = 1 / float(I + 1);
  capturedTable<<<1 << 16, 256>>>(A, T);
}

__global__ void groupReduction(Arrays A) {
  const float Sum = cub::BlockReduce<float, 1024>().Sum(A.X[globalId()]);
  if (threadIdx.x == 0)
    A.Out[blockIdx.x] = Sum;
}
TWIN(group_reduction) { groupReduction<<<A.N / 1024, 1024>>>(A); }

__global__ void accessorStencil(float *Out, const float *In, int Width, int Height) {
  const int X = globalId() + 1, Y = blockIdx.y * blockDim.y + threadIdx.y + 1;
  const int Plane = Width * Height, I = (blockIdx.z + 1) * Plane + Y * Width + X;
  if (X < Width - 1 && Y < Height - 1)
    Out[I] = In[I - Plane] + In[I + Plane] + In[I - Width] + In[I + Width] + In[I - 1] + In[I + 1] - 6 * In[I];
}
TWIN(accessor_stencil) {
  const int Width = (1 << 26) / A.N / A.N;
  accessorStencil<<<dim3(Width / 32, A.N / 8, A.N / 2 - 2), dim3(32, 8)>>>(A.Out, A.X, Width, A.N);
}

__global__ void dotReduction(Arrays A) {
  float Sum = 0;
  for (int I = globalId(); I < A.N; I += gridDim.x * blockDim.x)
    Sum += A.X[I] * A.Y[I];
  Sum = cub::BlockReduce<float, 256>().Sum(Sum);
  if (threadIdx.x == 0)
    atomicAdd(A.Out, Sum);
}
TWIN(dot_reduction) { dotReduction<<<1056, 256>>>(A); }

__global__ void plainProduct(Arrays A) {
  const int Column = globalId(), Row = blockIdx.y * blockDim.y + threadIdx.y;
  float Sum = 0;
  for (int K = 0; K < A.N; ++K)
    Sum += A.X[Row * A.N + K] * A.Y[K * A.N + Column];
  A.Out[Row * A.N + Column] = Sum;
}
TWIN(plain_product) { plainProduct<<<dim3(A.N / 32, A.N / 8), dim3(32, 8)>>>(A); }

__global__ void floatAtomics(Arrays A) { atomicAdd(&A.Out[A.Bits[globalId()] % A.N], A.X[globalId()]); }
TWIN(float_atomics) { floatAtomics<<<1 << 16, 256>>>(A); }

__global__ void nativeFunctions(Arrays A) {
  float X = A.X[globalId()];
  for (int K = 0; K < A.N; ++K)
    X = __sinf(X) + __expf(-X) * __logf(X + 2);
  A.Out[globalId()] = X;
}
TWIN(native_functions) { nativeFunctions<<<1 << 14, 256>>>(A); }

__global__ void accessorTiles(Arrays A) {
  __shared__ float Left[16][16], Right[16][16];
  const int X = threadIdx.x, Y = threadIdx.y, Column = globalId(), Row = blockIdx.y * 16 + Y;
  float Sum = 0;
  for (int T = 0; T < A.N; T += 16) {
    Left[Y][X] = A.X[Row * A.N + T + X];
    Right[Y][X] = A.Y[(T + Y) * A.N + Column];
    __syncthreads();
    for (int K = 0; K < 16; ++K)
      Sum += Left[Y][K] * Right[K][X];
    __syncthreads();
  }
  A.Out[Row * A.N + Column] = Sum;
}
TWIN(accessor_tiles) { accessorTiles<<<dim3(A.N / 16, A.N / 16), dim3(16, 16)>>>(A); }

__global__ void groupScan(Arrays A) {
  float Sum;
  cub::BlockScan<float, 256, cub::BLOCK_SCAN_WARP_SCANS>().InclusiveSum(A.X[globalId()], Sum);
  A.Out[globalId()] = Sum;
}
TWIN(group_scan) { groupScan<<<A.N / 256, 256>>>(A); }
