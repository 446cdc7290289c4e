// The benchmark's kernels in OpenCL C. kernels.cuh has each of them in CUDA.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#define TILE 16
#define BLOCK 256

kernel void triad(global float *Out, global const float *In, int N) {
  size_t I = get_global_id(0);
  Out[I] = In[I] + 3.0f * In[N + I];
}

kernel void matrix_product(global float *Out, global const float *In, int N) {
  local float A[TILE][TILE], B[TILE][TILE];
  int X = get_local_id(0), Y = get_local_id(1);
  int Column = get_global_id(0), Row = get_global_id(1);
  float Sum = 0;
  for (int T = 0; T < N; T += TILE) {
    A[Y][X] = In[Row * N + T + X];
    B[Y][X] = In[(N + T + Y) * N + Column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int K = 0; K < TILE; ++K)
      Sum += A[Y][K] * B[K][X];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  Out[Row * N + Column] = Sum;
}

kernel void reduction(global float *Out, global const float *In, int N) {
  float Sum = 0;
  for (int I = get_global_id(0), Step = get_global_size(0); I < N; I += Step)
    Sum += In[I];
  Sum = work_group_reduce_add(Sum);
  if (get_local_id(0) == 0)
    Out[get_group_id(0)] = Sum;
}

kernel void scan(global float *Out, global const float *In, int N) {
  local float Totals[BLOCK / 32];
  size_t I = get_global_id(0);
  uint Warp = get_sub_group_id(), Lane = get_sub_group_local_id();
  float Sum = sub_group_scan_inclusive_add(In[I]);
  if (Lane == 31)
    Totals[Warp] = Sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint W = 0; W < Warp; ++W)
    Sum += Totals[W];
  Out[I] = Sum;
}

kernel void histogram(global float *Out, global const float *In, int N) {
  local uint Bins[BLOCK];
  Bins[get_local_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int I = get_global_id(0), Step = get_global_size(0); I < N; I += Step)
    atomic_inc(Bins + (int)(In[I] * BLOCK));
  barrier(CLK_LOCAL_MEM_FENCE);
  Out[get_global_id(0)] = Bins[get_local_id(0)];
}

kernel void stencil(global float *restrict Out, global const float *restrict In,
                    int N) {
  int X = get_global_id(0), Y = get_global_id(1), I = Y * N + X;
  if (X > 0 && Y > 0 && X < N - 1 && Y < N - 1)
    Out[I] = 0.2f * (In[I] + In[I - 1] + In[I + 1] + In[I - N] + In[I + N]);
}

kernel void n_body(global float *Out, global const float *In, int N) {
  local float4 Tile[BLOCK];
  global const float4 *Bodies = (global const float4 *)In;
  float4 Own = Bodies[get_global_id(0)];
  float3 Pull = 0;
  for (int T = 0; T < N; T += BLOCK) {
    Tile[get_local_id(0)] = Bodies[T + get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int K = 0; K < BLOCK; ++K) {
      float3 D = Tile[K].xyz - Own.xyz;
      float R = rsqrt(D.x * D.x + D.y * D.y + D.z * D.z + 0.01f);
      Pull += D * (Tile[K].w * R * R * R);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  Out[get_global_id(0)] = sqrt(Pull.x * Pull.x + Pull.y * Pull.y + Pull.z * Pull.z);
}

kernel void transcendental(global float *Out, global const float *In, int N) {
  size_t I = get_global_id(0);
  float X = In[I];
  for (int K = 0; K < N; ++K)
    X = sin(X) + exp(-X) * log(X + 2.0f);
  Out[I] = X;
}

kernel void nothing(global float *Out, global const float *In, int N) {}
