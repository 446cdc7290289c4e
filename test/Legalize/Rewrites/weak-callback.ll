; lowerFunctionPointers: a weak import that the program tests for is refused, and
; the wrappers of an address do not hide a function.
; RUN: not %{valid} %s 2>&1 | FileCheck %s --check-prefix=REFUSED
; RUN: sed "s/ptr @hook, null/i32 0, 1/" %s | %{rewrite} | llvm-dis | FileCheck %s

target triple = "spir64"

; REFUSED: error: {{.*}}'hook': SPIR-V has no imports that may be missing{{.*}}SPV_INTEL_function_pointers
declare extern_weak spir_func void @hook()

define internal spir_func void @present() {
  ret void
}

; CHECK-LABEL: @k(
; CHECK-NEXT: call spir_func void @present()
; CHECK-NEXT: call spir_func void @present()
; CHECK: call spir_func void @hook()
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
