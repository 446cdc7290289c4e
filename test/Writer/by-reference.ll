; The host passes the bytes of a kernel's byref argument.
; RUN: llvm-spirv %s --spirv-validate -o %t.spv
; RUN: llvm-spirv -r -S %t.spv -o - | FileCheck %s --check-prefix=BACK
; BACK: @k(ptr byval(%range) align 4 %in,
; DEFINE: %{run} = spirv-device run %t.spv --kernel k --arg i32:1,2,3,40 --arg 'i32[1]' --arg i32:2 | FileCheck %s
; RUN: %if pocl %{ %pocl %{run} %}
; RUN: %if intel-cpu %{ %intel_cpu LD_LIBRARY_PATH=%dpcpp/lib %{run} %}
; CHECK: arg 1: 41

target triple = "spir64"

%range = type { i32, [3 x i32] }

define spir_kernel void @k(ptr addrspace(2) byref(%range) align 4 %in, ptr addrspace(1) %out, i32 %index) {
  %first = load i32, ptr addrspace(2) %in
  %at = getelementptr %range, ptr addrspace(2) %in, i32 0, i32 1, i32 %index
  %chosen = load i32, ptr addrspace(2) %at
  %sum = add i32 %first, %chosen
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
