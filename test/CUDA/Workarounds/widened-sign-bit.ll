; For x = -1 the result is negative, and the product with a negative factor is not.
; RUN: %llvm_alone < %s | grep 'mul.wide.s32.*-2147483648'
; RUN: %ours --implicit-check-not=mul.wide
; CHECK: shl.b32 {{.*}}, 31;
target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  %top = shl nsw i32 %x, 31
  %wide = sext i32 %top to i64
  store i64 %wide, ptr addrspace(1) %out
  ret void
}
