; Extensions that add types.
; RUN: %{both-ways}

; WITHOUT-DAG: SPV_EXT_float8: refused
; WITHOUT-DAG: SPV_EXT_long_vector: done without
; WITHOUT-DAG: SPV_EXT_ocp_microscaling_types: refused
; WITHOUT-DAG: SPV_INTEL_arbitrary_precision_integers: done without
; WITHOUT-DAG: SPV_INTEL_bfloat16_arithmetic: done without
; WITHOUT-DAG: SPV_INTEL_float4: refused
; WITHOUT-DAG: SPV_INTEL_fp_conversions: refused
; WITHOUT-DAG: SPV_INTEL_int4: done without
; WITHOUT-DAG: SPV_KHR_bfloat16: done without

target triple = "spir64"

; SPIRV-DAG: Capability Int4TypeINTEL
; SPIRV-DAG: Capability BFloat16ArithmeticINTEL
; SPIRV-DAG: TypeInt [[#NIBBLE:]] 4 0
; SPIRV-DAG: TypeInt [[#WIDE:]] 100 0
; SPIRV-DAG: TypeVector [[#FIVE:]] [[#]] 5
; SPIRV-DAG: TypeFloat [[#BRAIN:]] 16 0
; SPIRV-DAG: TypeFloat [[#E4M3:]] 8 4214
; SPIRV-DAG: TypeFloat [[#E5M2:]] 8 4215
; SPIRV-DAG: TypeFloat [[#E2M1:]] 4 4225
; SPIRV-DAG: TypeFloat [[#OLD_E2M1:]] 4 6214
define spir_func void @compute(i4 %n, i100 %w, <5 x float> %v, bfloat %b, half %h) {
; SPIRV: IAdd [[#NIBBLE]]
; BACK: add i4 %n, -3
  %nibble = add i4 %n, -3
; SPIRV: IMul [[#WIDE]]
; BACK: mul i100 %w, 36893488147419103232
  %wide = mul i100 %w, 36893488147419103232
; SPIRV: FNegate [[#FIVE]]
; BACK: fneg <5 x float> %v
  %five = fneg <5 x float> %v
; SPIRV: FMul [[#BRAIN]]
; BACK: fmul bfloat %b, 0xR4000
  %brain = fmul bfloat %b, 2.0
; SPIRV: FConvert [[#E4M3]]
; BACK: i8 @_Z36__builtin_spirv_ConvertFP16ToE4M3EXTDh(half %h)
  %e4m3 = call spir_func i8 @_Z36__builtin_spirv_ConvertFP16ToE4M3EXTDh(half %h)
; SPIRV: StochasticRoundFToFINTEL [[#E5M2]]
; BACK: i8 @_Z46__builtin_spirv_StochasticRoundFP16ToE5M2INTELDhi(half %h, i32 9)
  %e5m2 = call spir_func i8 @_Z46__builtin_spirv_StochasticRoundFP16ToE5M2INTELDhi(half %h, i32 9)
; SPIRV: FConvert [[#E2M1]]
; BACK: i4 @_Z36__builtin_spirv_ConvertFP16ToE2M1EXTDh(half %h)
  %e2m1 = call spir_func i4 @_Z36__builtin_spirv_ConvertFP16ToE2M1EXTDh(half %h)
; SPIRV: FConvert [[#OLD_E2M1]]
; BACK: i4 @_Z38__builtin_spirv_ConvertFP16ToE2M1INTELDh(half %h)
  %old = call spir_func i4 @_Z38__builtin_spirv_ConvertFP16ToE2M1INTELDh(half %h)
  ret void
}

declare spir_func i8 @_Z36__builtin_spirv_ConvertFP16ToE4M3EXTDh(half)
declare spir_func i8 @_Z46__builtin_spirv_StochasticRoundFP16ToE5M2INTELDhi(half, i32)
declare spir_func i4 @_Z36__builtin_spirv_ConvertFP16ToE2M1EXTDh(half)
declare spir_func i4 @_Z38__builtin_spirv_ConvertFP16ToE2M1INTELDh(half)
