// Counts the work-items of a launch, without atomics.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

uint __attribute__((overloadable)) __spirv_BuiltInGlobalHWThreadIDINTEL(void);

kernel void count(global uint *slots) {
  uint mine = __spirv_BuiltInGlobalHWThreadIDINTEL();
  if (get_sub_group_local_id() == 0)
    slots[mine] += get_sub_group_size(); // no running sub-group shares it
}
