// The two stages of pipeline.cpp.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

kernel void produce(global uint *chunk, uint first) {
  chunk[get_global_id(0)] = first + get_global_id(0);
}

kernel void square(global uint *chunk) {
  chunk[get_global_id(0)] *= chunk[get_global_id(0)];
}
