; makeReducible: a loop with two entries gets one header, whose phi serves both.
; RUN: %{rewritten} | FileCheck %s
; RUN: %{valid} %s

target triple = "spir64"

; CHECK-LABEL: @two_entries(
; CHECK: [[TO:%.*]] = phi i32
; CHECK-NEXT: [[SHARED:%.*]] = phi i64
; CHECK-NEXT: switch i32 [[TO]]
; CHECK-DAG: %x = phi i64 {{.*}}[ [[SHARED]],
; CHECK-DAG: %y = phi i64 {{.*}}[ [[SHARED]],
define spir_func i64 @two_entries(i1 %c, i64 %n) {
entry:
  br i1 %c, label %a, label %b
a:
  %x = phi i64 [ 1, %entry ], [ %y, %b ]
  %next = add i64 %x, 1
  br label %b
b:
  %y = phi i64 [ 2, %entry ], [ %next, %a ]
  %more = icmp ult i64 %y, %n
  br i1 %more, label %a, label %done
done:
  ret i64 %y
}

; The loops around and within keep their edges. %v is used where it no longer
; dominates.
; CHECK-LABEL: @nested(
; CHECK: [[SLOT:%.*]] = alloca i32
; CHECK-DAG: store i32 %v, ptr [[SLOT]]
; CHECK-DAG: load i32, ptr [[SLOT]]
; CHECK-DAG: br i1 %c, label %inner, label
; CHECK-DAG: br i1 %c, label %outer, label %done
define spir_func void @nested(i1 %c, i32 %n, ptr addrspace(1) %p) {
entry:
  br label %outer
outer:
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  %v = load volatile i32, ptr addrspace(1) %p
  br i1 %c, label %left, label %right
left:
  store i32 %v, ptr addrspace(1) %p
  br label %right
right:
  switch i32 %n, label %left [ i32 0, label %a
                               i32 1, label %latch
                               i32 2, label %inner ]
inner:
  br i1 %c, label %inner, label %a
latch:
  br i1 %c, label %outer, label %done
done:
  ret void
}
