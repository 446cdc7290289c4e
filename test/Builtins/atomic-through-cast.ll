; Outside OpenCL C 2.0, an atomic works on the pointer before its cast. That is what -r makes of an atomic that
; OpenCL C 1.2 lacks.
; RUN: llvm-spirv %s --spirv-validate --spirv-tools-dis -o - | FileCheck %s
; CHECK: [[COUNTER:%[^ ]+]] = OpFunctionParameter %_ptr_CrossWorkgroup_uint
; CHECK: OpAtomicLoad %uint [[COUNTER]]
target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %counter) {
  %generic = addrspacecast ptr addrspace(1) %counter to ptr addrspace(4)
  %seen = call spir_func i32 @_Z20atomic_load_explicitPU3AS4VU7_Atomici12memory_order12memory_scope(ptr addrspace(4) %generic, i32 0, i32 3)
  store i32 %seen, ptr addrspace(1) %counter
  ret void
}
declare spir_func i32 @_Z20atomic_load_explicitPU3AS4VU7_Atomici12memory_order12memory_scope(ptr addrspace(4), i32, i32)
