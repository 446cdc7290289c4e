// The host reaches variables that no kernel uses. One that points to a kernel's
// variable points to the very copy that the kernel has.

// REQUIRES: pocl
// RUN: %opencl_c -O2 %s -o - | llvm-spirv - -o %t.spv
// RUN: %on_pocl module-variables %t.spv | FileCheck %s
// RUN: %if intel-cpu %{ %on_intel module-variables %t.spv | FileCheck %s %}

// CHECK:      unused 9 2
// CHECK-NEXT: fixed 8
// CHECK-NEXT: variable 'fixed' is a constant
// CHECK-NEXT: distance 4

global int unused[2] = {1, 2};
constant int fixed[2] = {7, 8};
global int used[2];
global int *global pointer = &used[1];

kernel void locate(global ulong *out) { *out = (ulong)used; }
