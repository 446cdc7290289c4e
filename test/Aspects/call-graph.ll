; What each kernel needs, over calls, cycles and function pointers.
;
; RUN: %plugin -passes=spirv-aspects %s | %python %S/Inputs/used-aspects.py \
; RUN:   | FileCheck %s --match-full-lines

target triple = "spir64"

%Tagged = type { i32 }
%Holder = type { i8, [2 x %Tagged] }
%Mixed = type { i32, double }

@table = addrspace(1) constant [1 x ptr] [ptr @in_table]
@mixed = addrspace(1) global %Mixed zeroinitializer
@__spirv_BuiltInMaxHWThreadIDPerSubDeviceINTEL = external addrspace(1) global i32

declare !sycl_used_aspects !0 void @marked_flat()
declare !sycl_used_aspects !1 void @marked_in_pairs()
declare !sycl_declared_aspects !3 void @only_declares()

define void @ping() {
  call void @pong()
  call void @marked_flat()
  ret void
}
define void @pong() {
  call void @ping()
  call void @marked_in_pairs()
  ret void
}
define void @in_table(i32 %x) {
  %d = sitofp i32 %x to double
  ret void
}

; CHECK: cycle: fp16 atomic64
define spir_kernel void @cycle() {
  call void @pong()
  ret void
}
; CHECK-NEXT: declared: gpu
define spir_kernel void @declared() {
  call void @only_declares()
  ret void
}
; CHECK-NEXT: holds_table: fp64
define spir_kernel void @holds_table(ptr addrspace(1) %out) {
  store ptr addrspace(1) @table, ptr addrspace(1) %out
  ret void
}
; CHECK-NEXT: calls_pointer: fp64
define spir_kernel void @calls_pointer(ptr %f) {
  call void %f(i32 0)
  ret void
}
; CHECK-NEXT: calls_other_type:
define spir_kernel void @calls_other_type(ptr %f) {
  call void %f(i64 0)
  ret void
}
; CHECK-NEXT: nested_type: accelerator image
define spir_kernel void @nested_type() {
  %p = alloca %Holder
  ret void
}
; CHECK-NEXT: beside_double: fp64
define spir_kernel void @beside_double(ptr %p) {
  %first = getelementptr %Mixed, ptr %p, i64 1, i32 0
  ret void
}
; CHECK-NEXT: global_operand: fp64
define spir_kernel void @global_operand() {
  store i32 0, ptr addrspace(1) @mixed
  ret void
}
; CHECK-NEXT: stores_constant: fp64
define spir_kernel void @stores_constant(ptr %p) {
  store <2 x double> zeroinitializer, ptr %p
  ret void
}
; CHECK-NEXT: moves_half:
define spir_kernel void @moves_half(ptr %p, half %h) {
  store half %h, ptr %p
  %bits = bitcast half %h to i16
  ret void
}
; CHECK-NEXT: compares_half: fp16
define spir_kernel void @compares_half(<2 x half> %h) {
  %less = fcmp olt <2 x half> %h, zeroinitializer
  ret void
}
; CHECK-NEXT: narrow_atomics:
define spir_kernel void @narrow_atomics(ptr %p) {
  %old = atomicrmw add ptr %p, i32 1 monotonic
  fence seq_cst
  ret void
}
; CHECK-NEXT: exchanges_pointer: atomic64
define spir_kernel void @exchanges_pointer(ptr %p) {
  %old = cmpxchg ptr %p, ptr null, ptr %p monotonic monotonic
  ret void
}
; CHECK-NEXT: max_query: ext_spirv_bridge_hw_thread_queries ext_spirv_bridge_hw_thread_max_query
define spir_kernel void @max_query() {
  %max = load i32, ptr addrspace(4) addrspacecast (ptr addrspace(1) @__spirv_BuiltInMaxHWThreadIDPerSubDeviceINTEL to ptr addrspace(4))
  ret void
}

!sycl_types_that_use_aspects = !{!4}
!0 = !{i32 5}
!1 = !{!2}
!2 = !{!"atomic64", i32 28}
!3 = !{i32 2}
!4 = !{!"Tagged", i32 3, !5}
!5 = !{!"image", i32 9}
