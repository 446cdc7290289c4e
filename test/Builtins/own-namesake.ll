; A driver calls its sqrt by name, and must not find the module's own.
; REQUIRES: pocl
; RUN: llvm-spirv %s --spirv-validate -o %t.spv
; RUN: %pocl spirv-device run %t.spv --arg 'f32[]:49' | FileCheck %s
; CHECK: arg 0: 8{{$}}

target triple = "spir64"

define internal spir_func float @_Z4sqrtf(float %x) noinline {
  %root = call float @llvm.sqrt.f32(float %x)
  %more = fadd float %root, 1.0
  ret float %more
}

define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load float, ptr addrspace(1) %p
  %y = call spir_func float @_Z4sqrtf(float %x)
  store float %y, ptr addrspace(1) %p
  ret void
}
