; An interface lists what the kernel reaches: inputs only before SPIR-V 1.4,
; then every variable, also through recursion and initialisers.
; RUN: llvm-spirv %s --spirv-max-version=1.3 --spirv-validate --spirv-tools-dis -o - | FileCheck %s --check-prefixes=CHECK,OLD
; RUN: llvm-spirv %s --spirv-validate --spirv-tools-dis -o - | FileCheck %s --check-prefixes=CHECK,NEW

; OLD: ; Version: 1.0
; NEW: ; Version: 1.4
; OLD: OpEntryPoint Kernel %far "far" %__spirv_BuiltInGlobalInvocationId{{$}}
; NEW: OpEntryPoint Kernel %far "far" %count %table %__spirv_BuiltInGlobalInvocationId{{$}}
; CHECK: OpEntryPoint Kernel %near "near"{{$}}
; CHECK-NEXT: OpExecutionMode %far ContractionOff
; CHECK-NOT: ContractionOff

target triple = "spir64"

@count = addrspace(1) global i32 0
@table = addrspace(1) global ptr addrspace(1) @count
@unused = addrspace(1) global i32 0

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_func void @even(float %x) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %next = add nsw i64 %id, 1
  call spir_func void @odd(float %x)
  ret void
}

define spir_func void @odd(float %x) {
  %cell = load ptr addrspace(1), ptr addrspace(1) @table
  %product = fmul float %x, %x
  %sum = fadd float %product, %x
  call spir_func void @even(float %sum)
  ret void
}

define spir_kernel void @far(float %x) {
  call spir_func void @even(float %x)
  ret void
}

define spir_kernel void @near(float %x) {
  %product = fmul contract float %x, %x
  %sum = fadd contract float %product, %x
  ret void
}
