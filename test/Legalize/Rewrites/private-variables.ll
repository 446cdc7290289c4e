; movePrivateVariables: pointers that mix with those to such a variable become generic.
; RUN: %{rewritten} | FileCheck %s
; RUN: %{valid} %s

target triple = "spir64"

; CHECK: @g = addrspace(1) global i32 5
@g = global i32 5

; CHECK-LABEL: @get(ptr addrspace(4) %p)
define spir_func i32 @get(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @by_value(ptr byval(i32) align 4 %copy)
; CHECK: [[GENERIC:%.*]] = addrspacecast ptr %copy to ptr addrspace(4)
; CHECK: @get(ptr addrspace(4) [[GENERIC]])
; CHECK: addrspacecast ptr addrspace(1) @g to ptr addrspace(4)
define spir_func void @by_value(ptr byval(i32) %copy) {
  %a = call spir_func i32 @get(ptr %copy)
  %b = call spir_func i32 @get(ptr @g)
  ret void
}

; RUN: %{valid} %s 2>&1 | FileCheck %s --check-prefix=WARNING
; WARNING: warning: {{.*}} in function 'get': its pointers into address space 0 now lead into space 4
; CHECK: declare spir_func void @import(ptr addrspace(4))
declare spir_func void @import(ptr)

define spir_func void @pass_on() {
  call spir_func void @import(ptr @g)
  ret void
}
