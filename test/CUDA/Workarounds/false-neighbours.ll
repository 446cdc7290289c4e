; The kernel reads two places, and one load is lost.
; RUN: opt -S -passes=load-store-vectorizer -mtriple=nvptx64-nvidia-cuda %s | FileCheck %s --check-prefix=FAULT
; FAULT: add i32 [[ONLY:%[a-z0-9]+]], [[ONLY]]
; RUN: %ours
; CHECK-COUNT-2: ld.global.b32
target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %data, i32 %given) {
  %narrow = and i32 %given, 255
  %index = zext i32 %narrow to i64
  %far = getelementptr inbounds i64, ptr addrspace(1) %data, i64 %index
  %near = getelementptr inbounds i32, ptr addrspace(1) %data, i64 %index
  %first = load i32, ptr addrspace(1) %far, align 8
  %second = load i32, ptr addrspace(1) %near, align 4
  %sum = add i32 %first, %second
  store i32 %sum, ptr addrspace(1) %data
  ret void
}
