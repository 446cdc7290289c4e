; The constant is taken for 0.
; RUN: %assembler_confuses 'mov.b32 t, 0x10004; add.s16x2 t, x, t; cvt.u16.u32 g, t; cvt.u32.u16 z, g;' \
; RUN:                     'mov.b32 t, 0x10009; add.s16x2 t, x, t; cvt.u16.u32 g, t; cvt.u32.u16 z, g;'
; RUN: %ours --implicit-check-not=add.s16x2
; CHECK: add.s16 half0, half0, half2; add.s16 half1, half1, half3;
target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %io) {
  %pair = load <2 x i8>, ptr addrspace(1) %io, align 1
  %sum = add <2 x i8> %pair, <i8 3, i8 1>
  store <2 x i8> %sum, ptr addrspace(1) %io, align 1
  ret void
}
