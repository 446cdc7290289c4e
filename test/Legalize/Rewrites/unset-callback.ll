; lowerIndirectCall: where no function has an address, a call through one halts.
; RUN: %{rewritten} | FileCheck %s
; RUN: %{valid} %s
; RUN: sed "s/spir_kernel/spir_func/; s/= internal/=/" %s | not llvm-spirv -o %t.spv 2>&1 | FileCheck %s --check-prefix=LIBRARY

target triple = "spir64"

@callback = internal addrspace(1) global ptr null

; CHECK: notify:
; CHECK-NEXT: call spir_func void @spirv_bridge.halt.{{[0-9A-F]+}}()
; LIBRARY: SPV_INTEL_function_pointers
define spir_kernel void @k() {
  %f = load ptr, ptr addrspace(1) @callback
  %unset = icmp eq ptr %f, null
  br i1 %unset, label %done, label %notify
notify:
  call spir_func void %f()
  br label %done
done:
  ret void
}
