// The kernels of opencl-test's case blockingFree. The CUDA test driver imitates the first two.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

kernel void add(global int *Data, int Value) { *Data += Value; }

kernel void spin(volatile global int *Flag) {
  for (int Round = 0; Round < 3000000 && !*Flag; ++Round)
    ;
}

kernel void follow(global ulong *Place) {
  if (Place)
    *(global int *)*Place = 1;
}
