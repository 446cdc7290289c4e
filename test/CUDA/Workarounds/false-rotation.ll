; A signed shift gives the code of an unsigned one.
; RUN: %assembler_confuses \
; RUN:   '.reg .b64 a, b; mov.b64 a, {x, y}; shl.b64 b, a, 1; shr.s64 a, a, 63; add.s64 a, b, a; cvt.u32.u64 z, a;' \
; RUN:   '.reg .b64 a, b; mov.b64 a, {x, y}; shl.b64 b, a, 1; shr.u64 a, a, 63; add.s64 a, b, a; cvt.u32.u64 z, a;'
; So does a difference that of a sum.
; RUN: %assembler_confuses \
; RUN:   '.reg .b64 a, b; mov.b64 a, {x, y}; shl.b64 b, a, 1; shr.u64 a, a, 63; sub.s64 a, b, a; cvt.u32.u64 z, a;' \
; RUN:   '.reg .b64 a, b; mov.b64 a, {x, y}; shl.b64 b, a, 1; shr.u64 a, a, 63; add.s64 a, b, a; cvt.u32.u64 z, a;'
; RUN: %ours
; CHECK-DAG: shr.s64 {{.*}} prmt.b32
; CHECK-DAG: shr.u64 {{.*}} prmt.b32
target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %out, i64 %x) {
  %doubled = shl i64 %x, 1
  %sign = ashr i64 %x, 63
  %sum = add i64 %doubled, %sign
  %up = shl i64 %sum, 9
  %down = lshr i64 %sum, 55
  %difference = sub i64 %up, %down
  store i64 %difference, ptr addrspace(1) %out
  ret void
}
