; lowerTraps: only the functions that lead to a trap change, and a kernel's
; barriers only if a work-item may trap before one.
; RUN: %{rewritten} | FileCheck %s
; RUN: %{valid} %s
; RUN: %{rewrite} %s --spirv-ext=+SPV_KHR_abort | llvm-dis | FileCheck %s --check-prefix=NATIVE --implicit-check-not=trapped

target triple = "spir64"

; CHECK-LABEL: @harmless(i32 %x) {
; CHECK-NEXT: ret i32 %x
define internal spir_func i32 @harmless(i32 %x) {
  ret i32 %x
}

; CHECK-LABEL: @check(i1 %bad, ptr %0)
; CHECK:      trap:
; CHECK-NEXT:   call spir_func void @spirv_bridge.trap.{{[0-9A-F]+}}()
; CHECK-NEXT:   store i32 1, ptr %0
; NATIVE-LABEL: @check(i1 %bad)
; NATIVE:      call spir_func void @_Z16__spirv_AbortKHRi(i32 -1)
; NATIVE-NEXT: unreachable
define internal spir_func void @check(i1 %bad) {
  br i1 %bad, label %stop, label %go
stop:
  call void @llvm.trap()
  br label %go
go:
  ret void
}

; CHECK-LABEL: @without_trap() {
; CHECK-NEXT: call spir_func i32 @harmless(i32 1)
; CHECK-NEXT: ret void
define spir_kernel void @without_trap() {
  call spir_func i32 @harmless(i32 1)
  ret void
}

; CHECK-LABEL: @after_barrier(
; CHECK-NOT: addrspace(3)
; CHECK: call spir_func void @check(i1 %bad, ptr [[FLAG:%.*]])
; CHECK-NEXT: load i32, ptr [[FLAG]]
; CHECK-NOT: addrspace(3)
define spir_kernel void @after_barrier(i32 %x) {
  %bad = icmp eq i32 %x, 0
  call spir_func void @_Z7barrierj(i32 1)
  call spir_func void @check(i1 %bad)
  ret void
}

; CHECK-LABEL: @before_barrier(
; CHECK: meet:
; CHECK-NEXT: ControlBarrier{{.*}}(i32 2, i32 2, i32 784)
define spir_kernel void @before_barrier(i32 %x) {
  %bad = icmp eq i32 %x, 0
  call spir_func void @check(i1 %bad)
  call spir_func void @_Z7barrierj(i32 2)
  ret void
}

; CHECK-LABEL: @before_import(
; CHECK: trapped:
; CHECK-NEXT: call spir_func void @spirv_bridge.halt.{{[0-9A-F]+}}()
define spir_kernel void @before_import(i32 %x) {
  %bad = icmp eq i32 %x, 0
  call spir_func void @check(i1 %bad)
  call spir_func void @may_wait()
  ret void
}

; NATIVE-LABEL: @sanitized(
; NATIVE-NEXT: call spir_func void @_Z16__spirv_AbortKHRi(i32 16)
; NATIVE-NEXT: unreachable
define spir_kernel void @sanitized() {
  call void @llvm.ubsantrap(i8 16)
  ret void
}

declare spir_func void @_Z7barrierj(i32) convergent
declare spir_func void @may_wait() convergent
