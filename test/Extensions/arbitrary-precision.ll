; These come back under the names that FPGA compilers know.
; RUN: llvm-spirv %s --spirv-ext=+SPV_INTEL_arbitrary_precision_fixed_point,+SPV_INTEL_arbitrary_precision_floating_point -o %t.spv
; RUN: llvm-spirv -to-text %t.spv -o - | FileCheck %s --check-prefix=SPIRV
; RUN: llvm-spirv -r -S %t.spv -o - | FileCheck %s --check-prefix=BACK
; RUN: not llvm-spirv %s -o %t.spv 2>&1 | grep SPV_INTEL_arbitrary_precision_fixed_point

target triple = "spir64"

define spir_func void @f(i32 %n) {
; SPIRV: FixedSqrtINTEL {{.*}} 1 8 4 0 0
; BACK: @intel_arbitrary_fixed_sqrt.i32.i32(i32 %n, i1 true, i32 8, i32 4, i32 0, i32 0)
  %fixed = call spir_func i32 @_Z22__spirv_FixedSqrtINTELibiiii(i32 %n, i1 true, i32 8, i32 4, i32 0, i32 0)
; SPIRV: ArbitraryFloatSinINTEL {{.*}} 20 21 0 2 1
; BACK: @intel_arbitrary_float_sin.i32.i32(i32 %n, i32 20, i32 21, i32 0, i32 2, i32 1)
  %sine = call spir_func i32 @_Z30__spirv_ArbitraryFloatSinINTELiiiiii(i32 %n, i32 20, i32 21, i32 0, i32 2, i32 1)
  ret void
}

declare spir_func i32 @_Z22__spirv_FixedSqrtINTELibiiii(i32, i1, i32, i32, i32, i32)
declare spir_func i32 @_Z30__spirv_ArbitraryFloatSinINTELiiiiii(i32, i32, i32, i32, i32, i32)
