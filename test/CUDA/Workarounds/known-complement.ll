; Where x is 20, ~x is taken for 20.
; RUN: %assembler_confuses 'mov.b32 z, 7; not.b32 t, x; setp.ne.s32 c, x, 20; @c bra end; and.b32 z, t, y; end:' \
; RUN:                     'mov.b32 z, 7; setp.ne.s32 c, x, 20; @c bra end; and.b32 z, x, y; end:'
; RUN: %ours --implicit-check-not=not.b32
; CHECK: sub.s32 {{.*}}, -1,
target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %out, i32 %x, i32 %y) {
  %flipped = xor i32 %x, -1
  store volatile i32 %flipped, ptr addrspace(1) %out
  %known = icmp eq i32 %x, 20
  br i1 %known, label %then, label %end
then:
  %masked = and i32 %flipped, %y
  store volatile i32 %masked, ptr addrspace(1) %out
  br label %end
end:
  ret void
}
