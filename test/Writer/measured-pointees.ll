; Instructions that count in elements get the pointee of the mangled name, even
; where pointers are otherwise untyped.
; RUN: llvm-spirv %s --spirv-validate --spirv-tools-dis -o - | FileCheck %s
; RUN: llvm-spirv %s --spirv-ext=+SPV_KHR_untyped_pointers --spirv-validate --spirv-tools-dis -o - | FileCheck %s

target triple = "spir64"

; CHECK: %[[END:[0-9]+]] = OpBitcast %_ptr_CrossWorkgroup_ushort %end
; CHECK: %[[BEGIN:[0-9]+]] = OpBitcast %_ptr_CrossWorkgroup_ushort %begin
; CHECK: %count = OpPtrDiff %ulong %[[END]] %[[BEGIN]]
; CHECK: %[[TO:[0-9]+]] = OpBitcast %_ptr_CrossWorkgroup_ulong %end
; CHECK: %[[FROM:[0-9]+]] = OpBitcast %_ptr_CrossWorkgroup_ulong %begin
; CHECK: OpCopyMemory %[[TO]] %[[FROM]]
define spir_func i64 @distance(ptr addrspace(1) %begin, ptr addrspace(1) %end) {
  store float 0.0, ptr addrspace(1) %begin
  store float 0.0, ptr addrspace(1) %end
  %count = call spir_func i64 @_Z15__spirv_PtrDiffPU3AS1sS0_(ptr addrspace(1) %end, ptr addrspace(1) %begin)
  call spir_func void @_Z18__spirv_CopyMemoryPU3AS1vPU3AS1l(ptr addrspace(1) %end, ptr addrspace(1) %begin)
  ret i64 %count
}

declare spir_func i64 @_Z15__spirv_PtrDiffPU3AS1sS0_(ptr addrspace(1), ptr addrspace(1))
declare spir_func void @_Z18__spirv_CopyMemoryPU3AS1vPU3AS1l(ptr addrspace(1), ptr addrspace(1))
