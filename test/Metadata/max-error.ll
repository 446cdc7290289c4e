; RUN: llvm-spirv %s --spirv-ext=+SPV_INTEL_fp_max_error -o %t.spv
; RUN: spirv-val %t.spv
; RUN: llvm-spirv -to-text %t.spv -o - | FileCheck %s
; RUN: llvm-spirv -r -S %t.spv -o %t.ll
; RUN: FileCheck %s --check-prefix=BACK < %t.ll
; RUN: llvm-spirv %t.ll --spirv-ext=+SPV_INTEL_fp_max_error -spirv-text -o - | FileCheck %s
; RUN: not llvm-spirv %s -o %t.spv 2>&1 | FileCheck %s --check-prefix=REFUSED
; REFUSED: SPV_INTEL_fp_max_error

target triple = "spir64"

; The bits of 2.5, 0.5 and 4.
; CHECK: Decorate [[#RATIO:]] FPMaxErrorDecorationINTEL 1075838976
; CHECK: Decorate [[#SUM:]] FPMaxErrorDecorationINTEL 1056964608
; CHECK: Decorate [[#POWER:]] FPMaxErrorDecorationINTEL 1082130432
; CHECK: FunctionParameter [[#]] [[#X:]]
; CHECK: FunctionParameter
; CHECK: FunctionParameter [[#]] [[#SINE_SLOT:]]
; CHECK: FunctionParameter [[#]] [[#COSINE_SLOT:]]
; CHECK: FAdd [[#]] [[#SUM]] [[#RATIO]] [[#X]]
; CHECK: ExtInst [[#]] [[#POWER]] [[#]] exp2 [[#SUM]]
; CHECK: ExtInst [[#]] [[#SINE:]] [[#]] sincos [[#POWER]] [[#COSINE_SLOT]]
; CHECK: Store [[#SINE_SLOT]] [[#SINE]]
; BACK: %ratio = fdiv float %x, %y, !fpbuiltin-max-error ![[#RATIO:]]
; BACK: %power = call spir_func float @_Z4exp2f(float %sum) #[[#POWER:]]
; BACK: #[[#POWER]] = { {{.*}}"fpbuiltin-max-error"="4.000000" }
; BACK: ![[#RATIO]] = !{!"2.500000"}
define spir_func void @f(float %x, float %y, ptr %sine, ptr %cosine) {
  %ratio = fdiv float %x, %y, !fpmath !{float 2.5}
  %sum = call float @llvm.fpbuiltin.fadd.f32(float %ratio, float %x) "fpbuiltin-max-error"="0.5"
  %power = call float @llvm.fpbuiltin.exp2.f32(float %sum) "fpbuiltin-max-error"="4"
  call void @llvm.fpbuiltin.sincos.f32(float %power, ptr %sine, ptr %cosine)
  ret void
}

declare float @llvm.fpbuiltin.fadd.f32(float, float)
declare float @llvm.fpbuiltin.exp2.f32(float)
declare void @llvm.fpbuiltin.sincos.f32(float, ptr, ptr)
