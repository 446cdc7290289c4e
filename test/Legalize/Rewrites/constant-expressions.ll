; lowerConstantExpressions: each is computed once, in the entry block.
; RUN: %{rewritten} | FileCheck %s
; RUN: %{valid} %s

target triple = "spir64"

@g = addrspace(1) global i32 0

; CHECK: entry:
; CHECK-NEXT: [[ADDRESS:%.*]] = ptrtoint ptr addrspace(1) @g to i64
; CHECK-NEXT: [[SUM:%.*]] = add i64 [[ADDRESS]], 1
; CHECK-NEXT: [[PAIR:%.*]] = insertvalue { i64, i8 } { i64 poison, i8 2 }, i64 [[ADDRESS]], 0
; CHECK: store i64 [[SUM]]
; CHECK: store { i64, i8 } [[PAIR]]
define spir_func void @f(ptr %p) {
entry:
  br label %later
later:
  store i64 add (i64 ptrtoint (ptr addrspace(1) @g to i64), i64 1), ptr %p
  store { i64, i8 } { i64 ptrtoint (ptr addrspace(1) @g to i64), i8 2 }, ptr %p
  ret void
}
