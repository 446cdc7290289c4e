; lowerIntrinsic: one of each family.
; RUN: %{rewritten} | FileCheck %s
; RUN: %{valid} %s

target triple = "spir64"

; CHECK-LABEL: @float(
; CHECK-NEXT: call spir_func float @_Z17__spirv_ocl_floorf(float %x)
define spir_func float @float(float %x) {
  %r = call float @llvm.floor.f32(float %x)
  ret float %r
}

; CHECK-LABEL: @integer(
; CHECK-NEXT: [[LESS:%.*]] = icmp ult i32 %x, %y
; CHECK-NEXT: select i1 [[LESS]], i32 %x, i32 %y
define spir_func i32 @integer(i32 %x, i32 %y) {
  %r = call i32 @llvm.umin.i32(i32 %x, i32 %y)
  ret i32 %r
}

; Only the plain ones share a function.
; CHECK-LABEL: @fills(
; CHECK-NEXT: call spir_func void @spirv.llvm_memset_p0_i64(ptr %p, i8 1,
; CHECK: store volatile i8 2,
; CHECK: call spir_func void @spirv.llvm_memset_p0_i64(ptr %p, i8 3,
define spir_func void @fills(ptr %p, i64 %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 %n, i1 false)
  call void @llvm.memset.p0.i64(ptr %p, i8 2, i64 %n, i1 true)
  call void @llvm.memset.p0.i64(ptr %p, i8 3, i64 %n, i1 false)
  ret void
}

; CHECK-LABEL: @hint(
; CHECK-NEXT: ret i32 %x
define spir_func i32 @hint(i32 %x) {
  %r = call i32 @llvm.expect.i32(i32 %x, i32 1)
  ret i32 %r
}

; CHECK-LABEL: @vector(
; CHECK-NEXT: shufflevector <2 x i32> %x, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
define spir_func <2 x i32> @vector(<2 x i32> %x) {
  %r = call <2 x i32> @llvm.vector.reverse.v2i32(<2 x i32> %x)
  ret <2 x i32> %r
}

; CHECK-LABEL: @predicated(
; CHECK: %r = add <2 x i32> %x, %x
define spir_func <2 x i32> @predicated(<2 x i32> %x, <2 x i1> %mask, i32 %length) {
  %r = call <2 x i32> @llvm.vp.add.v2i32(<2 x i32> %x, <2 x i32> %x, <2 x i1> %mask, i32 %length)
  ret <2 x i32> %r
}

; CHECK-LABEL: @rounding(
; CHECK-NEXT: fptrunc double %x to float, !spirv.Decorations
define spir_func float @rounding(double %x) {
  %r = call float @llvm.fptrunc.round.f32.f64(double %x, metadata !"round.towardzero")
  ret float %r
}
