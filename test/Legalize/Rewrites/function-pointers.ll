; lowerFunctionPointers: calls of one type share a dispatcher.
; RUN: %{rewritten} | FileCheck %s
; RUN: %{valid} %s

target triple = "spir64"

define internal spir_func i32 @one(i32 %x) {
  ret i32 1
}

define internal spir_func i32 @same(i32 %x) {
  ret i32 %x
}

; CHECK-LABEL: @k(
; CHECK: %a = call spir_func i32 @spirv_bridge.dispatch.{{[0-9A-F]+}}(i32 3,
; CHECK: %b = call spir_func i32 @spirv_bridge.dispatch.{{[0-9A-F]+}}(i32 %a,
define spir_kernel void @k(i32 %n) {
  %c = icmp eq i32 %n, 0
  %f = select i1 %c, ptr @one, ptr @same
  %a = call spir_func i32 %f(i32 3)
  %b = call spir_func i32 %f(i32 %a)
  ret void
}

; CHECK-LABEL: define internal spir_func i32 @spirv_bridge.dispatch.{{[0-9A-F]+}}(
; CHECK: call spir_func i32 @one(
; CHECK: call spir_func i32 @same(
