; movePrivateVariables: pointers that mix with those to such a variable become generic.
; RUN: %{rewritten} | FileCheck %s
; RUN: %{valid} %s

target triple = "spir64"

; CHECK: @g = addrspace(1) global i32 5
@g = global i32 5

; CHECK-LABEL: define internal spir_func i32 @get.body.{{[0-9A-F]+}}(ptr addrspace(4) %p)
; CHECK-LABEL: define spir_func i32 @get(ptr %p)
define spir_func i32 @get(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @by_value(ptr byval(i32) align 4 %copy)
; CHECK: [[GENERIC:%.*]] = addrspacecast ptr %copy to ptr addrspace(4)
; CHECK: @get.body.{{[0-9A-F]+}}(ptr addrspace(4) [[GENERIC]])
; CHECK: addrspacecast ptr addrspace(1) @g to ptr addrspace(4)
define spir_func void @by_value(ptr byval(i32) %copy) {
  %a = call spir_func i32 @get(ptr %copy)
  %b = call spir_func i32 @get(ptr @g)
  ret void
}

; CHECK: declare spir_func void @import(ptr)
declare spir_func void @import(ptr)

; CHECK-LABEL: @pass_on(
; CHECK: [[PRIVATE:%.*]] = addrspacecast ptr addrspace(4) %{{.*}} to ptr
; CHECK-NEXT: @import(ptr [[PRIVATE]])
define spir_func void @pass_on() {
  %own = alloca i32
  call spir_func void @import(ptr %own)
  ret void
}
