// The OpenCL C kernels that the compiler was tuned on. opencl_pairs.cpp explains the lines that start them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// PAIR: triad global=33554432 local=256 args=out,x,y,33554432 tolerance=1e-6
kernel void triad(global float *Out, global const float *X, global const float *Y, int N) {
  int I = get_global_id(0);
  if (I < N)
    Out[I] = X[I] + 3.0f * Y[I];
}

// PAIR: tiled_product global=2048,2048 local=16,16 args=out,x,y,2048 tolerance=1e-5
kernel void tiled_product(global float *Out, global const float *Left, global const float *Right, int N) {
  local float A[16][16], B[16][16];
  int X = get_local_id(0), Y = get_local_id(1), Column = get_global_id(0), Row = get_global_id(1);
  float Sum = 0;
  for (int T = 0; T < N; T += 16) {
    A[Y][X] = Left[Row * N + T + X];
    B[Y][X] = Right[(T + Y) * N + Column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int K = 0; K < 16; ++K)
      Sum += A[Y][K] * B[K][X];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  Out[Row * N + Column] = Sum;
}

// PAIR: stencil global=8192,4096 local=32,8 args=out,x,8192,4096 tolerance=1e-6
kernel void stencil(global float *Out, global const float *In, int Width, int Height) {
  int X = get_global_id(0), Y = get_global_id(1), I = Y * Width + X;
  if (X > 0 && Y > 0 && X < Width - 1 && Y < Height - 1)
    Out[I] = 0.2f * (In[I] + In[I - 1] + In[I + 1] + In[I - Width] + In[I + Width]);
}

// PAIR: n_body global=65536 local=256 args=out,x,16384 tolerance=1e-3
kernel void n_body(global float *Out, global const float4 *Bodies, int N) {
  local float4 Tile[256];
  float4 Own = Bodies[get_global_id(0)];
  float3 Pull = 0;
  for (int T = 0; T < N; T += 256) {
    Tile[get_local_id(0)] = Bodies[T + get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int K = 0; K < 256; ++K) {
      float3 D = Tile[K].xyz - Own.xyz;
      float R = rsqrt(D.x * D.x + D.y * D.y + D.z * D.z + 0.01f);
      Pull += D * (Tile[K].w * R * R * R);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  Out[get_global_id(0)] = length(Pull);
}

// PAIR: transcendental global=4194304 local=256 args=out,x,32 tolerance=1e-4
kernel void transcendental(global float *Out, global const float *In, int N) {
  float X = In[get_global_id(0)];
  for (int K = 0; K < N; ++K)
    X = sin(X) + exp(-X) * log(X + 2.0f);
  Out[get_global_id(0)] = X;
}

// PAIR: structure_argument global=16777216 local=256 args=out,x,table,8 tolerance=1e-5
typedef struct { float Weights[48]; float Offsets[16]; } Filter;
kernel void structure_argument(global float *Out, global const float *In, Filter F, int Taps) {
  size_t I = get_global_id(0);
  float Sum = F.Offsets[get_group_id(0) % 16];
  for (int K = 0; K < Taps; ++K)
    Sum += F.Weights[K] * In[I + K];
  Out[I] = Sum;
}

// PAIR: insertion_sort global=2097152 local=128 args=out,x,2097152
kernel void insertion_sort(global float *Out, global const float *In, int Stride) {
  int Id = get_global_id(0);
  float Held[16];
  for (int I = 0; I < 16; ++I)
    Held[I] = In[I * Stride + Id];
  for (int I = 1; I < 16; ++I) {
    float Next = Held[I];
    int J = I - 1;
    for (; J >= 0 && Held[J] > Next; --J)
      Held[J + 1] = Held[J];
    Held[J + 1] = Next;
  }
  Out[Id] = Held[8];
}

// PAIR: byte_products global=1024,1024 local=32,8 args=out,bits,256
kernel void byte_products(global int *Out, global const char4 *In, int Depth) {
  int X = get_global_id(0), Y = get_global_id(1), Sum = 0;
  for (int K = 0; K < Depth; ++K) {
    char4 A = In[Y * Depth + K], B = In[(Depth + K) * 1024 + X];
    Sum += A.x * B.x + A.y * B.y + A.z * B.z + A.w * B.w;
  }
  Out[Y * 1024 + X] = Sum;
}

// PAIR: structure_copy global=1048576 local=256 args=out,bits,bits,1048576
typedef struct { float Position[3]; int Fields[21]; } Record;
kernel void structure_copy(global Record *Out, global const Record *In, global const uint *Order, uint N) {
  Out[get_global_id(0)] = In[Order[get_global_id(0)] % N];
}

// PAIR: relaxed_math global=4194304 local=256 args=out,x,y,16 tolerance=2e-3 options=-cl-fast-relaxed-math
kernel void relaxed_math(global float *Out, global const float *X, global const float *Y, int N) {
  float A = X[get_global_id(0)], B = Y[get_global_id(0)] + 1.0f, Sum = 0;
  for (int K = 0; K < N; ++K) {
    Sum += cos(A) * exp(-B) + log(B) / sqrt(A + B) + pow(B, A);
    A += 0.03f;
    B += 0.01f;
  }
  Out[get_global_id(0)] = Sum;
}

// PAIR: divide_and_root global=4194304 local=256 args=out,x,y,64 tolerance=1e-5
kernel void divide_and_root(global float *Out, global const float *X, global const float *Y, int N) {
  float A = X[get_global_id(0)] + 1.0f, B = Y[get_global_id(0)] + 1.0f;
  for (int K = 0; K < N; ++K)
    A = sqrt(A + B) + B / (A + 2.0f);
  Out[get_global_id(0)] = A;
}

// PAIR: int16_products global=1048576 local=256 args=out,3
#define FOUR(X, Y) X = Y * X + Y; Y = X * Y + X; X = Y * X + Y; Y = X * Y + X;
kernel void int16_products(global int *Out, int Seed) {
  int16 X = Seed + (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15), Y = (int)get_global_id(0);
  for (int I = 0; I < 16; ++I) {
    FOUR(X, Y) FOUR(X, Y) FOUR(X, Y) FOUR(X, Y)
  }
  int8 Half = Y.lo + Y.hi;
  Out[get_global_id(0)] = Half.s0 + Half.s1 + Half.s2 + Half.s3 + Half.s4 + Half.s5 + Half.s6 + Half.s7 + 1;
}

// PAIR: char4_products global=4194304 local=256 args=out,3
#define FOUR(X, Y) X = Y * X + Y; Y = X * Y + X; X = Y * X + Y; Y = X * Y + X;
kernel void char4_products(global uchar *Out, int Seed) {
  uchar4 X = (uchar)Seed + (uchar4)(0, 1, 2, 3), Y = (uchar)(get_global_id(0) / 3);
  for (int I = 0; I < 16; ++I) {
    FOUR(X, Y) FOUR(X, Y) FOUR(X, Y) FOUR(X, Y)
  }
  Out[get_global_id(0)] = Y.x + Y.y + Y.z + Y.w + 1;
}

// PAIR: high_products global=4194304 local=256 args=out,bits,64
kernel void high_products(global ulong *Out, global const ulong *In, int N) {
  ulong X = In[get_global_id(0)], Key = In[get_global_id(0) + 1] | 1;
  for (int K = 0; K < N; ++K)
    X = (mul_hi(X, Key) ^ X * Key) + K;
  Out[get_global_id(0)] = X;
}

// PAIR: saturated_pixels global=33554432 local=256 args=out,bits,3
kernel void saturated_pixels(global uchar4 *Out, global const uchar4 *In, int Gain) {
  float4 Pixel = convert_float4(In[get_global_id(0)]);
  Out[get_global_id(0)] = convert_uchar4_sat(Pixel * (0.5f * Gain) - 40.0f);
}

// PAIR: vector_loads global=4194304 local=256 args=out,x,y tolerance=1e-6
kernel void vector_loads(global float *Out, global const float *X, global const float *Y) {
  size_t I = get_global_id(0);
  vstore8(vload8(I, X) * 2.0f + vload8(I, Y), I, Out);
}

// PAIR: permutation global=30720000 local=256 args=out,x,96,100,80,40
kernel void permutation(global float *Out, global const float *In, int A, int B, int C, int D) {
  size_t I = get_global_id(0);
  size_t W = I % A, X = I / A % B, Y = I / A / B % C, Z = I / A / B / C;
  Out[((X * D + Z) * C + Y) * A + W] = In[I];
}

// PAIR: transposition global=4096,8192 args=out,x,4096,8192
kernel void transposition(global float *Out, global const float *In, int Width, int Height) {
  int X = get_global_id(0), Y = get_global_id(1);
  Out[X * Height + Y] = In[Y * Width + X];
}

// PAIR: nearest_centre global=983040 local=256 args=out,x,y,983040,12,34 tolerance=1e-5
kernel void nearest_centre(global float *Out, global const float *Points, global const float *Centres, int NumPoints,
                           int NumCentres, int Features) {
  int Point = get_global_id(0);
  if (Point >= NumPoints)
    return;
  float Least = FLT_MAX;
  for (int C = 0; C < NumCentres; ++C) {
    float Distance = 0;
    for (int F = 0; F < Features; ++F) {
      float D = Points[F * NumPoints + Point] - Centres[C * Features + F];
      Distance += D * D;
    }
    Least = fmin(Least, Distance);
  }
  Out[Point] = Least;
}
