; resolveAliases: an export is kept, or its loss is reported.
; RUN: %{rewritten} | FileCheck %s
; RUN: %{valid} %s
; RUN: %{valid} %s 2>&1 | FileCheck %s --check-prefix=WARNING
; RUN: sed s/spir_kernel/spir_func/ %s | not llvm-spirv -o %t.spv 2>&1 | FileCheck %s --check-prefix=LIBRARY

target triple = "spir64"

; CHECK: @public = dso_local addrspace(1) global i32 5
@hidden = internal addrspace(1) global i32 5
@step = internal alias i32, ptr addrspace(1) @hidden
@public = alias i32, ptr addrspace(1) @step

; WARNING: warning: {{.*}}'second': it is not exported
; LIBRARY: error: {{.*}}'second': it cannot be exported
@pair = addrspace(1) global [2 x i32] zeroinitializer
@second = alias i32, getelementptr (i32, ptr addrspace(1) @pair, i64 1)

@other_name = alias i32 (), ptr @read
; CHECK: define {{.*}} @read()
; CHECK-NEXT: load i32, ptr addrspace(1) @public
define spir_func i32 @read() {
  %v = load i32, ptr addrspace(1) @step
  ret i32 %v
}

define spir_kernel void @k() {
  ret void
}

; CHECK: define spir_func i32 @other_name()
; CHECK-NEXT: call spir_func i32 @read()
