; The second lane is shifted by 64 bits, where it should be 0.
; RUN: opt -S -passes=instcombine %s | FileCheck %s --check-prefix=FAULT
; FAULT: lshr <2 x i64> %x, <i64 61, i64 64>
; RUN: %ours
; CHECK: st.global.v2.b64 [{{.*}}], {{[{].*}}, 0};
target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %out, <2 x i64> %x) {
  %shifted = call <2 x i64> @llvm.fshl.v2i64(<2 x i64> zeroinitializer, <2 x i64> %x, <2 x i64> <i64 3, i64 0>)
  store <2 x i64> %shifted, ptr addrspace(1) %out
  ret void
}
