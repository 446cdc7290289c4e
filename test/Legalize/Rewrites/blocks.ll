; normalizeBlocks: no unreachable block and no indirectbr.
; RUN: %{rewritten} | FileCheck %s
; RUN: %{valid} %s

target triple = "spir64"

; CHECK-LABEL: @jump(
; CHECK: switch i64 {{%.*}}, label %one [
; CHECK-NEXT: i64 [[#]], label %two
; CHECK-NOT: dead:
define spir_func i32 @jump(i1 %c) {
  %to = select i1 %c, ptr blockaddress(@jump, %one), ptr blockaddress(@jump, %two)
  indirectbr ptr %to, [label %one, label %two]
one:
  ret i32 1
dead:
  br label %two
two:
  ret i32 2
}
