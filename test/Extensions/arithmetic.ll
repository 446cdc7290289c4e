; Extensions that add operations on numbers.
; RUN: %{both-ways}

; WITHOUT-DAG: SPV_EXT_arithmetic_fence: done without
; WITHOUT-DAG: SPV_INTEL_bfloat16_conversion: refused
; WITHOUT-DAG: SPV_INTEL_complex_float_mul_div: refused
; WITHOUT-DAG: SPV_INTEL_fp_fast_math_mode: done without
; WITHOUT-DAG: SPV_INTEL_rounded_divide_sqrt: done without
; WITHOUT-DAG: SPV_INTEL_shader_integer_functions2: refused
; WITHOUT-DAG: SPV_INTEL_sigmoid: refused
; WITHOUT-DAG: SPV_INTEL_tensor_float32_conversion: refused
; WITHOUT-DAG: SPV_INTEL_ternary_bitwise_function: refused
; WITHOUT-DAG: SPV_KHR_bit_instructions: done without
; WITHOUT-DAG: SPV_KHR_fma: done without
; WITHOUT-DAG: SPV_KHR_integer_dot_product: done without

; RUN: llvm-spirv %s --spirv-ext=+all,-SPV_EXT_arithmetic_fence -spirv-text -o - | grep SPV_INTEL_arithmetic_fence

target triple = "spir64"

; SPIRV-DAG: Capability FPFastMathModeINTEL
; SPIRV-DAG: Capability RoundedDivideSqrtINTEL
; SPIRV-DAG: Capability DotProductInput4x8BitKHR
; SPIRV: FPRoundingMode 1
define spir_func void @floats(float %x, <2 x float> %z) {
; SPIRV: ArithmeticFence
; BACK: call float @llvm.arithmetic.fence.f32(float %x)
  %fenced = call float @llvm.arithmetic.fence.f32(float %x)
; SPIRV: FmaKHR
; BACK: call float @llvm.fma.f32(float %x, float %x, float %x)
  %fused = call float @llvm.fma.f32(float %x, float %x, float %x)
; SPIRV: FAdd
; BACK: fadd reassoc contract float
  %loose = fadd reassoc contract float %x, %x
; SPIRV: FDiv
; BACK: fdiv float %x, %x
  %down = call float @llvm.experimental.constrained.fdiv.f32(float %x, float %x, metadata !"round.towardzero", metadata !"fpexcept.ignore")
; SPIRV: ConvertFToBF16INTEL
; BACK: i16 @{{.*}}ConvertFToBF16INTEL{{.*}}(float %x)
  %bits = call spir_func i16 @_Z27__spirv_ConvertFToBF16INTELf(float %x)
; SPIRV: ConvertBF16ToFINTEL
; BACK: float @{{.*}}ConvertBF16ToFINTEL{{.*}}(i16 %bits)
  %back = call spir_func float @_Z27__spirv_ConvertBF16ToFINTELs(i16 %bits)
; SPIRV: RoundFToTF32INTEL
; BACK: @_Z25__spirv_RoundFToTF32INTELf(float %x)
  %tensor = call spir_func float @_Z25__spirv_RoundFToTF32INTELf(float %x)
; SPIRV: FSigmoidINTEL
; BACK: @_Z21__spirv_FSigmoidINTELf(float %x)
  %curve = call spir_func float @_Z21__spirv_FSigmoidINTELf(float %x)
; SPIRV: ComplexFMulINTEL
; BACK: @_Z24__spirv_ComplexFMulINTELDv2_fS_(<2 x float> %z, <2 x float> %z)
  %square = call spir_func <2 x float> @_Z24__spirv_ComplexFMulINTELDv2_fS_(<2 x float> %z, <2 x float> %z)
; SPIRV: ComplexFDivINTEL
; BACK: @_Z24__spirv_ComplexFDivINTELDv2_fS_(<2 x float> %square, <2 x float> %z)
  %root = call spir_func <2 x float> @_Z24__spirv_ComplexFDivINTELDv2_fS_(<2 x float> %square, <2 x float> %z)
  ret void
}

define spir_func void @integers(i32 %n, <4 x i8> %bytes) {
; SPIRV: BitReverse
; BACK: @llvm.bitreverse.i32(i32 %n)
  %mirror = call i32 @llvm.bitreverse.i32(i32 %n)
; SPIRV: BitwiseFunctionINTEL
; BACK: @_Z28__spirv_BitwiseFunctionINTELiiii(i32 %n, i32 %mirror, i32 %n, i32 232)
  %majority = call spir_func i32 @_Z28__spirv_BitwiseFunctionINTELiiij(i32 %n, i32 %mirror, i32 %n, i32 232)
; SPIRV: SDotKHR
; BACK: @{{.*}}__spirv_SDot{{.*}}(<4 x i8> %bytes, <4 x i8> %bytes)
  %dot = call spir_func i32 @_Z15__spirv_SDotKHRDv4_cS_(<4 x i8> %bytes, <4 x i8> %bytes)
; SPIRV: IAverageINTEL
; BACK: @_Z21__spirv_IAverageINTELii(i32 %n, i32 %dot)
  %mean = call spir_func i32 @_Z21__spirv_IAverageINTELii(i32 %n, i32 %dot)
  ret void
}

declare spir_func i16 @_Z27__spirv_ConvertFToBF16INTELf(float)
declare spir_func float @_Z27__spirv_ConvertBF16ToFINTELs(i16)
declare spir_func float @_Z25__spirv_RoundFToTF32INTELf(float)
declare spir_func float @_Z21__spirv_FSigmoidINTELf(float)
declare spir_func <2 x float> @_Z24__spirv_ComplexFMulINTELDv2_fS_(<2 x float>, <2 x float>)
declare spir_func <2 x float> @_Z24__spirv_ComplexFDivINTELDv2_fS_(<2 x float>, <2 x float>)
declare spir_func i32 @_Z28__spirv_BitwiseFunctionINTELiiij(i32, i32, i32, i32)
declare spir_func i32 @_Z15__spirv_SDotKHRDv4_cS_(<4 x i8>, <4 x i8>)
declare spir_func i32 @_Z21__spirv_IAverageINTELii(i32, i32)
