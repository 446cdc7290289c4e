; Each thread has its own copy of a vector-compute variable in address space 0.
; DEFINE: %{write} = llvm-spirv --spirv-validate --spirv-ext=+SPV_INTEL_vector_compute
; RUN: %{write} %s -o %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s
; RUN: llvm-spirv -r -S %t.spv -o %t.ll
; RUN: FileCheck %s --check-prefix=BACK < %t.ll
; RUN: %{write} %t.ll --spirv-tools-dis -o - | FileCheck %s
; RUN: %{write} %s --spirv-ext=+SPV_KHR_untyped_pointers --spirv-tools-dis -o - | FileCheck %s
; RUN: %if ocloc %{ ocloc compile -q -spirv_input -device pvc -options -vc-codegen -file %t.spv -out_dir %t.gpu %}

; RUN: not llvm-spirv %s -o %t.refused 2>&1 | FileCheck %s --check-prefix=REFUSED
; REFUSED: in global 'count': a variable of which each thread has its own requires {{.*}} SPV_INTEL_vector_compute

target triple = "spir64"

; CHECK: %count = OpVariable %_ptr_Private_v4uint Private
; CHECK: [[ADDRESS:%.*]] = OpSpecConstantOp %_ptr_Function{{.*}} Bitcast %count
; BACK: @count = internal global <4 x i32> zeroinitializer, align 16 #[[#VARIABLE:]]
@count = internal global <4 x i32> zeroinitializer, align 16 #0

; CHECK: OpLoad %v4uint
; BACK: load <4 x i32>, ptr @count
define spir_kernel void @step(ptr addrspace(1) %out) #1 !intel_reqd_sub_group_size !{i32 1} {
  %old = load <4 x i32>, ptr @count
  store i32 1, ptr addrspace(4) addrspacecast (ptr @count to ptr addrspace(4))
  store <4 x i32> %old, ptr addrspace(1) %out
  ret void
}

; BACK: #[[#VARIABLE]] = { "VCGlobalVariable" }
attributes #0 = { "VCGlobalVariable" }
attributes #1 = { "VCFunction" }
