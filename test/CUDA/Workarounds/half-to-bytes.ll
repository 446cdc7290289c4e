; RUN: not --crash %llvm_alone < %s 2>&1 | FileCheck %s --check-prefix=FAULT
; FAULT: Cannot select: {{.*}} v2f16 = scalar_to_vector
; RUN: %ours
; CHECK: cvt.rn.f16.u32
; CHECK: st.global.b32
target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %data, i32 %given) {
  %number = uitofp i32 %given to half
  %bytes = bitcast half %number to <2 x i8>
  %moved = shufflevector <2 x i8> %bytes, <2 x i8> poison, <4 x i32> <i32 poison, i32 0, i32 1, i32 poison>
  %old = load <4 x i8>, ptr addrspace(1) %data
  %new = shufflevector <4 x i8> %old, <4 x i8> %moved, <4 x i32> <i32 0, i32 5, i32 6, i32 3>
  store <4 x i8> %new, ptr addrspace(1) %data
  ret void
}
