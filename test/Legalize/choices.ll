; Lowerings whose choice does not show in a result.
; RUN: llvm-spirv %s --spirv-validate --spirv-tools-dis -o - | FileCheck %s

target triple = "spir64"

; CHECK: %length = OpSpecConstant %uchar 4
; CHECK: OpTypeArray %float %length

define spir_func void @approximate(float %x, double %y) {
; CHECK: OpExtInst %float %1 native_sin %x
; CHECK: OpExtInst %float %1 sin %x
; CHECK: OpExtInst %double %1 sin %y
  %fast = call afn float @llvm.sin(float %x)
  %exact = call float @llvm.sin(float %x)
  %wide = call afn double @llvm.sin(double %y)
  ret void
}

define spir_func i32 @variables() {
  %length = call spir_func i8 @_Z20__spirv_SpecConstantic(i32 1, i8 4)
  %array = alloca float, i8 %length
; CHECK: %misplaced = OpVariable %_ptr_Function_uint Function
  %misplaced = alloca i32, addrspace(1)
  store i32 1, ptr addrspace(1) %misplaced
  %one = load i32, ptr addrspace(1) %misplaced
  ret i32 %one
}

declare spir_func i8 @_Z20__spirv_SpecConstantic(i32, i8)
