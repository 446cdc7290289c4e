; Parameters and names that PTX does not have still give PTX that the assembler takes.
; REQUIRES: ptx, ptxas
; RUN: llvm-spirv %s -o %t.spv --spirv-ext=+SPV_INTEL_arbitrary_precision_integers
; RUN: spirv-to-ptx %t.spv --arch sm_90 -o %t.ptx && ptxas -O0 -arch sm_90 %t.ptx -o %t.cubin
; RUN: FileCheck %s <%t.ptx
; CHECK:      .entry k(
; CHECK-NEXT: .param .u8 k_param_0,
; CHECK-NEXT: .param .u8 k_param_1,
; CHECK-NEXT: .param .u32 k_param_2,
; CHECK:      .entry $6B_param_0(

; A required size is not read.
; RUN: spirv-to-ptx %t.spv --kernel sized -o - | FileCheck %s --check-prefix=SIZED --implicit-check-not=%ntid
; SIZED: .reqntid 48, 1, 1
target triple = "spir64-unknown-unknown"
@k_param_3 = addrspace(1) global i24 5
@"shared.memory" = external addrspace(3) global [0 x i32]

define spir_kernel void @k({} %nothing, ptr byval({}) %empty, i24 %odd, ptr addrspace(1) %out) {
  %own = load i24, ptr addrspace(1) @k_param_3
  %sum = add i24 %own, %odd
  store i24 %sum, ptr addrspace(1) %out
  store i32 1, ptr addrspace(3) @"shared.memory"
  ret void
}

define spir_kernel void @k_param_0() {
  ret void
}

declare spir_func i64 @_Z14get_local_sizej(i32)
define spir_kernel void @sized(ptr addrspace(1) %out) !reqd_work_group_size !{i32 48, i32 1, i32 1} {
  %size = call spir_func i64 @_Z14get_local_sizej(i32 0)
  store i64 %size, ptr addrspace(1) %out
  ret void
}
