; Of two forms that mean the same, the one that more drivers read is written.
; RUN: llvm-as %s -o %t.bc
; RUN: llvm-spirv %t.bc -o %t.spv
; RUN: spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=Equal
target triple = "spir64-unknown-unknown"

; CHECK: Version: 1.0
; CHECK: %[[P:.*]] = OpConvertPtrToU %ulong %p
; CHECK: %[[Q:.*]] = OpConvertPtrToU %ulong %q
; CHECK: %same = OpIEqual %bool %[[P]] %[[Q]]
; CHECK: %some = OpINotEqual %bool
define spir_func i1 @compare(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %same = icmp eq ptr addrspace(1) %p, %q
  %some = icmp ne ptr addrspace(1) %p, null
  %both = and i1 %same, %some
  ret i1 %both
}

; The phi has a pointee before the cast is met.
; CHECK: %[[BYTES:.*]] = OpBitcast %_ptr_Generic_uchar %next
; CHECK: OpGenericCastToPtrExplicit %_ptr_CrossWorkgroup_uchar %[[BYTES]] CrossWorkgroup
define spir_func void @cast(ptr addrspace(4) %any, ptr addrspace(1) %first) {
entry:
  store float 0.0, ptr addrspace(1) %first
  br label %loop
loop:
  %at = phi ptr addrspace(1) [ %first, %entry ], [ %global, %loop ]
  store float 1.0, ptr addrspace(1) %at
  %next = getelementptr float, ptr addrspace(4) %any, i64 1
  %global = call spir_func ptr addrspace(1) @_Z41__spirv_GenericCastToPtrExplicit_ToGlobalPvi(ptr addrspace(4) %next, i32 5)
  br label %loop
}
declare spir_func ptr addrspace(1) @_Z41__spirv_GenericCastToPtrExplicit_ToGlobalPvi(ptr addrspace(4), i32)
