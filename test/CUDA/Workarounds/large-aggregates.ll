; RUN: not --crash %llvm_alone < %s
; RUN: %ours
; CHECK: st.global
target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %out) {
  store [66000 x i8] zeroinitializer, ptr addrspace(1) %out
  ret void
}
