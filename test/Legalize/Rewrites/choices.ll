; lowerSwitch on an unusual integer, and lowerSelect before SPIR-V 1.4.
; RUN: %{rewrite} %s --spirv-max-version=1.3 | llvm-dis | FileCheck %s
; RUN: %{valid} %s --spirv-max-version=1.3

target triple = "spir64"

; CHECK-LABEL: @narrow(
; CHECK: switch i32 {{%.*}}, label %other [
; CHECK-NEXT: i32 15, label %last
define spir_func i32 @narrow(i32 %x) {
  %low = trunc i32 %x to i4
  switch i4 %low, label %other [ i4 -1, label %last ]
last:
  ret i32 1
other:
  ret i32 0
}

; CHECK-LABEL: @members(
; CHECK: select i1 %c, i32 {{%.*}}, i32 0
; CHECK: select i1 %c, float {{%.*}}, float 0.0
define spir_func { i32, float } @members(i1 %c, { i32, float } %a) {
  %r = select i1 %c, { i32, float } %a, { i32, float } zeroinitializer
  ret { i32, float } %r
}
