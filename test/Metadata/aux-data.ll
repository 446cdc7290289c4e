; RUN: llvm-spirv %s --spirv-preserve-auxdata -o %t.spv
; RUN: spirv-val %t.spv
; RUN: llvm-spirv -r -S --spirv-preserve-auxdata %t.spv -o - | FileCheck %s --implicit-check-not=nested
; RUN: llvm-spirv %s --spirv-preserve-auxdata --spirv-max-version=1.0 -o %t.spv
; RUN: spirv-val %t.spv
; RUN: llvm-spirv -r -S --spirv-preserve-auxdata %t.spv -o - | FileCheck %s
; RUN: llvm-spirv -r -S %t.spv -o - | FileCheck %s --check-prefix=IGNORED --implicit-check-not=colour
; IGNORED: @k(

target triple = "spir64"

; CHECK: @g = addrspace(1) global i32 0, {{.*}}!shade ![[#SHADE:]] #[[#VARIABLE:]]
@g = addrspace(1) global i32 0, !shade !{i8 3} "colour"="red"

; CHECK: define available_externally {{.*}}@spare()
define available_externally spir_func void @spare() {
  ret void
}

; CHECK: @k() #[[#KERNEL:]]{{.*}} !mixed ![[#MIXED:]]
define spir_kernel void @k() convergent "colour"="blue" "bare" !mixed !{!"text", i64 5, ptr addrspace(1) @g} !nested !{!{i32 1}} {
  call spir_func void @spare()
  ret void
}

; CHECK-DAG: #[[#VARIABLE]] = { "colour"="red" }
; CHECK-DAG: #[[#KERNEL]] = { convergent {{.*}}"bare" "colour"="blue" }
; CHECK-DAG: ![[#SHADE]] = !{i8 3}
; CHECK-DAG: ![[#MIXED]] = !{!"text", i64 5, ptr addrspace(1) @g}
