; Other tools take a module with the record, and the runtime enforces a declared
; aspect that the code does not show.
;
; REQUIRES: pocl, ocloc
; RUN: llvm-spirv %s -o %t.spv && grep -c spirv-bridge.requirements %t.spv
; RUN: %pocl spirv-device run %t.spv --arg 'i32[1]' | grep -x 'arg 0: 7'
; RUN: ocloc compile -q -spirv_input -file %t.spv -device pvc -out_dir %t.ocloc
; RUN: %if intel-cpu %{ %intel_cpu spirv-device run %t.spv --arg 'i32[1]' | grep -x 'arg 0: 7' %}
; RUN: %if dpcpp %{ %dpcpp/bin/compiler/llvm-spirv -r %t.spv -o %t.bc %}
;
; RUN: sed 's/!{i32 1}/!{i32 2}/' %s | llvm-spirv - -o %t.gpu.spv
; RUN: not %pocl spirv-device run %t.gpu.spv --arg 'i32[1]' 2>&1 | grep 'missing gpu'

target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out) !sycl_declared_aspects !{i32 1} {
  store i32 7, ptr addrspace(1) %out
  ret void
}
