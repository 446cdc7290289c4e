; What DPC++ leaves to a driver, and bfloat16. 1 + 3 * 2^-8 lies between two bfloat16 values, and goes to the even one.
; FLAGS: --spirv-ext=+SPV_KHR_bfloat16,+SPV_INTEL_bfloat16_arithmetic
; LAUNCH: --kernel converts --arg 'f32[]:1.01171875,-2,0,0' --arg 'u16[5]'
; PRINTS: arg 0: .* -2 1\.015625 -2
; PRINTS: arg 1: 16258 16258 49152 49154 16257
; LAUNCH: --kernel computes --arg 'f64[]:8,0' --arg 'f32[]:3,0' --arg 'i8[]:1,2,3,4,0,0'
; PRINTS: arg 0: 2 0
; PRINTS: arg 1: 48 -3
; PRINTS: arg 2: 7 7 3 4 1 2
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"
declare spir_func zeroext i16 @__devicelib_ConvertFToBF16INTEL(ptr addrspace(4))
declare spir_func void @__devicelib_ConvertFToBF16INTELVec2(ptr addrspace(4), ptr addrspace(4))
declare spir_func void @__devicelib_ConvertBF16ToFINTELVec2(ptr addrspace(4), ptr addrspace(4))
declare spir_func bfloat @_Z28__spirv_FConvert_Rbfloat_rtzf(float)
define spir_kernel void @converts(ptr addrspace(1) %floats, ptr addrspace(1) %shorts) {
  %f0 = addrspacecast ptr addrspace(1) %floats to ptr addrspace(4)
  %f2 = getelementptr float, ptr addrspace(4) %f0, i64 2
  %s0 = addrspacecast ptr addrspace(1) %shorts to ptr addrspace(4)
  %s1 = getelementptr i16, ptr addrspace(4) %s0, i64 1
  %s2 = getelementptr i16, ptr addrspace(4) %s0, i64 2
  %s3 = getelementptr i16, ptr addrspace(4) %s0, i64 3
  %s4 = getelementptr i16, ptr addrspace(4) %s0, i64 4
  %rounded = call spir_func i16 @__devicelib_ConvertFToBF16INTEL(ptr addrspace(4) %f0)
  store i16 %rounded, ptr addrspace(4) %s0
  call spir_func void @__devicelib_ConvertFToBF16INTELVec2(ptr addrspace(4) %f0, ptr addrspace(4) %s1)
  call spir_func void @__devicelib_ConvertBF16ToFINTELVec2(ptr addrspace(4) %s1, ptr addrspace(4) %f2)
  %x = load bfloat, ptr addrspace(4) %s1
  %y = load bfloat, ptr addrspace(4) %s2
  %product = fmul bfloat %x, %y
  store bfloat %product, ptr addrspace(4) %s3
  %whole = load float, ptr addrspace(1) %floats
  %cut = call spir_func bfloat @_Z28__spirv_FConvert_Rbfloat_rtzf(float %whole)
  store bfloat %cut, ptr addrspace(4) %s4
  ret void
}

declare spir_func double @__devicelib_cbrt(double)
declare spir_func float @__devicelib_scalbnf(float, i32)
declare spir_func ptr addrspace(4) @__devicelib_memcpy(ptr addrspace(4), ptr addrspace(4), i64)
declare spir_func ptr addrspace(4) @__devicelib_memset(ptr addrspace(4), i32, i64)
declare spir_func i32 @__devicelib_memcmp(ptr addrspace(4), ptr addrspace(4), i64)
define spir_kernel void @computes(ptr addrspace(1) %doubles, ptr addrspace(1) %floats, ptr addrspace(1) %bytes) {
  %cube = load double, ptr addrspace(1) %doubles
  %root = call spir_func double @__devicelib_cbrt(double %cube)
  store double %root, ptr addrspace(1) %doubles
  %x = load float, ptr addrspace(1) %floats
  %scaled = call spir_func float @__devicelib_scalbnf(float %x, i32 4)
  store float %scaled, ptr addrspace(1) %floats
  %b0 = addrspacecast ptr addrspace(1) %bytes to ptr addrspace(4)
  %b2 = getelementptr i8, ptr addrspace(4) %b0, i64 2
  %b3 = getelementptr i8, ptr addrspace(4) %b0, i64 3
  %b4 = getelementptr i8, ptr addrspace(4) %b0, i64 4
  %order = call spir_func i32 @__devicelib_memcmp(ptr addrspace(4) %b0, ptr addrspace(4) %b3, i64 2)
  %number = sitofp i32 %order to float
  %f1 = getelementptr float, ptr addrspace(1) %floats, i64 1
  store float %number, ptr addrspace(1) %f1
  call spir_func ptr addrspace(4) @__devicelib_memcpy(ptr addrspace(4) %b4, ptr addrspace(4) %b0, i64 2)
  call spir_func ptr addrspace(4) @__devicelib_memset(ptr addrspace(4) %b0, i32 7, i64 2)
  ret void
}
