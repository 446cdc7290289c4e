; lowerConversion, lowerBitCast, lowerElementIndex and lowerBoolean.
; RUN: %{rewritten} | FileCheck %s
; RUN: %{valid} %s

target triple = "spir64"

; CHECK-LABEL: @conversion(
; CHECK: fptosi float %x to i64
define spir_func i40 @conversion(float %x) {
  %r = fptosi float %x to i40
  ret i40 %r
}

; CHECK-LABEL: @bits(
; CHECK: extractelement <8 x i1> %x, i32 7
; CHECK: shl i8 {{%.*}}, 7
define spir_func i8 @bits(<8 x i1> %x) {
  %r = bitcast <8 x i1> %x to i8
  ret i8 %r
}

; CHECK-LABEL: @index(
; CHECK-NEXT: extractelement <4 x i32> %x, i32 3
define spir_func i32 @index(<4 x i32> %x) {
  %r = extractelement <4 x i32> %x, i2 -1
  ret i32 %r
}

; CHECK-LABEL: @boolean(
; CHECK-NEXT: %sum = xor i1 %a, %b
; CHECK-NEXT: select i1 %sum, i32 -1, i32 0
define spir_func i32 @boolean(i1 %a, i1 %b) {
  %sum = add i1 %a, %b
  %r = sext i1 %sum to i32
  ret i32 %r
}
