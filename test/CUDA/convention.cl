// The calling convention of docs/spirv-to-ptx.md, and what the tool refuses.
// REQUIRES: ptx
// RUN: %opencl_c -O2 %s -o - | llvm-spirv - -o %t.spv
// RUN: spirv-to-ptx %t.spv --arch sm_90 --kernel passing -o - | FileCheck %s --implicit-check-not=.entry
// RUN: spirv-to-ptx %t.spv --kernel passing --nd-range -o - | FileCheck %s --check-prefix=RANGE

typedef struct {
  char Small;
  double Wide;
} Pair;

// CHECK:      .target sm_90
// CHECK:      .extern .shared .align 128 .b8 spirv_local_arguments[];
// CHECK:      .visible .entry passing(
// CHECK-NEXT:   .param .u64
// CHECK-NEXT:   .param .u64
// CHECK-NEXT:   .param .u32 passing_param_2,
// CHECK-NEXT:   .param .align 8 .b8 passing_param_3[16],
// CHECK-NEXT:   .param .align 16 .b8 passing_param_4[16]{{$}}
// CHECK:      ld.global.nc
// CHECK:      st.shared
// CHECK:      bar.sync 0
// CHECK:      ld.shared
// RANGE:      .param .align 8 .b8 passing_param_5[112]
kernel void passing(global float *Out, constant float *In, local float *Tile,
                    Pair Both, float3 Three) {
  Tile[get_local_id(0)] = In[get_global_id(0)] + Both.Wide + Three.z;
  barrier(CLK_LOCAL_MEM_FENCE);
  Out[get_global_id(0)] = *Tile;
}

// RUN: spirv-to-ptx %t.spv --kernel dimensions -o - 2>&1 | FileCheck %s --check-prefix=DIMENSIONS
// DIMENSIONS: warning: the code asks for the number of dimensions
// DIMENSIONS: dimensions_param_1[112]
kernel void dimensions(global uint *Out) { *Out = get_work_dim(); }

// RUN: spirv-to-ptx %t.spv --kernel 'größe' -o - | FileCheck %s --check-prefix=NAME
// NAME: .entry gr$C3$B6$C3$9Fe(
kernel void größe(void) {}

// RUN: spirv-to-ptx %t.spv --kernel picture -o - | FileCheck %s --check-prefix=IMAGE
// IMAGE:      .entry picture(
// IMAGE-NEXT: .param .u64
kernel void picture(write_only image2d_t Image) { write_imagef(Image, 0, 1); }

// RUN: not spirv-to-ptx %t.spv --kernel linked -o - 2>&1 | FileCheck %s --check-prefix=IMPORT
// IMPORT: the module imports 'elsewhere'
void elsewhere(void);
kernel void linked(void) { elsewhere(); }

// RUN: not spirv-to-ptx %t.spv --kernel narrow -o - 2>&1 | FileCheck %s --check-prefix=NARROW
// NARROW: requires sub-group size 4, but NVIDIA GPUs have 8, 16 and 32
__attribute__((intel_reqd_sub_group_size(4))) kernel void narrow(void) {}

// RUN: not spirv-to-ptx %t.spv --kernel pasing -o - 2>&1 | grep passing
// RUN: not spirv-to-ptx %t.spv --arch sm_60 -o - 2>&1 | grep 'expected sm_70 or a later'
// RUN: not spirv-to-ptx %t.spv --arch sm_71 -o - 2>&1 | grep 'unknown architecture'
// RUN: not spirv-to-ptx %s -o - 2>&1 | grep error:
// RUN: echo 'kernel void k() {}' | clang -x cl --target=spir -c -emit-llvm - -o - \
// RUN:   | llvm-spirv - -o - | not spirv-to-ptx - 2>&1 | grep '32-bit pointers'
