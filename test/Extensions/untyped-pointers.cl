// With untyped pointers, lifetimes, constant offsets, arrays of pointers and
// debug info are valid, and builtins read back as overloads that exist.
//
// DEFINE: %{compile} = clang -cl-std=CL2.0 --target=spir64 -c -emit-llvm %s -o -
// DEFINE: %{write} = llvm-spirv - --spirv-ext=+SPV_KHR_untyped_pointers --spirv-validate -o -
// RUN: %{compile} -O2 | %{write} | llvm-spirv -r -S --spirv-target-env=CL2.0 -o - | FileCheck %s
// RUN: %{compile} -O0 -g | %{write} | llvm-spirv -r -S --spirv-target-env=CL2.0 -o - | FileCheck %s

struct Pair {
  int First;
  float Second;
};
global int Table[8];
global int *global Middle = &Table[3];
global struct Pair Shared;
global float *global Member = &Shared.Second;

void use(int *Number, struct Pair *Both);

kernel void variables(global int *Out, global int *global *Rows) {
  int Index = Out[0];
  struct Pair Both = {1, 2};
  use(&Index, &Both);
  Out[1] = Table[2] + *Middle + *Rows[Index];
}

kernel void offsets(global float *F, global int *I) {
  // CHECK: call {{.*}}@_Z6vload4mPU3AS4Kf(
  float4 Four = vload4(0, F + 3);
  // CHECK: call {{.*}}@_Z7vstore4Dv4_fmPU3AS4f(
  vstore4(Four, 0, F + 9);
  // CHECK: call {{.*}}@_Z6sincosfPU3AS4f(
  F[0] = sincos(F[0], F + 20);
  // CHECK: call {{.*}}@_Z5frexpfPU3AS4i(
  F[1] = frexp(F[1], I + 2);
}
