; splitAggregates, splitVectors, splitIntegers and lowerWideDivision.
; RUN: %{rewritten} | FileCheck %s
; RUN: %{valid} %s

target triple = "spir64"

; CHECK-LABEL: @aggregate(
; CHECK-NEXT: ret i32 %x
define spir_func i32 @aggregate(i32 %x) {
  %whole = insertvalue { [0 x i8], i32 } poison, i32 %x, 1
  %r = extractvalue { [0 x i8], i32 } %whole, 1
  ret i32 %r
}

; CHECK-LABEL: @vector(
; CHECK-NEXT: %r = mul i32 %x, 5
; CHECK-NEXT: ret i32 %r
define spir_func i32 @vector(i32 %x) {
  %all = insertelement <5 x i32> zeroinitializer, i32 %x, i32 4
  %product = mul <5 x i32> %all, <i32 1, i32 2, i32 3, i32 4, i32 5>
  %r = extractelement <5 x i32> %product, i32 4
  ret i32 %r
}

; CHECK-LABEL: @integer(
; CHECK: [[HIGH:%.*]] = call spir_func i64 @{{.*}}u_mul_hi{{.*}}(i64 %x, i64 %x)
; CHECK-NEXT: ret i64 [[HIGH]]
define spir_func i64 @integer(i64 %x) {
  %wide = zext i64 %x to i128
  %square = mul i128 %wide, %wide
  %high = lshr i128 %square, 64
  %r = trunc i128 %high to i64
  ret i64 %r
}

; One instruction where both fit a word, and otherwise a loop over the bits.
; CHECK-LABEL: @division(
; CHECK: udiv i64 %x, 3
; CHECK: phi i32 [ 128,
define spir_func i64 @division(i64 %x) {
  %wide = sext i64 %x to i128
  %quotient = udiv i128 %wide, 3
  %r = trunc i128 %quotient to i64
  ret i64 %r
}
