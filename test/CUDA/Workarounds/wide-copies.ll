; Of two values of 128 bytes that change places, one is read only after it has been overwritten.
; RUN: %llvm_alone < %s | FileCheck %s --check-prefix=FAULT
; FAULT: st.global
; FAULT: ld.global
; RUN: %ours
; CHECK:     st.global
; CHECK-NOT: ld.global
target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %left, ptr addrspace(1) %right) {
  %a = load <16 x i64>, ptr addrspace(1) %left
  %b = load <16 x i64>, ptr addrspace(1) %right
  store <16 x i64> %b, ptr addrspace(1) %left
  store <16 x i64> %a, ptr addrspace(1) %right
  ret void
}
