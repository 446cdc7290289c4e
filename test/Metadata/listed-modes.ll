; !spirv.ExecutionMode takes any mode of the grammar, and a round trip keeps it.
; DEFINE: %{ext} = --spirv-ext=+SPV_INTEL_float_controls2,+SPV_KHR_float_controls2
; RUN: llvm-spirv %s %{ext} -o %t.spv
; RUN: spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=ContractionOff
; RUN: llvm-spirv -r -S %t.spv -o %t.ll
; RUN: FileCheck %s --check-prefix=BACK < %t.ll
; RUN: llvm-spirv %t.ll %{ext} -o - | spirv-dis | FileCheck %s

target triple = "spir64"

; CHECK:      OpExecutionMode [[FIRST:%[a-z_0-9]+]] Initializer
; CHECK-NEXT: OpExecutionModeId [[FIRST]] SubgroupsPerWorkgroupId %uint_6
; CHECK-NEXT: OpExecutionMode [[FIRST]] DenormPreserve 16
; CHECK-NEXT: OpExecutionMode [[FIRST]] DenormPreserve 32
; CHECK-NEXT: OpExecutionMode [[FIRST]] RoundingModeRTPINTEL 32
; BACK: @llvm.global_ctors = {{.*}} ptr @first
; BACK-DAG: !{ptr @first, i32 37, i32 6}
; BACK-DAG: !{ptr @first, i32 5620, i32 32}
define spir_kernel void @first() {
  ret void
}

; The default loses AllowContract (65536) to the mode that it replaces.
; CHECK-NEXT: OpExecutionModeId %{{.*}} FPFastMathDefault %float %uint_3
; BACK-DAG: !{ptr @second, i32 6028, float poison, i32 3}
define spir_kernel void @second() {
  ret void
}

!spirv.ExecutionMode = !{!0, !1, !2, !2, !3, !4, !5, !6}
!0 = !{ptr @first, i32 33}
!1 = !{ptr @first, i32 37, i32 6}
!2 = !{ptr @first, i32 4459, i32 32}
!3 = !{ptr @first, i32 4459, i32 16}
!4 = !{ptr @first, i32 5620, i32 32}
!5 = !{ptr @second, i32 31}
!6 = !{ptr @second, i32 6028, float poison, i32 65539}
