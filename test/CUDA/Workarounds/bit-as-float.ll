; The conversion is dropped. It takes a condition that all lanes share, and this loop.
; DEFINE: %{before} = ld.param.b16 g, [memory]; setp.gt.u16 c, g, 5; selp.b32 t, 1, 0, c;
; DEFINE: %{after} = st.global.b32 [p], z; .reg .b32 u; and.b32 y, y, 3; setp.eq.b32 c, x, 9; @c bra loop; \
; DEFINE:   setp.eq.b32 c, y, 0; @c bra end; loop: .pragma "nounroll"; prmt.b32 u, 514, x, 0x1510; \
; DEFINE:   add.s32 y, y, -1; setp.ne.b32 c, y, 0; @c bra loop; end: st.global.b32 [p + 4], u;
; RUN: %assembler_confuses '%{before} cvt.rzi.s32.f32 z, t; %{after}' '%{before} mov.b32 z, t; %{after}'
; RUN: not %assembler_confuses '%{before} prmt.b32 t, t, 0, 0x3210; cvt.rzi.s32.f32 z, t; %{after}' \
; RUN:                         '%{before} prmt.b32 z, t, 0, 0x3210; %{after}'
; RUN: %ours
; CHECK-COUNT-2: selp.b32 {{.*}}, 1, 0, {{.*}} prmt.b32
target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %out, i16 %x) {
  %holds = icmp ugt i16 %x, 5
  %word = zext i1 %holds to i32
  %denormal = bitcast i32 %word to float
  %whole = fptosi float %denormal to i32
  store i32 %whole, ptr addrspace(1) %out
  ret void
}
define spir_kernel void @saturating(ptr addrspace(1) %out, i16 %x) {
  %holds = icmp ugt i16 %x, 5
  %word = zext i1 %holds to i32
  %denormal = bitcast i32 %word to float
  %whole = call i32 @llvm.fptosi.sat.i32.f32(float %denormal)
  store i32 %whole, ptr addrspace(1) %out
  ret void
}
