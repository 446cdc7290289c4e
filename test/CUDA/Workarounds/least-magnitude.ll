; The magnitude of the least integer is itself, and so negative.
; RUN: %assembler_confuses 'abs.s32 t, x; cvt.rn.f32.u32 z, t;' 'abs.s32 t, x; cvt.rn.f32.s32 z, t;'
; RUN: %ours
; CHECK-LABEL: .entry any
; CHECK:       abs.s32 {{.*}} prmt.b32
; CHECK-LABEL: .entry small
; CHECK-NOT:   prmt
target triple = "spir64"
define spir_kernel void @any(ptr addrspace(1) %out, i32 %x) {
  %size = call i32 @llvm.abs.i32(i32 %x, i1 false)
  %number = uitofp i32 %size to float
  store float %number, ptr addrspace(1) %out
  ret void
}
define spir_kernel void @small(ptr addrspace(1) %out, i32 %x) {
  %half = ashr i32 %x, 1
  %size = call i32 @llvm.abs.i32(i32 %half, i1 false)
  store i32 %size, ptr addrspace(1) %out
  ret void
}
