// What an OpenCL driver is told of kernels, parameters and variables.

// RUN: %opencl_c -O2 -fno-discard-value-names %s -o %t.bc
// RUN: llvm-spirv %t.bc -o %t.spv --preserve-ocl-kernel-arg-type-metadata-through-string
// RUN: module-test describe %t.spv | FileCheck %s --match-full-lines

// Without the strings, no type name is made up.
// RUN: llvm-spirv %t.bc -o %t.plain.spv
// RUN: module-test describe %t.plain.spv | FileCheck %s --match-full-lines --check-prefix=PLAIN
// PLAIN: pointer global restrict '' in

typedef struct {
  char Tag;
  long Count;
} Pair;

// CHECK:      kernel plain: reqd_work_group_size(8,2,1) work_group_size_hint(4,1,1) vec_type_hint(float4) intel_reqd_sub_group_size(16)
// CHECK-NEXT:   pointer global const restrict 'uint*' in
// CHECK-NEXT:   pointer global volatile 'Pair*' out
// CHECK-NEXT:   pointer constant const 'float*' table
// CHECK-NEXT:   local-memory local 'int*' scratch
// CHECK-NEXT:   value 16 private 'float3' vector
// CHECK-NEXT:   value 16 private 'Pair' pair
// CHECK-NEXT:   value 2 private 'ushort' small
__attribute__((reqd_work_group_size(8, 2, 1), work_group_size_hint(4, 1, 1),
               vec_type_hint(float4), intel_reqd_sub_group_size(16)))
kernel void plain(global const uint *restrict in, global volatile Pair *out,
                  constant float *table, local int *scratch, float3 vector,
                  Pair pair, ushort small) {}

// CHECK-NEXT: kernel opaque: needs image
// CHECK-NEXT:   image 2d global read 'image2d_t' flat
// CHECK-NEXT:   image 3d global write 'image3d_t' cube
// CHECK-NEXT:   image 1d array global read-write 'image1d_array_t' rows
// CHECK-NEXT:   image 1d buffer global read 'image1d_buffer_t' line
// CHECK-NEXT:   image 2d depth global read 'image2d_depth_t' depth
// CHECK-NEXT:   sampler private 'sampler_t' how
// CHECK-NEXT:   pipe global write 'int' queue
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
kernel void opaque(image2d_t flat, write_only image3d_t cube,
                   read_write image1d_array_t rows, image1d_buffer_t line,
                   image2d_depth_t depth, sampler_t how,
                   write_only pipe int queue) {}

// No kernel uses these.
// CHECK-NEXT: variable unused: 12 bytes
// CHECK-NEXT: variable fixed: 8 bytes constant
global int unused[3] = {1, 2, 3};
constant long fixed = 7;
