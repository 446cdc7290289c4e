; True, as a signed bit, is -1.
; RUN: %llvm_alone < %s | grep 'selp.b32.*, 1, 0,'
; RUN: %ours
; CHECK: selp.b16 {{.*}}, 0xBF80, 0x0000,
target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %out, i32 %x, float %y) {
  %first = icmp eq i32 %x, 3
  %second = fcmp oeq float %y, 2.0
  %holds = and i1 %first, %second
  %number = sitofp i1 %holds to bfloat
  store bfloat %number, ptr addrspace(1) %out
  ret void
}
