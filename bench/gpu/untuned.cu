// The twins of untuned.cpp's kernels, as one would write them in CUDA.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Twins.h"

#include <cub/block/block_reduce.cuh>

constexpr int NumWords = 1 << 25;

__global__ void layerNorm(Arrays A) {
  using Reduce = cub::BlockReduce<float, 256>;
  __shared__ Reduce::TempStorage First, Second;
  __shared__ float Mean, Scale;
  const int Start = blockIdx.x * A.N;
  float Sum = 0, Squares = 0;
  for (int I = threadIdx.x; I < A.N; I += 256) {
    Sum += A.X[Start + I];
    Squares += A.X[Start + I] * A.X[Start + I];
  }
  Sum = Reduce(First).Sum(Sum) / A.N;
  Squares = Reduce(Second).Sum(Squares) / A.N;
  if (threadIdx.x == 0)
    Mean = Sum, Scale = rsqrtf(Squares - Sum * Sum);
  __syncthreads();
  for (int I = threadIdx.x; I < A.N; I += 256)
    A.Out[Start + I] = (A.X[Start + I] - Mean) * Scale * A.Y[I];
}
TWIN(layer_norm) { layerNorm<<<NumWords / A.N, 256>>>(A); }

__global__ void rowsBySubGroup(Arrays A) {
  const int Row = globalId() / 32, Lane = threadIdx.x % 32;
  float Sum = 0;
  for (int I = Lane; I < A.N; I += 32)
    Sum += A.X[Row * A.N + I] * A.Y[I];
  for (int Step = 16; Step > 0; Step /= 2)
    Sum += __shfl_xor_sync(~0U, Sum, Step);
  if (Lane == 0)
    A.Out[Row] = Sum;
}
TWIN(rows_by_sub_group) { rowsBySubGroup<<<NumWords / A.N / 4, 128>>>(A); }

__global__ void accessorBlur(float *Out, const float *In, int Width, int Height) {
  const int X = globalId(), Y = blockIdx.y * blockDim.y + threadIdx.y;
  if (Y == 0 || X == 0 || Y + 1 == Height || X + 1 == Width)
    return;
  float Sum = 0;
  for (int J = -1; J <= 1; ++J)
    for (int I = -1; I <= 1; ++I)
      Sum += In[(Y + J) * Width + X + I];
  Out[Y * Width + X] = Sum / 9;
}
TWIN(accessor_blur) {
  accessorBlur<<<dim3(A.N / 32, NumWords / A.N / 8), dim3(32, 8)>>>(A.Out, A.X, A.N, NumWords / A.N);
}

__global__ void accessorTransposition(float *Out, const float *In, int Width, int Height) {
  __shared__ float Tile[16][17];
  const int X = threadIdx.x, Y = threadIdx.y;
  Tile[Y][X] = In[(blockIdx.y * 16 + Y) * Width + globalId()];
  __syncthreads();
  Out[(blockIdx.x * 16 + Y) * Height + blockIdx.y * 16 + X] = Tile[X][Y];
}
TWIN(accessor_transposition) {
  accessorTransposition<<<dim3(A.N / 16, NumWords / A.N / 16), dim3(16, 16)>>>(A.Out, A.X, A.N, NumWords / A.N);
}

struct Spline {
  float Knots[32];
};
__global__ void capturedSpline(Arrays A, const __grid_constant__ Spline S) {
  const unsigned I = globalId();
  const float Place = I % 1048576 * 0x1p-20F * 31;
  const int Knot = Place;
  A.Out[I] = A.X[I] * (S.Knots[Knot] + (S.Knots[Knot + 1] - S.Knots[Knot]) * (Place - Knot));
}
TWIN(captured_spline) {
  Spline S;
  for (int I = 0; I < 32; ++I)
    S.Knots[I] = I * I / 1024.F;
  capturedSpline<<<A.N / 256, 256>>>(A, S);
}

__global__ void packedProducts(Arrays A) {
  const int Column = globalId(), Row = blockIdx.y * blockDim.y + threadIdx.y;
  int Sum = 0;
  for (int K = 0; K < A.N; ++K)
    Sum = __dp4a(int(A.Bits[Row * A.N + K]), int(A.Bits[(1024 + K) * 2048 + Column]), Sum);
  A.Out[Row * 2048 + Column] = Sum;
}
TWIN(packed_products) { packedProducts<<<dim3(64, 128), dim3(32, 8)>>>(A); }

__global__ void greatCircles(Arrays A) {
  const int I = globalId();
  const float North = sinf((A.X[I] - 0.3F) / 2), East = sinf((A.Y[I] - 1.2F) / 2);
  A.Out[I] = 2 * asinf(sqrtf(North * North + cosf(A.X[I]) * 0.955F * East * East));
}
TWIN(great_circles) { greatCircles<<<A.N / 256, 256>>>(A); }

__global__ void countedSums(Arrays A) {
  const int Count = cub::BlockReduce<int, 512>().Sum(A.X[globalId()] < A.Y[globalId()]);
  if (threadIdx.x == 0)
    atomicAdd(&A.Out[blockIdx.x % 64], float(Count));
}
TWIN(counted_sums) { countedSums<<<A.N / 512, 512>>>(A); }

__global__ void pairForces(Arrays A) {
  const auto *Atoms = reinterpret_cast<const float4 *>(A.X);
  const int Id = globalId();
  const float4 Own = Atoms[Id];
  float Energy = 0;
  for (int K = 0; K < A.N; ++K) {
    const float4 Other = Atoms[(Id + A.Bits[(K << 19) + Id] % 512) % (1 << 19)];
    const float X = Other.x - Own.x, Y = Other.y - Own.y, Z = Other.z - Own.z;
    const float Inverse = 1 / (X * X + Y * Y + Z * Z + 0.9F), Sixth = Inverse * Inverse * Inverse;
    Energy += Sixth * (Sixth - 1);
  }
  A.Out[Id] = Energy;
}
TWIN(pair_forces) { pairForces<<<1 << 12, 128>>>(A); }
