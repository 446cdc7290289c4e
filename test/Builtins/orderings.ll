; LLVM's fences and ordered atomics order global and local memory.
; RUN: llvm-spirv %s --spirv-validate -o %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s
; RUN: llvm-spirv -r -S --spirv-target-env=CL2.0 %t.spv -o - | FileCheck %s --check-prefix=BACK

target triple = "spir64"

; The storage classes add 768 to an order.
define spir_kernel void @k(ptr addrspace(1) %flag, ptr addrspace(3) %tile) {
; CHECK: OpMemoryBarrier %uint_1 %uint_772
; BACK: work_item_fence{{.*}}(i32 3, i32 3, i32 2)
  fence syncscope("device") release
; CHECK: OpAtomicStore %flag %uint_1 %uint_0
  store atomic i32 1, ptr addrspace(1) %flag syncscope("agent") monotonic, align 4
; CHECK: OpAtomicLoad %uint %tile %uint_3 %uint_770
  load atomic i32, ptr addrspace(3) %tile syncscope("wavefront") acquire, align 4
; CHECK: OpAtomicIAdd %uint %flag %uint_0 %uint_784
  atomicrmw add ptr addrspace(1) %flag, i32 1 syncscope("galaxy") seq_cst
  ret void
}
