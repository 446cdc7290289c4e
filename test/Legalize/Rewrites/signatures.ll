; lowerSignatures and lowerCall: one legal scalar, or memory.
; RUN: %{rewritten} | FileCheck %s
; RUN: %{valid} %s

target triple = "spir64"

; CHECK: declare spir_func i32 @narrow(i8)
declare spir_func i24 @narrow(i5)
; CHECK: declare spir_func void @wide(ptr byval([16 x i8]){{.*}}, ptr)
declare spir_func i128 @wide(i128)

; CHECK: call spir_func i32 @narrow(i8 3)
; CHECK: call spir_func void @wide(ptr byval([16 x i8]) %{{.*}}, ptr %
define spir_func void @caller() {
  %a = call spir_func i24 @narrow(i5 3)
  %b = call spir_func i128 @wide(i128 4)
  ret void
}
