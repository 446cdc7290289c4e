; A global's address as an integer of an odd width.
; RUN: llvm-spirv %s --spirv-validate -o %t.spv
; RUN: llvm-spirv --spirv-tools-dis %t.spv | FileCheck %s

; CHECK: OpConvertPtrToU %ulong %table
; CHECK: OpIMul

target triple = "spir64"

@table = addrspace(1) global [5 x i32] zeroinitializer

define spir_kernel void @k(ptr addrspace(1) %out, i32 %factor) {
  %narrow = trunc i32 %factor to i13
  %product = mul i13 %narrow, ptrtoint (ptr addrspace(1) @table to i13)
  store i13 %product, ptr addrspace(1) %out
  ret void
}
