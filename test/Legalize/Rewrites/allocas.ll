; lowerAllocas and promoteAllocas.
; RUN: %{rewritten} | FileCheck %s
; RUN: %{valid} %s
; RUN: %{rewrite} %s --spirv-mem2reg | llvm-dis | FileCheck %s --check-prefix=PROMOTED

target triple = "spir64"

; CHECK-LABEL: @bounded(
; CHECK-NEXT: entry:
; CHECK-NEXT: %array = alloca [4 x i8], i32 7
define spir_func void @bounded(i32 %n) {
entry:
  br label %later
later:
  %count = and i32 %n, 7
  %array = alloca i24, i32 %count
  store i8 0, ptr %array
  ret void
}

; PROMOTED-LABEL: @promoted(
; PROMOTED-NEXT: ret i32 %n
define spir_func i32 @promoted(i32 %n) {
  %slot = alloca i32
  store i32 %n, ptr %slot
  %v = load i32, ptr %slot
  ret i32 %v
}
