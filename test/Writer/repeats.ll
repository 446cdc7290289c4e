; The verifier is spared repeated attributes and TBAA tags, and misses no fault for it.
; RUN: split-file %s %t
; RUN: not llvm-spirv %t/attribute.ll -o %t.spv 2>&1 | FileCheck %s --check-prefix=ATTRIBUTE
; ATTRIBUTE: in function 'k': invalid LLVM IR: {{.*}}'zeroext'
; RUN: not llvm-spirv %t/immediate.ll -o %t.spv 2>&1 | FileCheck %s --check-prefix=IMMEDIATE
; IMMEDIATE: invalid LLVM IR: immarg operand has non-immediate parameter
; RUN: llvm-spirv -s -S %t/valid.ll -o - | FileCheck %s --check-prefix=KEPT
; KEPT-COUNT-3: call spir_func void @f(i8 zeroext
; KEPT-COUNT-2: store {{.*}} !tbaa

;--- attribute.ll
target triple = "spir64"
declare spir_func void @f(float)
define spir_kernel void @k() {
  call spir_func void @f(float noundef 0.0)
  call spir_func void @f(float zeroext 1.0)
  call spir_func void @f(float zeroext 2.0)
  call spir_func void @f(float noundef 3.0)
  ret void
}

;--- immediate.ll
target triple = "spir64"
define spir_kernel void @k(i32 %x, i1 %c) {
  call i32 @llvm.ctlz.i32(i32 noundef %x, i1 false)
  call i32 @llvm.ctlz.i32(i32 noundef %x, i1 %c)
  call i32 @llvm.ctlz.i32(i32 noundef %x, i1 false)
  ret void
}

;--- valid.ll
target triple = "spir64"
declare spir_func void @f(i8)
define spir_kernel void @k(ptr addrspace(1) %p) {
  call spir_func void @f(i8 zeroext 1)
  call spir_func void @f(i8 zeroext 2)
  call spir_func void @f(i8 zeroext 3)
  store i32 1, ptr addrspace(1) %p, !tbaa !0
  store i32 2, ptr addrspace(1) %p, !tbaa !0
  ret void
}
!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2}
!2 = !{!"root"}
