; Older IR holds images, samplers and events as pointers or integers.
;
; RUN: llvm-spirv %s --spirv-validate -o %t.spv
; RUN: llvm-spirv -r -S %t.spv -o - | FileCheck %s

target triple = "spir64"

; The access is in the metadata only, and reaches the helper through a variable.
; CHECK: define spir_kernel void @fill([[IMAGE:target\("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1\)]] %out)
; CHECK: alloca [[IMAGE]]
define spir_kernel void @fill(ptr addrspace(1) %out) !kernel_arg_base_type !0 !kernel_arg_access_qual !1 {
  %slot = alloca ptr addrspace(1)
  store ptr addrspace(1) %out, ptr %slot
  %image = load ptr addrspace(1), ptr %slot
  call spir_func void @helper(ptr addrspace(1) nonnull %image)
  ret void
}

; CHECK: define spir_func void @helper([[IMAGE]] %image)
; CHECK: @_Z12write_imagef14ocl_image2d_woDv2_iDv4_f([[IMAGE]] %image,
define spir_func void @helper(ptr addrspace(1) nonnull %image) {
  call spir_func void @_Z12write_imagef11ocl_image2dDv2_iDv4_f(ptr addrspace(1) %image, <2 x i32> zeroinitializer, <4 x float> zeroinitializer)
  ret void
}

; CHECK: define spir_func <4 x float> @literal(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0) %in)
; CHECK: @__translate_sampler_initializer(i32 18)
define spir_func <4 x float> @literal(ptr addrspace(1) %in) {
  %texel = call spir_func <4 x float> @_Z11read_imagef14ocl_image1d_ro11ocl_sampleri(ptr addrspace(1) %in, i32 18, i32 0)
  ret <4 x float> %texel
}

; CHECK: define spir_func target("spirv.Event") @copy(
; CHECK: target("spirv.Event") zeroinitializer)
define spir_func ptr @copy(ptr addrspace(3) %to, ptr addrspace(1) %from) {
  %event = call spir_func ptr @_Z21async_work_group_copyPU3AS3fPU3AS1Kfm9ocl_event(ptr addrspace(3) %to, ptr addrspace(1) %from, i64 4, ptr null)
  ret ptr %event
}

declare spir_func void @_Z12write_imagef11ocl_image2dDv2_iDv4_f(ptr addrspace(1), <2 x i32>, <4 x float>)
declare spir_func <4 x float> @_Z11read_imagef14ocl_image1d_ro11ocl_sampleri(ptr addrspace(1), i32, i32)
declare spir_func ptr @_Z21async_work_group_copyPU3AS3fPU3AS1Kfm9ocl_event(ptr addrspace(3), ptr addrspace(1), i64, ptr)

!0 = !{!"image2d_t"}
!1 = !{!"write_only"}
