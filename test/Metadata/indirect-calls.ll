; RUN: llvm-spirv %s --spirv-ext=+SPV_INTEL_function_pointers -o %t.spv
; RUN: llvm-spirv -to-text %t.spv -o - | FileCheck %s
; RUN: llvm-spirv -r -S %t.spv -o - | FileCheck %s --check-prefix=BACK

target triple = "spir64"

%pair = type { i32, float }

; CHECK: Decorate [[#]] ReferencedIndirectlyINTEL
; CHECK: Decorate [[#CALL:]] ArgumentAttributeINTEL 0 3
; CHECK: Decorate [[#CALL]] ArgumentAttributeINTEL 1 2
; CHECK: Decorate [[#CALL]] ArgumentAttributeINTEL 1 6
; CHECK: Decorate [[#CALL]] ArgumentAttributeINTEL 2 1
; CHECK: FunctionPointerCallINTEL [[#]] [[#CALL]]
; BACK: call {{.*}}(ptr sret(i64) %{{.*}}, ptr readonly byval(%pair) %{{.*}}, i8 signext 1)
; BACK: "referenced-indirectly"
define spir_func void @f(ptr %callee, ptr %out, ptr %in) "referenced-indirectly" {
  call spir_func void %callee(ptr sret(i64) %out, ptr readonly byval(%pair) %in, i8 signext 1)
  ret void
}
