// OpenCL C kernels that were written after the compiler was tuned. opencl_pairs.cpp explains the lines that start them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// PAIR: register_tiles global=512,512 local=16,16 args=out,x,y,2048 tolerance=1e-5
kernel void register_tiles(global float *Out, global const float *Left, global const float *Right, int N) {
  local float A[16][65], B[16][64];
  int X = get_local_id(0), Y = get_local_id(1), Row = get_group_id(1) * 64, Column = get_group_id(0) * 64;
  float Sums[4][4] = {{0}};
  for (int T = 0; T < N; T += 16) {
    for (int I = 0; I < 4; ++I) {
      A[X][Y + 16 * I] = Left[(Row + Y + 16 * I) * N + T + X];
      B[Y][X + 16 * I] = Right[(T + Y) * N + Column + X + 16 * I];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int K = 0; K < 16; ++K)
      for (int I = 0; I < 4; ++I)
        for (int J = 0; J < 4; ++J)
          Sums[I][J] += A[K][Y + 16 * I] * B[K][X + 16 * J];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int I = 0; I < 4; ++I)
    for (int J = 0; J < 4; ++J)
      Out[(Row + Y + 16 * I) * N + Column + X + 16 * J] = Sums[I][J];
}

// PAIR: row_softmax global=8388608 local=256 args=out,x,1024 tolerance=1e-5
kernel void row_softmax(global float *Out, global const float *In, int Width) {
  local float Part[256];
  int Lane = get_local_id(0), Start = get_group_id(0) * Width;
  float Sum = 0;
  for (int I = Lane; I < Width; I += 256)
    Sum += exp(In[Start + I]);
  Part[Lane] = Sum;
  for (int Step = 128; Step > 0; Step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (Lane < Step)
      Part[Lane] += Part[Lane + Step];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int I = Lane; I < Width; I += 256)
    Out[Start + I] = Width * exp(In[Start + I]) / Part[0];
}

// PAIR: sobel global=8000,6000 args=out,bits,8000,6000
kernel void sobel(global uchar *Out, global const uchar *In, int Width, int Height) {
  int X = get_global_id(0), Y = get_global_id(1), P[3][3];
  for (int J = 0; J < 3; ++J)
    for (int I = 0; I < 3; ++I)
      P[J][I] = In[clamp(Y + J - 1, 0, Height - 1) * Width + clamp(X + I - 1, 0, Width - 1)];
  int Across = P[0][2] + 2 * P[1][2] + P[2][2] - P[0][0] - 2 * P[1][0] - P[2][0];
  int Down = P[2][0] + 2 * P[2][1] + P[2][2] - P[0][0] - 2 * P[0][1] - P[0][2];
  Out[Y * Width + X] = convert_uchar_sat((abs(Across) + abs(Down)) / 2);
}

// PAIR: stream_cipher global=2097152 local=128 args=out,bits,10
#define QUARTER(A, B, C, D) \
  S[A] += S[B], S[D] = rotate(S[D] ^ S[A], 16u), S[C] += S[D], S[B] = rotate(S[B] ^ S[C], 12u), \
  S[A] += S[B], S[D] = rotate(S[D] ^ S[A], 8u), S[C] += S[D], S[B] = rotate(S[B] ^ S[C], 7u)
kernel void stream_cipher(global uint *Out, global const uint *Key, int Rounds) {
  uint S[16];
  for (int I = 0; I < 16; ++I)
    S[I] = I == 12 ? get_global_id(0) : Key[I];
  for (int Round = 0; Round < Rounds; ++Round) {
    QUARTER(0, 4, 8, 12), QUARTER(1, 5, 9, 13), QUARTER(2, 6, 10, 14), QUARTER(3, 7, 11, 15);
    QUARTER(0, 5, 10, 15), QUARTER(1, 6, 11, 12), QUARTER(2, 7, 8, 13), QUARTER(3, 4, 9, 14);
  }
  for (int I = 0; I < 16; ++I)
    Out[I * get_global_size(0) + get_global_id(0)] = S[I] + Key[I];
}

// PAIR: quantized_rows global=2097152 local=128 args=out,bits,x,8 tolerance=1e-4
typedef struct { uchar Scale, Offset, Nibbles[16]; } Block;
kernel void quantized_rows(global float *Out, global const Block *Weights, global const float *Vector, int Columns) {
  size_t Id = get_global_id(0);
  float Sum = 0;
  for (int B = 0; B < 3; ++B) {
    global const Block *Own = Weights + B * get_global_size(0) + Id;
    global const float *Part = Vector + (Id % Columns * 3 + B) * 32;
    float Products = 0;
    for (int I = 0; I < 16; ++I)
      Products += ((Own->Nibbles[I] & 15) - 8) * Part[I] + ((Own->Nibbles[I] >> 4) - 8) * Part[I + 16];
    Sum += Products * Own->Scale / 256 + Own->Offset / 256.0f;
  }
  Out[Id] = Sum;
}

// PAIR: modular_powers global=1048576 local=256 args=out,bits,1000000007
kernel void modular_powers(global uint *Out, global const uint *In, uint Modulus) {
  ulong Base = In[get_global_id(0)] % Modulus, Power = 1;
  for (uint Exponent = In[get_global_id(0) + 1]; Exponent; Exponent >>= 1) {
    if (Exponent & 1)
      Power = Power * Base % Modulus;
    Base = Base * Base % Modulus;
  }
  Out[get_global_id(0)] = Power;
}

// PAIR: spheres global=2048,2048 local=16,8 args=out,table,16 tolerance=1e-3
typedef struct { float4 Spheres[16]; } Scene;
kernel void spheres(global float *Out, Scene World, int Count) {
  float3 Ray = normalize((float3)(get_global_id(0) / 2048.0f, get_global_id(1) / 2048.0f, 1));
  float Light = 0;
  for (int I = 0; I < Count; ++I) {
    float3 Centre = World.Spheres[I].xyz + (float3)(0, 0, 1);
    float Miss = length(cross(Centre, Ray));
    Light += smoothstep(0.0f, 0.5f, World.Spheres[I].w - Miss) / dot(Centre, Centre);
  }
  Out[get_global_id(1) * 2048 + get_global_id(0)] = Light;
}

// PAIR: particles global=1048576 local=128 args=out,x,4 tolerance=1e-5
typedef struct { float4 Place, Speed, Force, Colour, Spin; } Particle;
kernel void particles(global Particle *Out, global const Particle *In, int Steps) {
  Particle Own = In[get_global_id(0)];
  for (int I = 0; I < Steps; ++I) {
    Own.Speed += 0.01f * Own.Force;
    Own.Place += 0.01f * Own.Speed;
  }
  Out[get_global_id(0)] = Own;
}

// PAIR: binary_search global=8388608 local=256 args=out,bits,x,65536
kernel void binary_search(global int *Out, global const uint *Keys, global const float *Noise, int N) {
  float Key = Keys[get_global_id(0)] >> 16;
  int Low = 0, High = N;
  while (Low < High) {
    int Middle = (Low + High) / 2;
    if (Middle + Noise[Middle] < Key)
      Low = Middle + 1;
    else
      High = Middle;
  }
  Out[get_global_id(0)] = Low;
}

// PAIR: local_sort global=8388608 local=256 args=out,bits,local:1024
kernel void local_sort(global uint *Out, global const uint *In, local uint *Held) {
  int Lane = get_local_id(0);
  Held[Lane] = In[get_global_id(0)];
  for (int Size = 2; Size <= get_local_size(0); Size *= 2)
    for (int Step = Size / 2; Step > 0; Step /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      uint Own = Held[Lane], Other = Held[Lane ^ Step];
      barrier(CLK_LOCAL_MEM_FENCE);
      Held[Lane] = ((Lane & Size) == 0) == ((Lane & Step) == 0) ? min(Own, Other) : max(Own, Other);
    }
  Out[get_global_id(0)] = Held[Lane];
}

// PAIR: butterflies global=4194304 local=256 args=out,x,1024 tolerance=1e-5
kernel void butterflies(global float2 *Out, global const float2 *In, int Span) {
  int I = get_global_id(0), K = I & (Span - 1), Quarter = get_global_size(0);
  float2 V[4];
  for (int J = 0; J < 4; ++J) {
    float Cosine, Sine = sincos(-M_PI_F * J * K / (2 * Span), &Cosine);
    float2 U = In[I + J * Quarter];
    V[J] = (float2)(U.x * Cosine - U.y * Sine, U.x * Sine + U.y * Cosine);
  }
  float2 Odd = V[1] - V[3], Turned = (float2)(Odd.y, -Odd.x);
  Out += (I - K) * 4 + K;
  Out[0] = V[0] + V[2] + V[1] + V[3];
  Out[Span] = V[0] - V[2] + Turned;
  Out[2 * Span] = V[0] + V[2] - V[1] - V[3];
  Out[3 * Span] = V[0] - V[2] - Turned;
}

// PAIR: tone_curve global=8388608 local=256 args=out,x tolerance=1e-5
kernel void tone_curve(global float4 *Out, global const float4 *In) {
  float4 Pixel = In[get_global_id(0)];
  float4 Linear = pow((Pixel + 0.055f) / 1.055f, 2.4f);
  Out[get_global_id(0)] = mix(Linear, cbrt(Linear), dot(Linear, (float4)(0.21f, 0.72f, 0.07f, 0)));
}

// PAIR: relaxed_gelu global=33554432 local=256 args=out,x tolerance=1e-3 options=-cl-fast-relaxed-math
kernel void relaxed_gelu(global float *Out, global const float *In) {
  float X = 8 * In[get_global_id(0)] - 4;
  Out[get_global_id(0)] = 0.5f * X * (1 + tanh(0.79788456f * (X + 0.044715f * X * X * X)));
}

// PAIR: double_orbits global=1048576 local=128 args=out,x,48 tolerance=1e-5
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void double_orbits(global float *Out, global const float *In, int Steps) {
  double2 Place = (double2)(1 + In[get_global_id(0)], 0), Speed = (double2)(0, 0.8);
  for (int I = 0; I < Steps; ++I) {
    double Square = Place.x * Place.x + Place.y * Place.y;
    Speed -= 0.01 * Place / (Square * sqrt(Square));
    Place += 0.01 * Speed;
  }
  Out[get_global_id(0)] = atan2(Place.y, Place.x);
}

// PAIR: half_storage global=8388608 local=256 args=out,x
kernel void half_storage(global half *Out, global const float *In) {
  vstore_half4(vload4(get_global_id(0), In) * 4.0f, get_global_id(0), Out);
}

// PAIR: byte_histogram global=270336 local=256 args=out,bits,33554432
kernel void byte_histogram(global uint *Out, global const uchar4 *In, int N) {
  local uint Bins[3][256];
  for (int C = 0; C < 3; ++C)
    Bins[C][get_local_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int I = get_global_id(0); I < N; I += get_global_size(0)) {
    uchar4 Pixel = In[I];
    atomic_inc(&Bins[0][Pixel.x]), atomic_inc(&Bins[1][Pixel.y]), atomic_inc(&Bins[2][Pixel.z]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int C = 0; C < 3; ++C)
    atomic_add(Out + C * 256 + get_local_id(0), Bins[C][get_local_id(0)]);
}

// PAIR: edit_distance global=524288 local=128 args=out,bits,48
kernel void edit_distance(global int *Out, global const uchar *Text, int Length) {
  int Id = get_global_id(0), Row[17];
  for (int J = 0; J <= 16; ++J)
    Row[J] = J;
  for (int I = 1; I <= Length; ++I) {
    int Letter = Text[I * get_global_size(0) + Id] & 3, Diagonal = Row[0];
    Row[0] = I;
    for (int J = 1; J <= 16; ++J) {
      int Above = Row[J];
      Row[J] = min(min(Above, Row[J - 1]) + 1, Diagonal + (Letter != (Text[J] & 3)));
      Diagonal = Above;
    }
  }
  Out[Id] = Row[16];
}

// PAIR: pooling global=8000000 local=128 args=out,x,250,250,3,2
kernel void pooling(global float *Out, global const float *In, int Width, int Height, int Size, int Stride) {
  int Id = get_global_id(0), Columns = Width / Stride, Rows = Height / Stride;
  int X = Id % Columns * Stride, Y = Id / Columns % Rows * Stride, Plane = Id / Columns / Rows;
  float Most = -INFINITY;
  for (int J = Y; J < min(Y + Size, Height); ++J)
    for (int I = X; I < min(X + Size, Width); ++I)
      Most = fmax(Most, In[(Plane * Height + J) * Width + I]);
  Out[Id] = Most;
}

// PAIR: random_walks global=1048576 local=256 args=out,64 tolerance=1e-4
kernel void random_walks(global float *Out, int Steps) {
  ulong State = get_global_id(0) * 0x9E3779B97F4A7C15ul + 1;
  float Price = 1;
  for (int I = 0; I < Steps; ++I) {
    State = State * 6364136223846793005ul + 1442695040888963407ul;
    float U = ((uint)(State >> 40) + 1) * 0x1p-24f, V = ((uint)(State >> 16) & 0xFFFFFF) * 0x1p-24f;
    Price *= exp(0.01f * sqrt(-2 * log(U)) * cospi(2 * V));
  }
  Out[get_global_id(0)] = Price;
}
