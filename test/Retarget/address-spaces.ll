; RUN: llvm-spirv %s -o %t.spv --spirv-ext=+SPV_INTEL_function_pointers
; RUN: llvm-spirv -r %t.spv -o %t.bc --spirv-target-env=CL2.0 --spirv-addrspace-map=0:5,4:0,2:4 \
; RUN:   --spirv-function-program-addrspace=0 --spirv-target-triple=amdgcn-amd-amdhsa
; RUN: opt -passes=verify -S %t.bc | FileCheck %s
; RUN: llvm-dis %t.bc -o - | FileCheck %s --check-prefix=LAYOUT

; Two spaces may become one, and functions may move alone.
; RUN: llvm-spirv -r %t.spv -o - --spirv-addrspace-map=4:0,1:0 | opt -passes=verify -S \
; RUN:   | FileCheck %s --check-prefix=MERGED --implicit-check-not=addrspacecast
; RUN: llvm-spirv -r %t.spv -o - --spirv-function-program-addrspace=4 | opt -passes=verify -S \
; RUN:   | FileCheck %s --check-prefix=CODE

target triple = "spir64-unknown-unknown"

; LAYOUT: target datalayout = "{{.*}}-A5-G1
; LAYOUT: target triple = "amdgcn-amd-amdhsa"
; CHECK: %node = type { i32, ptr }
%node = type { i32, ptr addrspace(4) }

; CHECK-DAG: @table = addrspace(4) constant i32 3
; CHECK-DAG: @head = addrspace(1) global %node { i32 1, ptr addrspacecast (ptr addrspace(1) @number to ptr) }
; MERGED:    @head = global %node { i32 1, ptr @number }
@table = addrspace(2) constant i32 3
@number = addrspace(1) global i32 2
@head = addrspace(1) global %node { i32 1, ptr addrspace(4) addrspacecast (ptr addrspace(1) @number to ptr addrspace(4)) }

; CHECK: define spir_func void @take(ptr addrspace(5) byval(%node)
; CODE:  define spir_func void @take({{.*}}) addrspace(4)
define spir_func void @take(ptr byval(%node) %n) {
  ret void
}

; A builtin's name follows its parameters; that of an import does not.
; CHECK-LABEL: define spir_kernel void @k(
; CHECK:       alloca %node, align 8, addrspace(5)
; CHECK:       call void @llvm.memcpy.p5.p1.i64(
; CHECK:       call spir_func float @_Z5fractfPU3AS5f(float {{.*}}, ptr addrspace(5)
; CHECK:       call spir_func float @_Z5fractfPf(float {{.*}}, ptr %
; CHECK:       call spir_func void @_Z3ownPU3AS4f(ptr %
; CHECK:       store ptr addrspace(5) addrspacecast (ptr @take to ptr addrspace(5))
; CODE-LABEL:  define spir_kernel void @k(
; CODE:        call spir_func addrspace(4) void @take(
; CODE:        [[CALLEE:%.*]] = addrspacecast ptr %callee to ptr addrspace(4)
; CODE:        call spir_func addrspace(4) void [[CALLEE]](
define spir_kernel void @k(ptr addrspace(1) %slot) {
  %copy = alloca %node, align 8
  %whole = alloca float
  call void @llvm.memcpy.p0.p1.i64(ptr %copy, ptr addrspace(1) @head, i64 16, i1 false)
  call spir_func void @take(ptr byval(%node) %copy)
  %a = call spir_func float @_Z5fractfPf(float 1.5, ptr %whole)
  %generic = addrspacecast ptr %whole to ptr addrspace(4)
  %b = call spir_func float @_Z5fractfPU3AS4f(float %a, ptr addrspace(4) %generic)
  call spir_func void @_Z3ownPU3AS4f(ptr addrspace(4) %generic)
  %callee = load ptr, ptr addrspace(1) %slot
  store ptr @take, ptr addrspace(1) %slot
  call spir_func void %callee(ptr byval(%node) %copy)
  ret void
}

declare spir_func float @_Z5fractfPf(float, ptr)
declare spir_func float @_Z5fractfPU3AS4f(float, ptr addrspace(4))
declare spir_func void @_Z3ownPU3AS4f(ptr addrspace(4))
