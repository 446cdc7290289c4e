// What the results on a GPU would not show: orders, scopes, and fusing.
// REQUIRES: ptx
// RUN: %opencl_c -O2 %s -o - | llvm-spirv - -o %t.spv
// DEFINE: %{ptx} = spirv-to-ptx %t.spv --arch sm_90 -o - --kernel

// RUN: %{ptx} relaxed | FileCheck %s --check-prefix=RELAXED --implicit-check-not=fence
// RELAXED: atom{{.*}}.global.add.u32
kernel void relaxed(global int *P) { atomic_add(P, 2); }

// RUN: %{ptx} ordered | FileCheck %s --check-prefix=ORDERED --implicit-check-not=fence
// ORDERED:      fence.acq_rel.gpu
// ORDERED:      st.{{relaxed.gpu|volatile}}.global
// ORDERED:      ld.{{relaxed.cta|volatile}}.global
// ORDERED:      fence.acq_rel.cta
// ORDERED:      fence.sc.sys
// ORDERED:      atom.relaxed.sys.global.max.s32
// ORDERED:      fence.acq_rel.sys
kernel void ordered(global atomic_int *P) {
  atomic_store_explicit(P, 1, memory_order_release, memory_scope_device);
  int Seen = atomic_load_explicit(P + 1, memory_order_acquire, memory_scope_work_group);
  atomic_fetch_max_explicit(P, Seen, memory_order_seq_cst, memory_scope_all_svm_devices);
}

// RUN: %{ptx} unfused | FileCheck %s --check-prefix=UNFUSED --implicit-check-not=fma
// UNFUSED: mul.rn.f32
// UNFUSED: add.rn.f32
kernel void unfused(global float *P) {
#pragma OPENCL FP_CONTRACT OFF
  *P = P[1] * P[2] + P[3];
}

// RUN: %{ptx} fused | grep fma.rn.f32
kernel void fused(global float *P) { *P = P[1] * P[2] + P[3]; }

// Another work-item may write between the two reads, `restrict` or not.
// RUN: %opencl_c -O0 %s -o - | llvm-spirv - -o - | spirv-to-ptx - --kernel reread | FileCheck %s --check-prefix=REREAD
// REREAD: ld.global
// REREAD: bar.sync
// REREAD: ld.global
kernel void reread(global int *restrict P) {
  int Before = *P;
  barrier(CLK_GLOBAL_MEM_FENCE);
  P[1] = *P - Before;
}

// Four loads are under way at once, and the tile can be read 16 bytes at a time.
// RUN: %{ptx} strided | FileCheck %s --check-prefix=STRIDED
// STRIDED:         .shared .align 16
// STRIDED-COUNT-5: ld.global
kernel void strided(global float *P, int N) {
  local float Tile[64];
  float Sum = 0;
  for (int I = get_global_id(0), Step = get_global_size(0); I < N; I += Step)
    Sum += P[I];
  Tile[get_local_id(0)] = Sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  *P = Tile[N];
}

// `restrict` lets a load go through the read-only cache, but not after an atomic.
// RUN: %{ptx} cached | grep ld.global.nc
// RUN: %{ptx} awaited | not grep ld.global.nc
kernel void cached(global int *restrict P, global const int *restrict Data) { *P = *Data; }
kernel void awaited(global atomic_int *restrict Flag, global int *restrict P, global const int *restrict Data) {
  if (atomic_load_explicit(Flag, memory_order_acquire))
    *P = *Data;
}
