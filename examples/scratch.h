// The arguments of the example's kernels, as both host and device see them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_EXAMPLES_SCRATCH_H
#define SPIRV_BRIDGE_EXAMPLES_SCRATCH_H

/// Sums `Input` into `Scratch`, which has one slot per hardware thread.
struct Accumulate {
  const unsigned *Input;
  unsigned *Scratch;
  unsigned Slots;
};

/// Doubles each element in half precision, which not every device has.
struct DoubleInHalf {
  float *Data;
};

#endif
