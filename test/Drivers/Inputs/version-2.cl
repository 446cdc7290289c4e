// The generic address space, atomics and group functions of OpenCL C 2.0.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "row.h"

global int Table[64] = {1, 2, 3};
global int *global Second = Table + 1;

__attribute__((noinline)) int whereIs(int *P) {
  return (to_global(P) != 0) + 2 * (to_local(P) != 0) + *P * 4;
}

kernel void version2(global Data *D) {
  START_ROW();
  local int Tile[32];
  Tile[get_local_linear_id()] = J;
  work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
  PUT(whereIs(D->Ints + Id)), PUT(whereIs(Tile + I % 32)), PUT(*Second);
  PUT(get_global_linear_id()), PUT(get_enqueued_local_size(0)), PUT(ctz(I));
  PUT(work_group_reduce_add(I)), PUT(work_group_scan_inclusive_max(X));
  PUT(work_group_broadcast(J, 5)), PUT(work_group_any(I > 95));
  PUT(sub_group_reduce_min((uint)I)), PUT(get_sub_group_local_id());

  global atomic_int *Own = (global atomic_int *)D->Ints + 128 + Id;
  atomic_init(Own, 1);
  atomic_store_explicit(Own, I, memory_order_release, memory_scope_device);
  PUT(atomic_compare_exchange_strong(Own, &J, 3)), PUT(J);
  PUT(atomic_fetch_and_explicit(Own, 6, memory_order_relaxed));
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel,
                         memory_scope_work_group);
  PUT(atomic_load(Own));
  atomic_flag_clear((global atomic_flag *)Own);
  PUT(atomic_flag_test_and_set((global atomic_flag *)Own));
}
