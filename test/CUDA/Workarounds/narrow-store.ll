; The value of the float is stored instead of its low bits.
; RUN: %assembler_confuses 'add.f32 z, x, y; st.global.b16 [p], z;' \
; RUN:                     'add.f32 z, x, y; cvt.rzi.u16.f32 g, z; st.global.b16 [p], g;'
; RUN: %ours
; CHECK: add{{.*}}.f32 [[SUM:%r[0-9]+]],
; CHECK: cvt.u32.u8 [[LOW:%r[0-9]+]], [[SUM]];
; CHECK: st.global.b8 {{.*}}], [[LOW]];
target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %out, float %x) {
  %sum = fadd float %x, %x
  store float %sum, ptr addrspace(1) %out, align 1
  ret void
}
