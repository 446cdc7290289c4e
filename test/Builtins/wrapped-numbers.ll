; SYCL passes its half class in memory; the instruction takes the number.
;
; RUN: llvm-spirv %s --spirv-validate --spirv-tools-dis | FileCheck %s

target triple = "spir64"
%class.half = type { half }

; CHECK: %[[NUMBER:[0-9]+]] = OpCompositeExtract %half
; CHECK: %[[MOVED:[0-9]+]] = OpGroupNonUniformShuffleXor %half %uint_3 %[[NUMBER]] %uint_1
; CHECK: %[[RESULT:[0-9]+]] = OpCompositeInsert %{{.*}} %[[MOVED]]
; CHECK: OpStore %out %[[RESULT]]
define void @swap(ptr %out, ptr %in) {
  call void @_Z33__spirv_GroupNonUniformShuffleXori4halfj(ptr sret(%class.half) %out, i32 3, ptr byval(%class.half) %in, i32 1)
  ret void
}
declare void @_Z33__spirv_GroupNonUniformShuffleXori4halfj(ptr sret(%class.half), i32, ptr byval(%class.half), i32)
