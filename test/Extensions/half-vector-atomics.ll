; RUN: llvm-spirv %s --spirv-ext=+SPV_NV_shader_atomic_fp16_vector --spirv-validate -o %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=AtomicFloat16Add --implicit-check-not=CompareExchange
; RUN: llvm-spirv -r --spirv-target-env=SPV-IR %t.spv -o - \
; RUN:   | llvm-spirv --spirv-ext=+SPV_NV_shader_atomic_fp16_vector --spirv-validate --spirv-tools-dis | FileCheck %s
; RUN: llvm-spirv %s --spirv-validate --spirv-tools-dis | grep -c OpAtomicCompareExchange | grep -x 3

target triple = "spir64"

; CHECK: OpCapability AtomicFloat16VectorNV
; CHECK: OpAtomicFAddEXT %v2half
; CHECK: OpFNegate %v2half
; CHECK: OpAtomicFAddEXT %v2half
; CHECK: OpAtomicFMaxEXT %v4half
define spir_kernel void @k(ptr addrspace(1) %p, <2 x half> %pair, <4 x half> %four) {
  atomicrmw fadd ptr addrspace(1) %p, <2 x half> %pair monotonic
  atomicrmw fsub ptr addrspace(1) %p, <2 x half> %pair monotonic
  atomicrmw fmax ptr addrspace(1) %p, <4 x half> %four monotonic
  ret void
}
