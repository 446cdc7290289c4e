// The barriers, copies and atomics of OpenCL C 1.2.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "row.h"

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

kernel void groups(global Data *D) {
  START_ROW();
  local float4 Tile[16];
  local int Total;
  prefetch(D->Floats, 16);
  event_t Copy =
      async_work_group_strided_copy(Tile, (global float4 *)D->Floats, 16, 2, 0);
  wait_group_events(1, &Copy);
  if (get_local_id(0) == 0)
    Total = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&Total, I);
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  PUT(Tile[J % 16].y + Total), PUT(get_work_dim()), PUT(get_num_groups(0));
  PUT(get_global_size(I % 2)), PUT(get_global_offset(0) + get_group_id(0));

  global int *Ints = (global int *)D->Totals;
  atomic_inc(Ints), atomic_dec(Ints + 1), atomic_min(Ints + 2, -I);
  atomic_max((global uint *)Ints + 3, J), atom_add(D->Totals + 8, I);
  PUT(atomic_cmpxchg(D->Ints + 128 + Id, I, J));
  PUT(atomic_xchg(D->Floats + 128 + Id, X));
}
