; The comparison becomes a flag of the maximum, which tests both halves of the register. That instruction, a
; VIMNMX.S16x2 that writes P0 twice, is told by its encoding.
; RUN: %python %inputs/same_code.py 'max.s16 g, h, 7; setp.eq.s16 c, g, 7; selp.b32 z, 1, 2, c;' | \
; RUN:   grep '48780000 07000000 00038007'
; RUN: %ours --implicit-check-not=max.s16 --implicit-check-not=min.u16
; CHECK-DAG: max.s32 x, x, y;
; CHECK-DAG: min.u32 x, x, y;
target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %out, i16 %x) {
  %pair = load <2 x i16>, ptr addrspace(1) %out
  %raised = call i16 @llvm.smax.i16(i16 %x, i16 -7)
  %lowered = call <2 x i16> @llvm.umin.v2i16(<2 x i16> %pair, <2 x i16> <i16 3, i16 9>)
  store volatile i16 %raised, ptr addrspace(1) %out
  store volatile <2 x i16> %lowered, ptr addrspace(1) %out
  ret void
}
