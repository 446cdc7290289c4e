// For the case `unevenGroups`.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

kernel void compute(global int *Out) { Out[get_global_id(0)] = get_local_size(0); }
