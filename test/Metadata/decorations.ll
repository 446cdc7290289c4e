; !spirv.Decorations is read by the grammar, and comes back in friendly IR only,
; apart from what the host relies on.
; DEFINE: %{ext} = --spirv-ext=+SPV_INTEL_global_variable_host_access,+SPV_INTEL_global_variable_fpga_decorations,+SPV_INTEL_cache_controls
; RUN: llvm-spirv %s %{ext} -o %t.spv
; RUN: llvm-spirv -to-text %t.spv -o - | FileCheck %s
; RUN: llvm-spirv -r -S --spirv-target-env=SPV-IR %t.spv -o %t.ll
; RUN: FileCheck %s --check-prefix=BACK < %t.ll
; RUN: llvm-spirv %t.ll %{ext} -o %t.again.spv
; RUN: llvm-spirv -to-text %t.again.spv -o - | FileCheck %s
; RUN: llvm-spirv -r -S %t.spv -o - | FileCheck %s --check-prefix=OPENCL --implicit-check-not=spirv.Decorations
; OPENCL: @counter = addrspace(1) externally_initialized global i32 0, !spirv.Decorations

; What the host relies on is no hint.
; RUN: not llvm-spirv %s -o %t.spv 2>&1 | FileCheck %s --check-prefix=REFUSED
; REFUSED: SPV_INTEL_global_variable_host_access

target triple = "spir64"

; CHECK-DAG: Decorate [[#COUNTER:]] HostAccessINTEL WriteINTEL "the counter"
; CHECK-DAG: Decorate [[#COUNTER]] InitModeINTEL InitOnDeviceResetINTEL
; CHECK-DAG: Decorate [[#COUNTER]] ImplementInRegisterMapINTEL 1
; BACK: @counter = {{.*}} !spirv.Decorations
@counter = addrspace(1) global i32 0, !spirv.Decorations !{!{i32 6188, i32 2, !"the counter"}, !{i32 6190, i32 1}, !{i32 6191, i1 true}}

; CHECK-DAG: Decorate [[#NEXT:]] CacheControlLoadINTEL 0 2
; CHECK-DAG: Decorate [[#NEXT]] CacheControlLoadINTEL 1 1
; BACK: %next = getelementptr {{.*}} !spirv.Decorations ![[#LIST:]]
; BACK-DAG: ![[#LIST]] = !{![[#FIRST:]], ![[#]]}
; BACK-DAG: ![[#FIRST]] = !{i32 6442, i32 0, i32 2}
; BACK-DAG: !{i32 6188, i32 2, !"the counter"}
define spir_func i32 @read(ptr addrspace(1) %p) {
  %next = getelementptr i32, ptr addrspace(1) %p, i64 1, !spirv.Decorations !{!{i32 6442, i32 0, i32 2}, !{i32 6442, i32 1, i32 1}}
  %value = load i32, ptr addrspace(1) %next
  ret i32 %value
}
