; The types after a bfloat or a _BitInt are read from a symbol, whatever LLVM's
; own demangler knows of these.
; RUN: llvm-spirv %s --spirv-ext=+SPV_KHR_bfloat16 --spirv-tools-dis -o - | FileCheck %s

target triple = "spir64"

; CHECK-DAG: OpTypeFunction %void %{{[a-z0-9_]+}} %_ptr_CrossWorkgroup_double{{$}}
declare spir_func void @_Z5firstDF16bPU3AS1d(bfloat, ptr addrspace(1))
; CHECK-DAG: OpTypeFunction %void %uint %_ptr_CrossWorkgroup_float %_ptr_CrossWorkgroup_float{{$}}
declare spir_func void @_Z6secondDB32_PU3AS1fS1_(i32, ptr addrspace(1), ptr addrspace(1))

define spir_func void @caller() {
  call spir_func void @_Z5firstDF16bPU3AS1d(bfloat 0.0, ptr addrspace(1) null)
  call spir_func void @_Z6secondDB32_PU3AS1fS1_(i32 0, ptr addrspace(1) null, ptr addrspace(1) null)
  ret void
}
