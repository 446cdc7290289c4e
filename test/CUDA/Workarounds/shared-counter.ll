; The count is in a register that the warp shares: `UMOV UR4, 0x5` and `UIADD3 UR4, UR4, -0x1`, told by their encodings.
; RUN: %assembler_confuses 'mov.b32 t, %%tid.x; add.s32 x, x, t; mov.b32 z, 0; mov.b32 y, 5; \
; RUN:   round: and.b32 t, x, 4; setp.eq.s32 c, t, 0; @c bra next; add.s32 z, z, x; setp.eq.s32 c, y, 0; @c bra end; \
; RUN:   add.s32 y, y, -1; next: mad.lo.s32 x, x, 5, 3; bra round; end:' | FileCheck %s --check-prefix=FAULT
; FAULT: 82780400 05000000
; FAULT: 90780404 ffffffff

; Only the first loop has a round that passes no exit.
; RUN: %ours
; CHECK:     .entry k(
; CHECK:     mov.u32 [[NEVER:%r[0-9]+]], %nsmid;
; CHECK:     setp.{{eq|ne}}.b32 {{.*}}, [[NEVER]], 0;
; CHECK-NOT: %nsmid
target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %out) {
entry:
  br label %round
round:
  %left = phi i32 [5, %entry], [%still, %next]
  %x = load volatile i32, ptr addrspace(1) %out
  %misses = icmp eq i32 %x, 0
  br i1 %misses, label %next, label %hit
hit:
  store volatile i32 %left, ptr addrspace(1) %out
  %fewer = sub i32 %left, 1
  %ends = icmp eq i32 %fewer, 0
  br i1 %ends, label %plain, label %next
next:
  %still = phi i32 [%left, %round], [%fewer, %hit]
  store volatile i32 0, ptr addrspace(1) %out
  br label %round
plain:
  %y = load volatile i32, ptr addrspace(1) %out
  %waits = icmp eq i32 %y, 0
  br i1 %waits, label %plain, label %end
end:
  ret void
}
