; The size has a name with Intel's prefix and one without, in both directions.
; RUN: llvm-spirv %s --spirv-validate -o %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s
; RUN: llvm-spirv -r -S %t.spv -o - | FileCheck %s --check-prefix=BACK
; RUN: sed 's/@k()/& !intel_reqd_sub_group_size !{i32 8}/' %s | not llvm-spirv -o %t.spv 2>&1 \
; RUN:   | grep "!intel_reqd_sub_group_size and !reqd_sub_group_size differ"

; CHECK: OpExecutionMode %k SubgroupSize 32
; CHECK: OpString "spirv-bridge.requirements/1 sub-group=32 kernel=k"
; BACK: !intel_reqd_sub_group_size [[SIZE:![0-9]+]] !reqd_sub_group_size [[SIZE]]
; BACK: [[SIZE]] = !{i32 32}
target triple = "spir64"
define spir_kernel void @k() !reqd_sub_group_size !{i32 32} {
  ret void
}
