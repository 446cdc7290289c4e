; lowerFreezes: no poison is made, and what may be undefined passes through memory.
; RUN: %{rewritten} | FileCheck %s
; RUN: %{valid} %s

target triple = "spir64"

; CHECK-LABEL: @computed(
; CHECK-NEXT: %sum = add i32 %x, 1
; CHECK-NEXT: [[AMOUNT:%.*]] = and i32 %x, 31
; CHECK-NEXT: %shifted = shl i32 %sum, [[AMOUNT]]
; CHECK-NEXT: ret i32 %shifted
define spir_func i32 @computed(i32 noundef %x) {
  %sum = add nsw i32 %x, 1
  %shifted = shl i32 %sum, %x
  %frozen = freeze i32 %shifted
  ret i32 %frozen
}

; CHECK-LABEL: @argument(
; CHECK: store volatile i32 %x, ptr [[SLOT:%.*]],
; CHECK-NEXT: [[FROZEN:%.*]] = load volatile i32, ptr [[SLOT]]
; CHECK-NEXT: ret i32 [[FROZEN]]
define spir_func i32 @argument(i32 %x) {
  %frozen = freeze i32 %x
  ret i32 %frozen
}

; CHECK-LABEL: @loads(
; CHECK: store i32 %from_host,
; CHECK: store volatile i32 %after_store,
; CHECK: store volatile i32 %derived,
define spir_kernel void @loads(ptr addrspace(1) %p) {
  %unset = alloca i32
  %from_host = load i32, ptr addrspace(1) %p
  %a = freeze i32 %from_host
  store i32 %a, ptr addrspace(1) %p
  %after_store = load i32, ptr addrspace(1) %p
  %b = freeze i32 %after_store
  %anything = load i32, ptr %unset
  %derived = add i32 %anything, %b
  %c = freeze i32 %derived
  ret void
}
