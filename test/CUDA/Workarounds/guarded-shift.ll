; The guard is lost, and with it the high half of the count.
; RUN: %llvm_alone < %s | not grep setp
; RUN: %ours
; CHECK-COUNT-2: setp.{{..}}.u64
target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %out, i64 %x, i64 %count) {
  %fits = icmp ult i64 %count, 64
  %moved = lshr i64 %x, %count
  %result = select i1 %fits, i64 %moved, i64 0
  store i64 %result, ptr addrspace(1) %out
  ret void
}
define spir_kernel void @cut(ptr addrspace(1) %out, i32 %x, i64 %count) {
  %fits = icmp ult i64 %count, 32
  %low = trunc i64 %count to i32
  %moved = shl i32 %x, %low
  %result = select i1 %fits, i32 %moved, i32 0
  store i32 %result, ptr addrspace(1) %out
  ret void
}
