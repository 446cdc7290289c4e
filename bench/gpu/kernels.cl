// The kernels that bench.cu launches.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

kernel void transcendental(global float *Out, global const float *In, int N) {
  size_t I = get_global_id(0);
  float X = In[I];
  for (int K = 0; K < N; ++K)
    X = sin(X) + exp(-X) * log(X + 2.0f);
  Out[I] = X;
}

kernel void nothing(global float *Out, global const float *In, int N) {}
