; The assembler may inline a function that we leave a call, so a loop in one counts for its callers' barriers.
; RUN: %ours
; CHECK:     .entry k(
; CHECK-NOT: %lanemask_eq
; CHECK:     bar.sync 0;
; CHECK:     call
; CHECK:     %lanemask_eq
; CHECK:     bar.sync 0;
target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %sum, i8 %x) {
  call spir_func void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 272)
  call spir_func void @recursive(ptr addrspace(1) %sum, i8 %x)
  call spir_func void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 272)
  ret void
}
define internal spir_func void @recursive(ptr addrspace(1) %sum, i8 %x) noinline {
  %half = lshr i8 %x, 1
  %ends = icmp eq i8 %half, 0
  br i1 %ends, label %add, label %deeper
deeper:
  call spir_func void @recursive(ptr addrspace(1) %sum, i8 %half)
  br label %add
add:
  atomicrmw add ptr addrspace(1) %sum, i8 %x monotonic
  ret void
}
declare spir_func void @_Z22__spirv_ControlBarrieriii(i32, i32, i32) convergent
