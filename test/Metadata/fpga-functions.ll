; RUN: llvm-spirv %s -o %t.spv \
; RUN:   --spirv-ext=+SPV_INTEL_fpga_cluster_attributes,+SPV_INTEL_loop_fuse,+SPV_INTEL_fpga_dsp_control,+SPV_INTEL_fpga_invocation_pipelining_attributes
; RUN: llvm-spirv -to-text %t.spv -o - | FileCheck %s --implicit-check-not='Decorate {{.*}}INTEL'
; RUN: llvm-spirv -r -S %t.spv -o - | FileCheck %s --check-prefix=BACK
; RUN: llvm-spirv %s -o - | spirv-dis | FileCheck %s --check-prefix=PLAIN --implicit-check-not=ALTERA
; PLAIN: %on = OpFunction

target triple = "spir64"

; CHECK: Decorate [[#ON:]] StallEnableINTEL
; CHECK: Decorate [[#ON]] FuseLoopsInFunctionINTEL 2 0
; CHECK: Decorate [[#ON]] InitiationIntervalINTEL 5
; CHECK: Decorate [[#ON]] MaxConcurrencyINTEL 0
; CHECK: Decorate [[#ON]] PipelineEnableINTEL 1
; CHECK: Decorate [[#ON]] MathOpDSPModeINTEL 0 1
; CHECK: Decorate [[#]] StallFreeINTEL
; BACK: @on(){{.*}} !stall_enable ![[#ONE:]] !loop_fuse ![[#FUSE:]] !initiation_interval ![[#FIVE:]] !max_concurrency ![[#ZERO:]]
; BACK-SAME: !pipeline_kernel ![[#ONE]] !prefer_dsp ![[#ZERO]] !propagate_dsp_preference ![[#ONE]]
; BACK: @free(){{.*}} !stall_free ![[#ONE]]
; BACK-DAG: ![[#ONE]] = !{i32 1}
; BACK-DAG: ![[#FUSE]] = !{i32 2, i32 0}
; BACK-DAG: ![[#FIVE]] = !{i32 5}
; BACK-DAG: ![[#ZERO]] = !{i32 0}
define spir_func void @on() !stall_enable !{i32 1} !loop_fuse !{i32 2, i32 0} !initiation_interval !{i32 5} !max_concurrency !{i32 0} !pipeline_kernel !{i32 1} !prefer_dsp !{i32 0} !propagate_dsp_preference !{i32 1} {
  ret void
}
define spir_func void @free() !stall_free !{i32 1} {
  ret void
}
define spir_func void @off() !stall_enable !{i32 0} !initiation_interval !{i32 0} {
  ret void
}
