; RUN: llvm-spirv %s --spirv-ext=+SPV_INTEL_subgroup_requirements -o %t.spv
; RUN: llvm-spirv -to-text %t.spv -o - | FileCheck %s
; RUN: llvm-spirv -r -S %t.spv -o - | FileCheck %s --check-prefix=BACK

target triple = "spir64"

; CHECK: Capability SubgroupRequirementsINTEL
; CHECK: ExecutionMode [[#]] 6446 0
; CHECK-NOT: ExecutionMode
; BACK: @primary(){{.*}} !intel_reqd_sub_group_size ![[#SIZE:]]
; BACK: ![[#SIZE]] = !{i32 -1}
define spir_kernel void @primary() !intel_reqd_sub_group_size !{i32 -1} {
  ret void
}
define spir_kernel void @automatic() !intel_reqd_sub_group_size !{!"automatic"} {
  ret void
}
