; lowerFunctionPointers: a weak import that the program tests for is absent, and
; the wrappers of an address do not hide a function.
; RUN: %{rewritten} | FileCheck %s --implicit-check-not=@hook
; RUN: %{valid} %s 2>&1 | FileCheck %s --check-prefix=WARNING

target triple = "spir64"

; WARNING: warning: {{.*}}'hook': it is taken to be absent
declare extern_weak spir_func void @hook()

define internal spir_func void @present() {
  ret void
}

; CHECK-LABEL: @k(
; CHECK-NEXT: call spir_func void @present()
; CHECK-NEXT: call spir_func void @present()
; CHECK-NEXT: icmp eq ptr null, null
define spir_kernel void @k() {
  call spir_func void dso_local_equivalent @present()
  call spir_func void no_cfi @present()
  %absent = icmp eq ptr @hook, null
  br i1 %absent, label %done, label %notify
notify:
  call spir_func void @hook()
  br label %done
done:
  ret void
}
