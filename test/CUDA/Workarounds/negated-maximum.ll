; The maximum of three operands has no room for the minus, and reads x, x and y. Its encoding tells.
; RUN: %python %inputs/same_code.py 'neg.s32 t, x; max.s32 t, x, t; max.s32 z, t, y;' > %t.negated
; RUN: grep '0f720500 00000000 05018007' %t.negated
; RUN: %ours
; CHECK: neg.s32 {{.*}} prmt.b32
target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %out, i32 %x, i32 %y) {
  %minus = sub i32 0, %x
  %either = call i32 @llvm.umax.i32(i32 %x, i32 %minus)
  %any = call i32 @llvm.umax.i32(i32 %either, i32 %y)
  store i32 %any, ptr addrspace(1) %out
  ret void
}
