; An accuracy that OpenCL promises anyway needs no extension; a finer one does.
; RUN: llvm-spirv %s -o %t.spv
; RUN: spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=MaxError
; RUN: sed 's/"2.5"/"1.0"/' %s | not llvm-spirv - -o %t.spv 2>&1 | FileCheck %s --check-prefix=REFUSED
; RUN: sed 's/float/double/g; s/f32/f64/' %s | not llvm-spirv - -o %t.spv 2>&1 | FileCheck %s --check-prefix=REFUSED
; REFUSED: SPV_INTEL_fp_max_error

target triple = "spir64"

; CHECK: %ratio = OpFDiv %float %x %y
; CHECK: %root = OpExtInst %float %{{.*}} sqrt %ratio
define spir_func float @f(float %x, float %y) {
  %ratio = call float @llvm.fpbuiltin.fdiv.f32(float %x, float %y) "fpbuiltin-max-error"="2.5"
  %root = call float @llvm.fpbuiltin.sqrt.f32(float %ratio) "fpbuiltin-max-error"="3.0"
  ret float %root
}

declare float @llvm.fpbuiltin.fdiv.f32(float, float)
declare float @llvm.fpbuiltin.sqrt.f32(float)
