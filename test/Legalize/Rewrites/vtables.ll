; lowerFunctionPointers on what C++ writes: casts of functions, and an import
; that only fills a slot.
; RUN: %{rewritten} | FileCheck %s --implicit-check-not=__cxa_pure_virtual
; RUN: %{valid} %s

target triple = "spir64"

; CHECK: @table = internal {{.*}} [ptr addrspace(1) inttoptr (i64 16 to ptr addrspace(1)), ptr addrspace(1) inttoptr (i64 32 to ptr addrspace(1))]
@table = linkonce_odr addrspace(1) constant [2 x ptr addrspace(1)] [
  ptr addrspace(1) addrspacecast (ptr @method to ptr addrspace(1)),
  ptr addrspace(1) addrspacecast (ptr @__cxa_pure_virtual to ptr addrspace(1))]

define internal spir_func void @method() {
  ret void
}

declare spir_func void @__cxa_pure_virtual()

; CHECK: [[NUMBER:%.*]] = ptrtoint ptr addrspace(1) %slot to i32
; CHECK-NEXT: call spir_func void @spirv_bridge.dispatch.{{[0-9A-F]+}}(i32 [[NUMBER]])
define spir_kernel void @k() {
  %slot = load ptr addrspace(1), ptr addrspace(1) @table
  %callee = addrspacecast ptr addrspace(1) %slot to ptr
  call spir_func void %callee()
  ret void
}
