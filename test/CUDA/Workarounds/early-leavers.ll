; The loop reads UR4, and the instruction behind its BSYNC writes it. They are told by their encodings.
; RUN: ptxas -arch sm_90 %inputs/faults/early-leavers.ptx -o %t.fault
; RUN: llvm-readelf -x .text.k %t.fault | FileCheck %s --check-prefix=FAULT
; FAULT:      127c0501 04000000 04f88e0f
; FAULT:      41790000 00000000 00008003
; FAULT-NEXT: 92780404 ffff0000 3fc08e0f

; Only the barrier behind the loop, which a sum of bytes needs, gets a condition.
; RUN: %ours
; CHECK-NOT: %lanemask_eq
; CHECK:     bar.sync 0;
; CHECK:     atom.{{.*}}.cas.b32
; CHECK:     mov.u32 [[OWN:%r[0-9]+]], %lanemask_eq;
; CHECK:     setp.eq.b32 [[NEVER:%p[0-9]+]], [[OWN]], 0;
; CHECK:     @[[NEVER]] bra [[PAST:.*]];
; CHECK:     bar.sync 0;
; CHECK:     [[PAST]]:
target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %sum, i8 %x) {
  call spir_func void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 272)
  atomicrmw add ptr addrspace(1) %sum, i8 %x monotonic
  call spir_func void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 272)
  ret void
}
declare spir_func void @_Z22__spirv_ControlBarrieriii(i32, i32, i32) convergent
