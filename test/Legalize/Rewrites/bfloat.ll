; lowerBFloat and splitBFloats: computed in float, and held in an i16.
; RUN: %{rewritten} | FileCheck %s
; RUN: %{valid} %s
; RUN: %{rewrite} %s --spirv-ext=+SPV_KHR_bfloat16 | llvm-dis | FileCheck %s --check-prefix=TYPE
; RUN: %{rewrite} %s --spirv-ext=+SPV_KHR_bfloat16,+SPV_INTEL_bfloat16_arithmetic | llvm-dis | FileCheck %s --check-prefix=NATIVE

target triple = "spir64"

; CHECK: @one = addrspace(1) global i16 16256
@one = addrspace(1) global bfloat 1.0

; CHECK-LABEL: i16 @sum(i16 %x)
; CHECK: shl i32 {{%.*}}, 16
; CHECK: fadd float {{%.*}}, 1.0
; CHECK: add i32 {{%.*}}, 32767
; TYPE-LABEL: bfloat @sum(bfloat %x)
; TYPE: fadd float
; NATIVE: fadd bfloat %x
define spir_func bfloat @sum(bfloat %x) {
  %r = fadd bfloat %x, 1.0
  ret bfloat %r
}

; CHECK-LABEL: @size(
; CHECK-NEXT: and i16 %x, 32767
define spir_func bfloat @size(bfloat %x) {
  %r = call bfloat @llvm.fabs.bf16(bfloat %x)
  ret bfloat %r
}
