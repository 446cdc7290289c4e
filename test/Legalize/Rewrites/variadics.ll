; lowerVariadics: variable arguments travel in memory.
; RUN: %{rewritten} | FileCheck %s
; RUN: %{valid} %s
; RUN: sed "s/^;TAKEN//" %s | not llvm-spirv --spirv-ext=+SPV_INTEL_function_pointers -o %t.spv 2>&1 | FileCheck %s --check-prefix=UNKNOWN

target triple = "spir64"

;TAKEN @address = internal addrspace(1) global ptr @second
; UNKNOWN: in function 'second': a variadic function can be translated only if each of its calls is known

; CHECK-LABEL: @second(i32 %n, ptr %0)
; CHECK: store ptr %0, ptr %list
; CHECK: %first = load i32
; CHECK: and i64 {{%.*}}, 7
; CHECK: %v = load double
define internal spir_func double @second(i32 %n, ...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %first = va_arg ptr %list, i32
  %v = va_arg ptr %list, double
  call void @llvm.va_end.p0(ptr %list)
  ret double %v
}

define internal spir_func void @ignore(i32 %n, ...) {
  ret void
}

; CHECK-LABEL: @caller(
; CHECK: [[BUFFER:%.*]] = alloca [24 x i8], align 8
; CHECK: [[COPY:%.*]] = alloca i64
; CHECK: call void @llvm.memcpy{{.*}} [[COPY]], {{.*}} %whole, i64 8
; CHECK: store i32 5, ptr [[BUFFER]]
; CHECK: store double 2.5
; CHECK: store ptr [[COPY]]
; CHECK: call spir_func double @second(i32 2, ptr [[BUFFER]])
; CHECK: call spir_func void (i32, ...) @ignore(i32 1)
define spir_func void @caller(ptr %whole) {
  %v = call spir_func double (i32, ...) @second(i32 2, i32 5, double 2.5, ptr byval(i64) %whole)
  call spir_func void (i32, ...) @ignore(i32 1, double %v)
  ret void
}
