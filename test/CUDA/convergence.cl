// What bringing lanes together costs. The kernels of Inputs/warps show on a GPU that they do come together.
// REQUIRES: ptx
// RUN: %opencl_c -O0 %s -o - | llvm-spirv - -o %t.O0.spv
// RUN: %opencl_c -O2 %s -o - | llvm-spirv - -o %t.O2.spv
// DEFINE: %{check} = FileCheck %s --implicit-check-not=activemask --implicit-check-not=.sync --check-prefix
// DEFINE: %{kernel} =
// DEFINE: %{both} = spirv-to-ptx %t.O0.spv --arch sm_90 -o - --kernel %{kernel} | %{check} %{kernel} && \
// DEFINE:           spirv-to-ptx %t.O2.spv --arch sm_90 -o - --kernel %{kernel} | %{check} %{kernel}

// Without a sub-group operation, nothing waits.
// REDEFINE: %{kernel} = NOTHING
// RUN: %{both}
// NOTHING: atom{{.*}}.cas
// NOTHING: fence
kernel void NOTHING(global int *P) {
  for (int Seen = 0; (Seen = atomic_cmpxchg(P, Seen, Seen + 1)) & 1;)
    if (get_global_id(0) == Seen)
      return;
  mem_fence(CLK_GLOBAL_MEM_FENCE);
}

// Uniform branches, branches that join again and a return from the kernel leave the mask constant.
// REDEFINE: %{kernel} = CONVERGED
// RUN: %{both}
// CONVERGED: shfl.sync.bfly.b32 {{.*}}, 31, -1;
kernel void CONVERGED(global int *P, int N) {
  if (get_global_id(0) >= N)
    return;
  int V = P[get_global_id(0)];
#pragma nounroll
  for (int Row = get_sub_group_id(); Row < N; Row += get_num_sub_groups()) {
    while (V & 1)
      V = atomic_add(P, V);
    if (Row % 3)
      V += sub_group_shuffle_xor(V, 1);
  }
  P[get_global_id(0)] = V;
}

// A divergent branch takes one vote, and the code after it none.
// REDEFINE: %{kernel} = DIVERGENT
// RUN: %{both}
// DIVERGENT: vote.sync.ballot.b32 [[LANES:%r[0-9]+]], %p{{[0-9]+}}, -1;
// DIVERGENT: shfl.sync.bfly.b32 {{.*}}, 31, [[LANES]];
// DIVERGENT: bar.warp.sync -1;
kernel void DIVERGENT(global int *P) {
  int V = P[get_global_id(0)];
  if (V)
    *P = sub_group_shuffle_xor(V, 2);
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
}

// Sub-groups of 16 keep in step, unless one may wait for the other.
// REDEFINE: %{kernel} = HALVES
// RUN: %{both}
// HALVES: shfl.sync.idx.b32 {{.*}}, 4127, -1;
__attribute__((intel_reqd_sub_group_size(16))) kernel void HALVES(global int *P) {
  P[get_global_id(0)] = sub_group_broadcast(P[get_global_id(0)], 3);
}

// REDEFINE: %{kernel} = WAITING
// RUN: %{both}
// WAITING: shl.b32 [[HALF:%r[0-9]+]],
// WAITING: shfl.sync.idx.b32 {{.*}}, 4127, [[HALF]];
__attribute__((intel_reqd_sub_group_size(16))) kernel void WAITING(volatile global int *P) {
  while (!P[get_sub_group_id()]) {
  }
  *P = sub_group_broadcast(P[get_global_id(0)], 3);
}

// Small integers go through redux.sync too.
// REDEFINE: %{kernel} = REDUX
// RUN: %{both}
// REDUX: redux.sync.min.s32
kernel void REDUX(global char *P) { *P = sub_group_reduce_min(P[get_global_id(0)]); }

// Lanes vote before some leave a loop, also if they make the same choice in each round.
// RUN: %opencl_c -O2 %inputs/launches/break-in-the-first-round.cl -o - | llvm-spirv - -o %t.spv
// RUN: spirv-to-ptx %t.spv --arch sm_90 -o - | FileCheck %s --check-prefix=LEAVING
// LEAVING-NOT:     @{{!?}}%p
// LEAVING-COUNT-3: vote.sync.ballot.b32
