; An aspect that a device_has list leaves out is a warning, with the call chain.
;
; RUN: llvm-spirv %s -o %t.spv 2>&1 | FileCheck %s --implicit-check-not=warning
; RUN: %plugin -passes=spirv-aspects %s -o %t.ll 2>&1 | FileCheck %s --implicit-check-not=warning

; Without a layout, an opt that lacks the target gives a warning of its own.
target datalayout = "e-i64:64"
target triple = "spir64"

define spir_func void @_Z4leafi(i32 %x) {
  %d = sitofp i32 %x to double
  ret void
}
define spir_func void @_Z6middlev() {
  call spir_func void @_Z4leafi(i32 1)
  ret void
}

; The call operator of a lambda has its kernel's list, and does not warn again.
define spir_func void @lambda() !sycl_declared_aspects !0 {
  call spir_func void @_Z6middlev()
  ret void
}
; CHECK: warning: {{.*}}uses aspect 'fp64', which its sycl::device_has list leaves out; call chain: _ZTS5Wrong -> lambda -> middle() -> leaf(int){{$}}
define spir_kernel void @_ZTS5Wrong() !sycl_declared_aspects !0 {
  call spir_func void @lambda()
  ret void
}

define spir_kernel void @right() !sycl_declared_aspects !1 {
  call spir_func void @_Z6middlev()
  ret void
}

; An empty list allows nothing. The chain goes on through lists that DPC++ has
; propagated.
declare !sycl_used_aspects !2 spir_func void @in_half()
; CHECK: warning: {{.*}}'fp16'{{.*}}: nothing_allowed -> in_half{{$}}
define spir_kernel void @nothing_allowed() !sycl_declared_aspects !{} !sycl_used_aspects !2 {
  call spir_func void @in_half()
  ret void
}

; What a callee merely declares is required but not used.
declare !sycl_declared_aspects !2 spir_func void @declares_half()
define spir_kernel void @quiet() !sycl_declared_aspects !{} !sycl_used_aspects !2 {
  call spir_func void @declares_half()
  ret void
}

!0 = !{i32 5}
!1 = !{!{!"fp64", i32 6}}
!2 = !{!{!"fp16", i32 5}}
