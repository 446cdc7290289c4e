; lowerAddressSpaceCast: a function becomes a global pointer by way of the generic space.
; RUN: %{rewrite} %s --spirv-ext=+SPV_INTEL_function_pointers | llvm-dis | FileCheck %s
; RUN: %{valid} %s --spirv-ext=+SPV_INTEL_function_pointers

target triple = "spir64"

; CHECK: [[GENERIC:%.*]] = addrspacecast ptr @f to ptr addrspace(4)
; CHECK: addrspacecast ptr addrspace(4) [[GENERIC]] to ptr addrspace(1)
define spir_func void @f(ptr %slot) {
  store ptr addrspace(1) addrspacecast (ptr @f to ptr addrspace(1)), ptr %slot
  ret void
}
