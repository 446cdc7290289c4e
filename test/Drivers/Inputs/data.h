// The one buffer of a kernel that is run. launch.py fills in the numbers and
// starts 64 work-items in groups of 32; each has its own row of results.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

typedef struct {
  /// From 1 to 100.
  int Ints[256];
  /// Multiples of 1/8, from 1/8 to 8, whose sums are exact in any order.
  float Floats[256];
  /// Zero at first, for atomics.
  long Totals[64];
  long Results[64][128];
} Data;
