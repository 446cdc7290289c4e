// The instructions that make common code fast. Inputs/launches has their results.
// REQUIRES: ptx
// RUN: %opencl_c -cl-std=CL3.0 -O2 %s -o - | llvm-spirv - -o %t.spv
// DEFINE: %{ptx} = spirv-to-ptx %t.spv --arch sm_90 -o - --kernel

// RUN: %{ptx} copies | FileCheck %s --check-prefix=COPIES --implicit-check-not=.b8
// COPIES-COUNT-8: ld.global.b32
// COPIES:         ld.global.v{{4.b32|2.b64}}
typedef struct { int Cells[64]; } Words;
typedef struct { int4 Cells[5]; } Vectors;
kernel void copies(global Words *W, global Vectors *V, int I) {
  W[I] = W[0];
  V[I] = V[0];
}

// RUN: %{ptx} bytes | FileCheck %s --check-prefix=BYTES --implicit-check-not=mad. --implicit-check-not=mul.
// BYTES-DAG: dp4a.s32.s32
// BYTES-DAG: dp4a.u32.u32
// BYTES-DAG: dp4a.{{s32.u32|u32.s32}}
kernel void bytes(global int *P, uint X, uint Y, char4 U, uchar4 V) {
  P[0] += dot_4x8packed_ss_int(X, Y);
  for (int Bit = 0; Bit < 32; Bit += 8)
    P[1] += (X >> Bit & 255) * (Y >> Bit & 255);
  P[2] = U.x * V.x + U.y * V.y + U.z * V.z + U.w * V.w;
}

// Each load of a vector stays whole, and the assembler may unroll the loop further.
// RUN: %{ptx} rows | FileCheck %s --check-prefix=ROWS
// ROWS-NOT:     nounroll
// ROWS-COUNT-4: dp4a.s32.s32
kernel void rows(global int *Out, global const char4 *In, int N) {
  int Sum = 0;
  for (int I = 0; I < N; ++I) {
    char4 U = In[I], V = In[I * N];
    Sum += U.x * V.x + U.y * V.y + U.z * V.z + U.w * V.w;
  }
  *Out = Sum;
}

// Narrow products have 32 bits, and each takes its sum with it.
// RUN: %{ptx} narrow | FileCheck %s --check-prefix=NARROW --implicit-check-not=add.s --implicit-check-not=.lo.s16
// NARROW-COUNT-16: mad.lo.s32
kernel void narrow(global uchar4 *P) {
  uchar4 X = P[0], Y = P[1];
  X = Y * X + Y, Y = X * Y + X, X = Y * X + Y, P[2] = X * Y + X;
}

// RUN: %{ptx} roots | FileCheck %s --check-prefix=ROOTS
// ROOTS: rsqrt.approx.ftz.f32
// ROOTS: rsqrt.approx.f32
// ROOTS: rsqrt.approx.f32
kernel void roots(global float *F) {
  F[0] = rsqrt(F[0] * F[0] + F[1] * F[1] + 0.01f);
  F[2] = rsqrt(F[2] * F[3] + 0.01f);
  F[4] = rsqrt(F[4] * F[4] + F[5] * F[5]);
}

// RUN: %opencl_c -O2 %inputs/launches/private-arrays.cl -o - | llvm-spirv - -o - | spirv-to-ptx - -o %t.ptx
// RUN: not grep local %t.ptx
// RUN: %opencl_c -O0 %inputs/launches/private-arrays.cl -o - | llvm-spirv - -o - | spirv-to-ptx - -o %t.ptx
// RUN: not grep local %t.ptx

// RUN: %{ptx} single | FileCheck %s --check-prefix=SINGLE
// SINGLE-DAG: mul.hi.u64
// SINGLE-DAG: cvt.rni.u32.f32
// SINGLE-DAG: ex2.approx.ftz.f32
kernel void single(global ulong *L, global float *F) {
  L[0] = mul_hi(L[0], L[1]) + convert_uchar_sat_rte(F[0]);
  F[1] = native_exp(F[1]);
}

// OpenCL's error is used, unless an option forbids it. Double has none to use.
// RUN: %{ptx} divides | FileCheck %s --check-prefixes=LOOSE,DOUBLE
// RUN: %{ptx} divides --options=-cl-fp32-correctly-rounded-divide-sqrt | FileCheck %s --check-prefixes=EXACT,DOUBLE
// RUN: %{ptx} divides --options=-cl-denorms-are-zero | FileCheck %s --check-prefixes=FLUSHED,DOUBLE
// RUN: %{ptx} divides --options=-cl-fast-relaxed-math | FileCheck %s --check-prefixes=RELAXED,DOUBLE
// LOOSE:   sqrt.approx.f32
// LOOSE:   div.full.f32
// EXACT:   sqrt.rn.f32
// EXACT:   div.rn.f32
// FLUSHED: div.full.ftz.f32
// RELAXED: div.approx
// DOUBLE:  sqrt.rn.f64
// DOUBLE:  div.rn.f64
kernel void divides(global float *F, global double *D) {
  F[0] = sqrt(F[0]) / F[1];
  D[0] = sqrt(D[0]) / D[1];
}

// RUN: %{ptx} sine | not grep sin.approx
// RUN: %{ptx} sine | grep 'call.*large.*sinf'
// RUN: %{ptx} sine --options=-cl-fast-relaxed-math | grep sin.approx
// RUN: %opencl_c -cl-std=CL3.0 -O2 -cl-fast-relaxed-math %s -o - | llvm-spirv - -o - | \
// RUN:   spirv-to-ptx - --kernel sine -o - | grep sin.approx
kernel void sine(global float *F) { F[0] = sin(F[0]); }

// Of two functions that ask to stay calls, only the one whose copies would be large does.
// RUN: %{ptx} calls | FileCheck %s --check-prefix=CALLS --implicit-check-not=small
// CALLS-COUNT-64: call.uni
#define EIGHT(X) X X X X X X X X
static __attribute__((noinline)) uint small(uint X) { return X * X + 1; }
static __attribute__((noinline)) uint large(volatile global uint *P, uint X) {
  EIGHT(EIGHT(X = X * *P + 1;))
  return X;
}
kernel void calls(global uint *P, uint X) {
  EIGHT(EIGHT(X = large(P, small(X));))
  *P = X;
}
