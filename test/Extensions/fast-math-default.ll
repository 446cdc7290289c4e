; Beside FPFastMathDefault, Fast may not be written, and each flag has a bit.
; RUN: llvm-spirv %s --spirv-ext=+SPV_KHR_float_controls2 --spirv-validate --spirv-tools-dis -o - | FileCheck %s
; RUN: llvm-spirv %s --spirv-validate --spirv-tools-dis -o - | FileCheck %s --check-prefix=WITHOUT

target triple = "spir64"

; CHECK: OpDecorate %x FPFastMathMode NotNaN|NotInf|NSZ|AllowRecip|AllowContract|AllowReassoc|AllowTransform
; CHECK: OpDecorate %y FPFastMathMode NSZ|AllowContract{{$}}
; WITHOUT: OpDecorate %x FPFastMathMode Fast
; WITHOUT: OpDecorate %y FPFastMathMode NSZ{{$}}
define spir_kernel void @k(ptr addrspace(1) %out, float %a, float %b) {
  %x = fmul fast float %a, %b
  %y = fadd nsz contract float %x, %b
  store float %y, ptr addrspace(1) %out
  ret void
}

!spirv.ExecutionMode = !{!0}
!0 = !{ptr @k, i32 6028, float poison, i32 458767}
