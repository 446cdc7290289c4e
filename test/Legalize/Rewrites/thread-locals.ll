; lowerThreadLocals: each work-item gets a private copy.
; RUN: %{rewritten} | FileCheck %s
; RUN: %{valid} %s
; RUN: sed s/spir_kernel/spir_func/ %s | not llvm-spirv -o %t.spv 2>&1 | FileCheck %s --check-prefix=LIBRARY
; RUN: sed "s/internal thread_local global i32 7/external thread_local global i32/" %s \
; RUN:   | not llvm-spirv -o %t.spv 2>&1 | FileCheck %s --check-prefix=IMPORT

target triple = "spir64"

; LIBRARY: in function 'k': it cannot be exported
; IMPORT: 'count': each work-item has its own copy, so it cannot be imported
; CHECK: @count = internal addrspace(2) constant i32 7
@count = internal thread_local global i32 7
@zero = internal thread_local addrspace(1) global i64 0

; CHECK-LABEL: @next(ptr %0)
; CHECK: [[COUNT:%.*]] = getelementptr inbounds i8, ptr %0, i64 0
; CHECK: load i32, ptr [[COUNT]]
define internal spir_func i32 @next() {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @count)
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @k(
; CHECK-NEXT: [[BLOCK:%.*]] = alloca [16 x i8], align 8
; CHECK-NEXT: call void @llvm.memcpy{{.*}} [[BLOCK]], {{.*}} @count, i64 4
; CHECK: store i64 0, ptr
; CHECK: call spir_func i32 @next(ptr [[BLOCK]])
; CHECK: store i32 %v, ptr %
define spir_kernel void @k() {
  %v = call spir_func i32 @next()
  store i32 %v, ptr addrspace(1) @zero
  ret void
}
