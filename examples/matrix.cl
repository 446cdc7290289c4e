// Kernels for matrix.py. Each doubles a square matrix, an element a work-item.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Neighbouring work-items use addresses that are a whole row apart.
kernel void by_columns(global const float *in, global float *out, int size) {
  int row = get_global_id(0) % size, column = get_global_id(0) / size;
  out[row * size + column] = 2 * in[row * size + column];
}

// Neighbouring work-items use neighbouring addresses.
kernel void by_rows(global const float *in, global float *out, int size) {
  int row = get_global_id(0) / size, column = get_global_id(0) % size;
  out[row * size + column] = 2 * in[row * size + column];
}

// The last work-item writes past the end of `out`.
kernel void faulty(global const float *in, global float *out, int size) {
  int i = get_global_id(0);
  out[i + 1] = 2 * in[i];
}
