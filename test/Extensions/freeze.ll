; Once one kernel freezes, all of them must have the mode.
; RUN: llvm-spirv %s --spirv-ext=+SPV_KHR_poison_freeze --spirv-verify-regularize-passes --spirv-validate -o %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s
; RUN: llvm-spirv -r -S %t.spv -o %t.ll && grep -c '= freeze' %t.ll | grep -x 2
; RUN: llvm-spirv %t.ll --spirv-ext=+SPV_KHR_poison_freeze --spirv-validate --spirv-tools-dis | FileCheck %s
; RUN: llvm-spirv %t.ll --spirv-validate --spirv-tools-dis | not grep -E 'Poison|Freeze'

target triple = "spir64"

; CHECK: OpExecutionMode %first ArithmeticPoisonKHR
; CHECK-NEXT: OpExecutionMode %second ArithmeticPoisonKHR
; CHECK-NOT: ArithmeticPoisonKHR
define spir_kernel void @first() {
  ret void
}

; CHECK: %number = OpFreezeKHR %uint %sum
; CHECK: %address = OpFreezeKHR
define spir_kernel void @second(ptr addrspace(1) %out, i32 %x) {
  %sum = add nsw i32 %x, 1
  %number = freeze i32 %sum
  %address = freeze ptr addrspace(1) %out
  store i32 %number, ptr addrspace(1) %address
  ret void
}
