; lowerConstructors: evaluated by priority as far as can be, then run once.
; RUN: %{rewritten} | FileCheck %s
; RUN: %{valid} %s
; RUN: sed s/spir_kernel/spir_func/ %s | llvm-spirv --spirv-validate --spirv-tools-dis -o - | FileCheck %s --check-prefix=LIBRARY
; RUN: not %{valid} %s --spirv-max-version=1.0 2>&1 | FileCheck %s --check-prefix=OLD

target triple = "spir64"

; CHECK: @g = addrspace(1) global i32 40
; CHECK-NOT: @llvm.global_
@g = addrspace(1) global i32 1
@llvm.global_ctors = appending global [4 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 400, ptr @times_ten, ptr null }, { i32, ptr, ptr } { i32 200, ptr @times_ten, ptr null },
  { i32, ptr, ptr } { i32 101, ptr @four, ptr null }, { i32, ptr, ptr } { i32 300, ptr @opaque, ptr null }]
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 101, ptr @four, ptr null }]

define internal spir_func void @four() {
  store i32 4, ptr addrspace(1) @g
  ret void
}

define internal spir_func void @times_ten() {
  %v = load i32, ptr addrspace(1) @g
  %w = mul i32 %v, 10
  store i32 %w, ptr addrspace(1) @g
  ret void
}

define internal spir_func void @opaque() {
  %v = load volatile i32, ptr addrspace(1) @g
  ret void
}

; CHECK-LABEL: @k()
; CHECK-NEXT: call spir_func void @spirv_bridge.construct.{{[0-9A-F]+}}()
; CHECK-NEXT: call spir_func void @spirv_bridge.construct.
define spir_kernel void @k() {
  ret void
}

; CHECK-LABEL: define internal spir_func void @spirv_bridge.construct.{{[0-9A-F]+}}()
; CHECK: cmpxchg ptr addrspace(1) @spirv_bridge.constructed, i32 0, i32 1
; CHECK: call spir_func void @opaque()
; CHECK-NEXT: store atomic i32 2, ptr addrspace(1) @spirv_bridge.constructed {{.*}} release

; CHECK-LABEL: define {{.*}}spir_kernel void @__spirv_bridge_initialize_300_
; CHECK-NEXT: call spir_func void @spirv_bridge.construct.{{[0-9A-F]+}}()
; CHECK: call spir_func void @times_ten()
; CHECK-LABEL: define {{.*}}spir_kernel void @__spirv_bridge_initialize_400_

; LIBRARY-DAG: OpExecutionMode %__spirv_bridge_initialize_300_{{.*}} Initializer
; LIBRARY-DAG: OpExecutionMode %__spirv_bridge_initialize_400_{{.*}} Initializer
; LIBRARY-DAG: OpExecutionMode %__spirv_bridge_finalize_101_{{.*}} Finalizer
; OLD: in function 'four': {{.*}} SPIR-V 1.1
