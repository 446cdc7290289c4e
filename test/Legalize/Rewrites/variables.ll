; layOutVariables and breakInitializerCycles.
; RUN: %{rewritten} | FileCheck %s
; RUN: %{valid} %s

target triple = "spir64"

; CHECK: @odd = addrspace(1) global <{ i8, [3 x i8], [4 x i8] }> <{ i8 1, [3 x i8] zeroinitializer, [4 x i8] c"\FE\FF\FF\00" }>
@odd = addrspace(1) global { i1, i24 } { i1 true, i24 -2 }
; CHECK: @self = addrspace(1) global ptr addrspace(1) null
@self = addrspace(1) constant ptr addrspace(1) @self

; CHECK-LABEL: @user()
; CHECK-NEXT: call spir_func void @spirv_bridge.close_cycles.{{[0-9A-F]+}}()
define spir_func ptr addrspace(1) @user() {
  ret ptr addrspace(1) @self
}

; CHECK-LABEL: @spirv_bridge.close_cycles.{{[0-9A-F]+}}() {
; CHECK-NEXT: store ptr addrspace(1) @self, ptr addrspace(1) @self
