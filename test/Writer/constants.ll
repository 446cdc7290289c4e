; RUN: llvm-spirv %s --spirv-ext=+SPV_KHR_linkonce_odr --spirv-validate --spirv-tools-dis -o - | FileCheck %s

target triple = "spir64"

; CHECK-DAG: OpDecorate %early LinkageAttributes "early" Export
; CHECK-DAG: OpDecorate %late LinkageAttributes "late" LinkOnceODR
; CHECK-DAG: OpDecorate %elsewhere LinkageAttributes "elsewhere" Import
; CHECK-DAG: OpDecorate %size SpecId 7

; CHECK: %size = OpSpecConstant %uint 64

; A variable follows the one that its initialiser names.
; CHECK: %late = OpVariable
; CHECK: %[[ELEMENT:[0-9]+]] = OpSpecConstantOp {{[^ ]+}} InBoundsPtrAccessChain %late %ulong_0 %ulong_1
; CHECK: %early = OpVariable {{[^ ]+}} CrossWorkgroup %[[ELEMENT]]
@early = addrspace(1) global ptr addrspace(1) getelementptr inbounds ([2 x i16], ptr addrspace(1) @late, i64 0, i64 1)
@late = linkonce_odr addrspace(1) global [2 x i16] [i16 -1, i16 2]
@elsewhere = external addrspace(1) global i32

; CHECK: %on = OpSpecConstantTrue %bool
; CHECK: %both = OpSpecConstantComposite %v2uint %size %uint_3
define spir_func <2 x i32> @settings() {
  %size = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 7, i32 64)
  %on = call spir_func i1 @_Z20__spirv_SpecConstantib(i32 8, i1 true)
  %both = call spir_func <2 x i32> @_Z29__spirv_SpecConstantCompositeii(i32 %size, i32 3)
  ret <2 x i32> %both
}

declare spir_func i32 @_Z20__spirv_SpecConstantii(i32, i32)
declare spir_func i1 @_Z20__spirv_SpecConstantib(i32, i1)
declare spir_func <2 x i32> @_Z29__spirv_SpecConstantCompositeii(i32, i32)
