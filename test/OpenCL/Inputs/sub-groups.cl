// For the case `subGroups`.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

kernel void compute(global int *Out) {
  Out[get_global_id(0)] = 1000 * get_max_sub_group_size() + get_num_sub_groups();
}
