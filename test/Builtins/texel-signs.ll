; The sign of integer texels is written where a name gives it, and only there.
; RUN: llvm-spirv %s --spirv-validate --spirv-tools-dis -o - | FileCheck %s

target triple = "spir64"
%Image = type target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 2)

define spir_kernel void @k(%Image %image, <2 x i32> %at) {
; CHECK: %unsigned = OpImageRead {{.*}} ZeroExtend
  %unsigned = call spir_func <4 x i32> @_Z17__spirv_ImageReadIDv4_j14ocl_image2d_rwDv2_iET_T0_T1_(%Image %image, <2 x i32> %at)
; CHECK: %signed = OpImageRead {{.*}} SignExtend
  %signed = call spir_func <4 x i32> @_Z17__spirv_ImageReadIDv4_i14ocl_image2d_rwDv2_iET_T0_T1_(%Image %image, <2 x i32> %at)
; CHECK: %unstated = OpImageRead %v4uint %image %at{{$}}
  %unstated = call spir_func <4 x i32> @_Z17__spirv_ImageRead14ocl_image2d_rwDv2_i(%Image %image, <2 x i32> %at)
; CHECK: OpImageWrite %image %at %unsigned ZeroExtend
  call spir_func void @_Z18__spirv_ImageWriteI14ocl_image2d_rwDv2_iDv4_jEvT_T0_T1_(%Image %image, <2 x i32> %at, <4 x i32> %unsigned)
; CHECK: OpImageWrite %image %at %unstated{{$}}
  call spir_func void @__spirv_ImageWrite(%Image %image, <2 x i32> %at, <4 x i32> %unstated)
  ret void
}
declare spir_func <4 x i32> @_Z17__spirv_ImageReadIDv4_j14ocl_image2d_rwDv2_iET_T0_T1_(%Image, <2 x i32>)
declare spir_func <4 x i32> @_Z17__spirv_ImageReadIDv4_i14ocl_image2d_rwDv2_iET_T0_T1_(%Image, <2 x i32>)
declare spir_func <4 x i32> @_Z17__spirv_ImageRead14ocl_image2d_rwDv2_i(%Image, <2 x i32>)
declare spir_func void @_Z18__spirv_ImageWriteI14ocl_image2d_rwDv2_iDv4_jEvT_T0_T1_(%Image, <2 x i32>, <4 x i32>)
declare spir_func void @__spirv_ImageWrite(%Image, <2 x i32>, <4 x i32>)
