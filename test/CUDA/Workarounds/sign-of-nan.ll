; Flipping the top bit of a word becomes a floating-point instruction, which replaces a NaN's other bits.
; RUN: %llvm_alone < %s | grep neg.f32
; RUN: %ours
; CHECK-LABEL: .entry flips
; CHECK:       xor.b32 {{.*}}, 0x80000000;
; CHECK-LABEL: .entry computes
; CHECK:       abs.f32
target triple = "spir64"
define spir_kernel void @flips(ptr addrspace(1) %out, float %x, i32 %n) {
  %pick = icmp eq i32 %n, 0
  %bits = bitcast float %x to i32
  %flipped = xor i32 %bits, -2147483648
  %back = bitcast i32 %flipped to float
  %chosen = select i1 %pick, float %back, float 2.0
  store float %chosen, ptr addrspace(1) %out
  ret void
}
define spir_kernel void @computes(ptr addrspace(1) %out, float %x) {
  %size = call float @llvm.fabs.f32(float %x)
  %sum = fadd float %size, %x
  store float %sum, ptr addrspace(1) %out
  ret void
}
