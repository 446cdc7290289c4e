; The second assignment is lost.
; RUN: %assembler_confuses 'mov.b32 z, 0x3f800000; setp.ne.s32 c, x, 20; @c bra end; mov.b32 z, -1; end:' \
; RUN:                     'mov.b32 z, 0x3f800000;'
; RUN: not %assembler_confuses 'mov.b32 z, 0x3f800000;' \
; RUN:   'mov.b32 z, 0x3f800000; setp.ne.s32 c, x, 20; @c bra end; prmt.b32 z, 128, 0, 0x8888; end:'
; RUN: %ours
; CHECK: prmt.b32 {{.*}}, 128, 0, 0x8888;
target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) {
entry:
  %chosen = icmp eq i32 %x, 20
  br i1 %chosen, label %then, label %end
then:
  store volatile i32 %x, ptr addrspace(1) %out
  br label %end
end:
  %bits = phi i32 [ 1065353216, %entry ], [ -1, %then ]
  store volatile i32 %bits, ptr addrspace(1) %out
  ret void
}
