; Kernels of different modes share one function. It gives the bits of, in turn: x + y, x * y, x / 3, sqrt(x + 1),
; (float)16777219, (half)(x + y) and the double x + y * y. The floats are 1 and 0x1.8p-24, or two denormals.
; FLAGS: --spirv-ext=+SPV_KHR_float_controls,+SPV_INTEL_float_controls2
; LAUNCH: --kernel nearest --arg 'u32[8]' --arg 'u32[]:1065353216,868220928,16777219' --build-options -cl-fp32-correctly-rounded-divide-sqrt
; PRINTS: arg 0: 1065353217 868220928 1051372203 1068827891 1266679810 15360 36 1072693248
; LAUNCH: --kernel to_zero --arg 'u32[8]' --arg 'u32[]:1065353216,868220928,16777219'
; PRINTS: arg 0: 1065353216 868220928 1051372202 1068827891 1266679809 15360 36 1072693248
; LAUNCH: --kernel upwards --arg 'u32[8]' --arg 'u32[]:1065353216,868220929,16777217'
; PRINTS: arg 0: 1065353217 868220929 1051372203 1068827892 1266679809 15361 37 1072693248
; LAUNCH: --kernel nearest --arg 'u32[8]' --arg 'u32[]:9,3,0' --build-options -cl-fp32-correctly-rounded-divide-sqrt
; PRINTS: arg 0: 12 0 3 1065353216 0 0 0 919732224
; LAUNCH: --kernel flushes --arg 'u32[8]' --arg 'u32[]:9,3,0'
; PRINTS: arg 0: 0 0 0 1065353216 0 0 0 0
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"
define internal spir_func void @compute(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %x = load float, ptr addrspace(1) %in
  %at_y = getelementptr float, ptr addrspace(1) %in, i64 1
  %y = load float, ptr addrspace(1) %at_y
  %at_n = getelementptr float, ptr addrspace(1) %in, i64 2
  %n = load i32, ptr addrspace(1) %at_n
  %sum = fadd float %x, %y
  %product = fmul float %x, %y
  %third = fdiv float %x, 3.0
  %more = fadd float %x, 1.0
  %root = call float @llvm.sqrt.f32(float %more)
  %whole = sitofp i32 %n to float
  %short = fptrunc float %sum to half
  %long_x = fpext float %x to double
  %long_y = fpext float %y to double
  %long = call double @llvm.fma.f64(double %long_y, double %long_y, double %long_x)
  %1 = insertvalue { [5 x float], half, double } zeroinitializer, float %sum, 0, 0
  %2 = insertvalue { [5 x float], half, double } %1, float %product, 0, 1
  %3 = insertvalue { [5 x float], half, double } %2, float %third, 0, 2
  %4 = insertvalue { [5 x float], half, double } %3, float %root, 0, 3
  %5 = insertvalue { [5 x float], half, double } %4, float %whole, 0, 4
  %6 = insertvalue { [5 x float], half, double } %5, half %short, 1
  %7 = insertvalue { [5 x float], half, double } %6, double %long, 2
  store { [5 x float], half, double } %7, ptr addrspace(1) %out
  ret void
}
define spir_kernel void @nearest(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  call spir_func void @compute(ptr addrspace(1) %out, ptr addrspace(1) %in)
  ret void
}
define spir_kernel void @to_zero(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  call spir_func void @compute(ptr addrspace(1) %out, ptr addrspace(1) %in)
  ret void
}
define spir_kernel void @upwards(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  call spir_func void @compute(ptr addrspace(1) %out, ptr addrspace(1) %in)
  ret void
}
define spir_kernel void @flushes(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  call spir_func void @compute(ptr addrspace(1) %out, ptr addrspace(1) %in)
  ret void
}
!spirv.ExecutionMode = !{!0, !1, !2, !3, !4}
!0 = !{ptr @to_zero, i32 4463, i32 32}
!1 = !{ptr @upwards, i32 5620, i32 16}
!2 = !{ptr @upwards, i32 5620, i32 32}
!3 = !{ptr @upwards, i32 5620, i32 64}
!4 = !{ptr @flushes, i32 4460, i32 32}
