// The kernels of opencl-test's cases. The CUDA test driver imitates `add`.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

kernel void add(global int *Data, int Value) { *Data += Value; }

__attribute__((reqd_work_group_size(4, 1, 1))) kernel void
reverse(global int *Data, local int *Scratch) {
  Scratch[get_local_id(0)] = Data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  Data[get_global_id(0)] = Scratch[3 - get_local_id(0)];
}
