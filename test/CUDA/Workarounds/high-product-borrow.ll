; The only carry is that of the product and the negated low half, an IMAD.HI that writes P0, which is told by its
; encoding. The carry of the negation is lost.
; RUN: %python %inputs/same_code.py \
; RUN:   '.reg .b64 a, b; cvt.u64.u32 b, y; mul.hi.u32 t, x, x; cvt.u64.u32 a, t; sub.s64 a, a, b; mov.b64 {t, z}, a;' | \
; RUN:   grep '2772ff07 07000000 04008007'
; RUN: %ours
; CHECK: mul.hi.u32 [[HIGH:%r[0-9]+]], {{.*}}; prmt.b32 [[HIGH]], [[HIGH]], 0, 0x3210;
target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %out, i32 %x, i64 %y) {
  %high = call spir_func i32 @_Z6mul_hijj(i32 %x, i32 %x)
  %wide = zext i32 %high to i64
  %difference = sub i64 %wide, %y
  store i64 %difference, ptr addrspace(1) %out
  ret void
}
declare spir_func i32 @_Z6mul_hijj(i32, i32)
