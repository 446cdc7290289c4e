; Extensions that stand in for a later version or name, and the token type.
; RUN: llvm-spirv %s --spirv-max-version=1.0 -o %t.spv --spirv-allow-unknown-intrinsics=llvm.vendor \
; RUN:   --spirv-ext=+SPV_KHR_float_controls,+SPV_INTEL_optnone,+SPV_INTEL_token_type
; RUN: llvm-spirv -to-text %t.spv -o - | FileCheck %s --check-prefix=SPIRV
; RUN: llvm-spirv -r -S %t.spv -o - | FileCheck %s --check-prefix=BACK

; SPIRV-DAG: Extension "SPV_INTEL_optnone"
; SPIRV-DAG: Extension "SPV_INTEL_token_type"
; SPIRV-DAG: Extension "SPV_KHR_float_controls"
; SPIRV: ExecutionMode [[#]] 4460 32
; SPIRV: TypeTokenINTEL

; BACK-DAG: declare token @llvm.vendor.ticket()
; BACK-DAG: attributes {{.*}} optnone
; BACK-DAG: !{ptr @k, i32 4460, i32 32}

target triple = "spir64"

define spir_kernel void @k() noinline optnone {
  %ticket = call token @llvm.vendor.ticket()
  ret void
}

declare token @llvm.vendor.ticket()

!spirv.ExecutionMode = !{!0}
!0 = !{ptr @k, i32 4460, i32 32}
