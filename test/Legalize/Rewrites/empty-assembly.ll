; lowerEmptyAssembly: a result is its tied input, and a memory clobber is a fence.
; RUN: %{rewritten} | FileCheck %s
; RUN: %{valid} %s
; RUN: %{rewrite} %s --spirv-ext=+SPV_INTEL_inline_assembly | llvm-dis | FileCheck %s --check-prefix=NATIVE

target triple = "spir64"

; CHECK-LABEL: @barrier(
; CHECK-NEXT: fence syncscope("workgroup") acq_rel
; CHECK-NEXT: ret i32 %x
; NATIVE: call i32 asm
define spir_func i32 @barrier(i32 %x, i32 %unused) {
  %r = call i32 asm sideeffect " ", "=r,r,0,~{memory}"(i32 %unused, i32 %x)
  ret i32 %r
}

; CHECK-LABEL: @untied(
; CHECK-NEXT: ret i32 0
define spir_func i32 @untied(ptr %p) {
  %r = call i32 asm "", "=*m,=r"(ptr elementtype(i32) %p)
  ret i32 %r
}

; CHECK-LABEL: @alternatives(
; CHECK-NEXT: ret i32 %x
define spir_func i32 @alternatives(i32 %x) {
  %r = call i32 asm "", "=r|r,0|0"(i32 %x)
  ret i32 %r
}

; CHECK-LABEL: @in_memory(
; CHECK-NEXT: store i32 %x, ptr %p
define spir_func void @in_memory(ptr %p, i32 %x) {
  call void asm "", "=*rm,0"(ptr elementtype(i32) %p, i32 %x)
  ret void
}
