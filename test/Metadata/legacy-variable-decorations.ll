; RUN: llvm-spirv %s --spirv-ext=+SPV_INTEL_global_variable_decorations,+SPV_INTEL_io_pipes -o %t.spv
; RUN: llvm-spirv -to-text %t.spv -o - | FileCheck %s
; RUN: llvm-spirv -r -S --spirv-target-env=SPV-IR %t.spv -o - | FileCheck %s --check-prefix=BACK

target triple = "spir64"

; CHECK: Decorate [[#FLAG:]] HostAccessINTEL 0 "f"
; CHECK: Decorate [[#FLAG]] ImplementInCSRINTEL 1
; CHECK: Decorate [[#]] IOPipeStorageINTEL 3
; BACK: @port = {{.*}} !io_pipe_id ![[#PIPE:]]
; BACK-DAG: !{i32 6147, i32 0, !"f"}
; BACK-DAG: ![[#PIPE]] = !{i32 3}
@flag = addrspace(1) global i8 0, !spirv.Decorations !{!{i32 6147, i32 0, !"f"}, !{i32 6149, i1 true}}
@port = addrspace(1) global { i32, i32, i32 } { i32 4, i32 4, i32 1 }, !io_pipe_id !{i32 3}
