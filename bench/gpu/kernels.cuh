// The kernels of kernels.cl in CUDA, statement for statement.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

constexpr int TILE = 16, BLOCK = 256;

__global__ void triad(float *Out, const float *In, int N) {
  size_t I = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  Out[I] = In[I] + 3.0f * In[N + I];
}

__global__ void matrix_product(float *Out, const float *In, int N) {
  __shared__ float A[TILE][TILE], B[TILE][TILE];
  int X = threadIdx.x, Y = threadIdx.y;
  int Column = blockIdx.x * blockDim.x + X, Row = blockIdx.y * blockDim.y + Y;
  float Sum = 0;
  for (int T = 0; T < N; T += TILE) {
    A[Y][X] = In[Row * N + T + X];
    B[Y][X] = In[(N + T + Y) * N + Column];
    __syncthreads();
    for (int K = 0; K < TILE; ++K)
      Sum += A[Y][K] * B[K][X];
    __syncthreads();
  }
  Out[Row * N + Column] = Sum;
}

__global__ void reduction(float *Out, const float *In, int N) {
  __shared__ float Totals[32];
  float Sum = 0;
  for (int I = blockIdx.x * blockDim.x + threadIdx.x, Step = gridDim.x * blockDim.x;
       I < N; I += Step)
    Sum += In[I];
  for (int Step = 16; Step; Step /= 2)
    Sum += __shfl_down_sync(~0U, Sum, Step);
  if (threadIdx.x % 32 == 0)
    Totals[threadIdx.x / 32] = Sum;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (int W = 1; W < blockDim.x / 32; ++W)
      Sum += Totals[W];
    Out[blockIdx.x] = Sum;
  }
}

__global__ void scan(float *Out, const float *In, int N) {
  __shared__ float Totals[BLOCK / 32];
  size_t I = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  unsigned Warp = threadIdx.x / 32, Lane = threadIdx.x % 32;
  float Sum = In[I];
  for (int Step = 1; Step < 32; Step *= 2) {
    float Before = __shfl_up_sync(~0U, Sum, Step);
    if (Lane >= Step)
      Sum += Before;
  }
  if (Lane == 31)
    Totals[Warp] = Sum;
  __syncthreads();
  for (unsigned W = 0; W < Warp; ++W)
    Sum += Totals[W];
  Out[I] = Sum;
}

__global__ void histogram(float *Out, const float *In, int N) {
  __shared__ unsigned Bins[BLOCK];
  int Id = blockIdx.x * blockDim.x + threadIdx.x;
  Bins[threadIdx.x] = 0;
  __syncthreads();
  for (int I = Id, Step = gridDim.x * blockDim.x; I < N; I += Step)
    atomicAdd(Bins + int(In[I] * BLOCK), 1);
  __syncthreads();
  Out[Id] = Bins[threadIdx.x];
}

__global__ void stencil(float *__restrict__ Out, const float *__restrict__ In, int N) {
  int X = blockIdx.x * blockDim.x + threadIdx.x;
  int Y = blockIdx.y * blockDim.y + threadIdx.y, I = Y * N + X;
  if (X > 0 && Y > 0 && X < N - 1 && Y < N - 1)
    Out[I] = 0.2f * (In[I] + In[I - 1] + In[I + 1] + In[I - N] + In[I + N]);
}

__global__ void n_body(float *Out, const float *In, int N) {
  __shared__ float4 Tile[BLOCK];
  const float4 *Bodies = reinterpret_cast<const float4 *>(In);
  int Id = blockIdx.x * blockDim.x + threadIdx.x;
  float4 Own = Bodies[Id];
  float3 Pull = {};
  for (int T = 0; T < N; T += BLOCK) {
    Tile[threadIdx.x] = Bodies[T + threadIdx.x];
    __syncthreads();
    for (int K = 0; K < BLOCK; ++K) {
      float3 D = {Tile[K].x - Own.x, Tile[K].y - Own.y, Tile[K].z - Own.z};
      float R = rsqrtf(D.x * D.x + D.y * D.y + D.z * D.z + 0.01f);
      float Scale = Tile[K].w * R * R * R;
      Pull = {Pull.x + D.x * Scale, Pull.y + D.y * Scale, Pull.z + D.z * Scale};
    }
    __syncthreads();
  }
  Out[Id] = sqrtf(Pull.x * Pull.x + Pull.y * Pull.y + Pull.z * Pull.z);
}

__global__ void transcendental(float *Out, const float *In, int N) {
  size_t I = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  float X = In[I];
  for (int K = 0; K < N; ++K)
    X = sinf(X) + expf(-X) * logf(X + 2.0f);
  Out[I] = X;
}

__global__ void nothing(float *Out, const float *In, int N) {}
