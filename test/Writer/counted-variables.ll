; Where the name has no types, a variable of one number gives the unit. An array
; could mean itself or its element.
; RUN: llvm-spirv %s --spirv-validate --spirv-tools-dis -o - | FileCheck %s
; RUN: sed 's/alloca i16/alloca [2 x i16]/' %s | not llvm-spirv - -o %t 2>&1 | FileCheck %s --check-prefix=ARRAY
; ARRAY: __spirv_CopyMemory counts in what its pointer points to

target triple = "spir64"

; CHECK: %[[TO:[0-9]+]] = OpBitcast %_ptr_Function_ushort %out
; CHECK: OpCopyMemory %[[TO]] %number
; CHECK: %[[END:[0-9]+]] = OpBitcast %_ptr_Function_ushort %out
; CHECK: %count = OpPtrDiff %ulong %[[END]] %number
define spir_func i64 @f(ptr %out) {
  %number = alloca i16
  store float 0.0, ptr %out
  call spir_func void @__spirv_CopyMemory(ptr %out, ptr %number)
  %count = call spir_func i64 @__spirv_PtrDiff(ptr %out, ptr %number)
  ret i64 %count
}

declare spir_func void @__spirv_CopyMemory(ptr, ptr)
declare spir_func i64 @__spirv_PtrDiff(ptr, ptr)
