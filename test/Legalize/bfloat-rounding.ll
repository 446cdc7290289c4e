; Results that a second rounding, by way of float, would get wrong. Each lies
; just beside the middle of two bfloats, which is where float would put it.
; REQUIRES: pocl
; RUN: llvm-spirv --spirv-validate %s -o %t.spv
; RUN: %pocl spirv-device run %t.spv --arg 'u32[7]' --arg i32:0 | FileCheck %s

; In hexadecimal: 3F81 BF81 4E81 CE81 3FC1 3F80 7F7F.
; CHECK: : 16257 49025 20097 52865 16321 16256 32639

target triple = "spir64"

define internal spir_func void @put(ptr addrspace(1) %out, i32 %index, bfloat %v) {
  %bits = bitcast bfloat %v to i16
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %index
  store i16 %bits, ptr addrspace(1) %p
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out, i32 %zero) {
  %nothing = sitofp i32 %zero to double
  ; 1 + 2^-8 + 2^-40
  %above = fadd double %nothing, 0x3FF0100000001000
  %a = fptrunc double %above to bfloat
  call spir_func void @put(ptr addrspace(1) %out, i32 0, bfloat %a)
  ; -(1 + 3 * 2^-8 - 2^-40)
  %below = fadd double %nothing, 0xBFF02FFFFFFFF000
  %b = fptrunc double %below to bfloat
  call spir_func void @put(ptr addrspace(1) %out, i32 1, bfloat %b)

  %whole = add i32 %zero, u0x40400001
  %c = uitofp i32 %whole to bfloat
  call spir_func void @put(ptr addrspace(1) %out, i32 2, bfloat %c)
  %negative = sub i32 0, %whole
  %d = sitofp i32 %negative to bfloat
  call spir_func void @put(ptr addrspace(1) %out, i32 3, bfloat %d)

  ; (1 + 2^-7) * 1.5 - 2^-40
  %e = call bfloat @llvm.fma.bf16(bfloat %a, bfloat 1.5, bfloat 0xRAB80)
  call spir_func void @put(ptr addrspace(1) %out, i32 4, bfloat %e)

  %f = call bfloat @llvm.fptrunc.round.bf16.f64(double %above, metadata !"round.downward")
  call spir_func void @put(ptr addrspace(1) %out, i32 5, bfloat %f)
  %huge = fadd double %nothing, 1.0e300
  %g = call bfloat @llvm.fptrunc.round.bf16.f64(double %huge, metadata !"round.towardzero")
  call spir_func void @put(ptr addrspace(1) %out, i32 6, bfloat %g)
  ret void
}
