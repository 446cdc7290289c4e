; Only vector compute has a place for a variable in address space 0.
; RUN: llvm-spirv %s --spirv-validate --spirv-tools-dis -o - | FileCheck %s --check-prefix=MOVED
; RUN: llvm-spirv %s --spirv-ext=+SPV_INTEL_vector_compute --spirv-tools-dis -o - | FileCheck %s --check-prefix=KEPT

target triple = "spir64"

; MOVED: %count = OpVariable {{[^ ]+}} CrossWorkgroup
; KEPT: %count = OpVariable {{[^ ]+}} Function
@count = internal global i32 0 #0

define spir_kernel void @reset() {
  store i32 0, ptr @count
  ret void
}

attributes #0 = { "VCGlobalVariable" }
