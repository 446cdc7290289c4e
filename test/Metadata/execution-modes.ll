; Execution modes that IR spells as a kernel's metadata.
; RUN: llvm-spirv %s --spirv-ext=+SPV_INTEL_kernel_attributes,+SPV_INTEL_maximum_registers -o %t.spv
; RUN: spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefixes=CORE,EXT
; RUN: llvm-spirv -r -S %t.spv -o %t.ll
; RUN: FileCheck %s --check-prefix=BACK < %t.ll
; RUN: llvm-spirv %t.ll --spirv-ext=+SPV_INTEL_kernel_attributes,+SPV_INTEL_maximum_registers -o - \
; RUN:   | spirv-dis | FileCheck %s --check-prefixes=CORE,EXT

; Hints go without their extension, but a required size does not go quietly.
; RUN: llvm-spirv %s -o - | spirv-dis | FileCheck %s --check-prefixes=CORE --implicit-check-not=INTEL
; RUN: not llvm-spirv %s --spirv-max-version=1.0 -o %t.spv 2>&1 | FileCheck %s --check-prefix=OLD
; OLD: SubgroupSize requires SPIR-V 1.1

target triple = "spir64"

; CORE:      OpExecutionMode [[SIZES:%[a-z_0-9]+]] LocalSize 8 4 1
; CORE-NEXT: OpExecutionMode [[SIZES]] LocalSizeHint 2 1 1
; CORE-NEXT: OpExecutionMode [[SIZES]] VecTypeHint 196612
; CORE-NEXT: OpExecutionMode [[SIZES]] SubgroupSize 16
; BACK: @sizes(){{.*}} !reqd_work_group_size ![[#SIZE:]] !work_group_size_hint ![[#HINT:]] !vec_type_hint ![[#VECTOR:]] !intel_reqd_sub_group_size ![[#SUB:]]
define spir_kernel void @sizes() !reqd_work_group_size !{i64 8, i64 4} !work_group_size_hint !{i32 2} !vec_type_hint !{<3 x half> poison, i32 0} !intel_reqd_sub_group_size !{i32 16} {
  ret void
}

; EXT-NEXT: OpExecutionMode [[FPGA:%[a-z_0-9]+]] MaxWorkgroupSizeINTEL 64 1 1
; EXT-NEXT: OpExecutionMode [[FPGA]] MaxWorkDimINTEL 0
; EXT-NEXT: OpExecutionMode [[FPGA]] NoGlobalOffsetINTEL
; EXT-NEXT: OpExecutionMode [[FPGA]] NumSIMDWorkitemsINTEL 4
; EXT-NEXT: OpExecutionMode [[FPGA]] SchedulerTargetFmaxMhzINTEL 480
; EXT-NEXT: OpExecutionMode [[FPGA]] StreamingInterfaceINTEL 1
; BACK: @fpga(){{.*}} !max_work_group_size !{{.*}} !no_global_work_offset !{{.*}} !max_global_work_dim !{{.*}} !num_simd_work_items !{{.*}} !scheduler_target_fmax_mhz !{{.*}} !ip_interface ![[#STREAM:]]
define spir_kernel void @fpga() !max_work_group_size !{i32 64} !max_global_work_dim !{i32 0} !no_global_work_offset !{} !num_simd_work_items !{i32 4} !scheduler_target_fmax_mhz !{i32 480} !ip_interface !{!"streaming", !"stall_free_return"} {
  ret void
}

; EXT-NEXT: OpExecutionMode %{{.*}} RegisterMapInterfaceINTEL 0
; EXT-NEXT: OpExecutionMode %{{.*}} MaximumRegistersINTEL 256
; EXT-NEXT: OpExecutionModeId %{{.*}} MaximumRegistersIdINTEL %uint_128
; EXT-NEXT: OpExecutionMode %{{.*}} NamedMaximumRegistersINTEL AutoINTEL
; The mode 2 means the large file, not two registers.
; CORE-NOT: MaximumRegisters
; CORE: OpDecorate %{{.*}} UserSemantic "num-thread-per-eu 4"
define spir_kernel void @large() !RegisterAllocMode !{i32 2} {
  ret void
}
define spir_kernel void @counted() !MaximumRegisters !{i32 256} !ip_interface !{!"csr"} {
  ret void
}
define spir_kernel void @by_id() !MaximumRegisters !{!{i32 128}} {
  ret void
}
define spir_kernel void @named() !RegisterAllocMode !{!"AutoINTEL"} {
  ret void
}

; BACK-DAG: ![[#SIZE]] = !{i32 8, i32 4, i32 1}
; BACK-DAG: ![[#HINT]] = !{i32 2, i32 1, i32 1}
; BACK-DAG: ![[#VECTOR]] = !{<3 x half> poison, i32 1}
; BACK-DAG: ![[#SUB]] = !{i32 16}
; BACK-DAG: ![[#STREAM]] = !{!"streaming", !"stall_free_return"}
; BACK-DAG: !{ptr @named, i32 6463, !"AutoINTEL"}
