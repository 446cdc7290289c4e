; A target's intrinsic keeps the spaces of its signature.
; RUN: llvm-spirv %s -o %t.spv --spirv-allow-unknown-intrinsics
; RUN: llvm-spirv -r %t.spv -o - --spirv-addrspace-map=0:5,2:4,4:0 | opt -passes=verify -S | FileCheck %s

target triple = "spir64-unknown-unknown"

; CHECK:      define spir_func i1 @f(ptr %p,
; CHECK:      %args = addrspacecast ptr addrspace(4) %{{.*}} to ptr
; CHECK:      call i1 @llvm.amdgcn.is.shared(ptr %p)
define spir_func i1 @f(ptr addrspace(4) %p, ptr addrspace(1) %out) {
  %args = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  store ptr addrspace(4) %args, ptr addrspace(1) %out
  %flat = addrspacecast ptr addrspace(4) %p to ptr
  %is = call i1 @llvm.amdgcn.is.shared(ptr %flat)
  ret i1 %is
}
