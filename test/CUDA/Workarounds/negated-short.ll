; The magnitude of -32768 is widened as +32768, and so is its negation.
; RUN: %assembler_confuses 'abs.s16 g, h; cvt.s32.s16 z, g;' 'cvt.s32.s16 t, h; abs.s32 z, t;'
; RUN: %ours --implicit-check-not=neg.s16 --implicit-check-not=abs.s16
; CHECK-DAG: mul.lo.s16 {{.*}}, -1;
; CHECK-DAG: abs.s32
target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %out, i16 %x, i16 %y) {
  %negated = sub i16 0, %x
  %size = call i16 @llvm.abs.i16(i16 %y, i1 false)
  %less = icmp slt i16 %negated, %size
  %byte = zext i1 %less to i8
  store i8 %byte, ptr addrspace(1) %out
  ret void
}
