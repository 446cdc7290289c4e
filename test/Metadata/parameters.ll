; Metadata with an entry for each parameter of a kernel.
; RUN: llvm-spirv %s -preserve-ocl-kernel-arg-type-metadata-through-string -o %t.spv \
; RUN:   --spirv-ext=+SPV_INTEL_fpga_buffer_location,+SPV_INTEL_runtime_aligned,+SPV_INTEL_fpga_argument_interfaces
; RUN: spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=Conduit
; RUN: llvm-spirv -r -S %t.spv -o - | FileCheck %s --check-prefix=BACK
; RUN: llvm-spirv %s -o - | spirv-dis | FileCheck %s --check-prefix=PLAIN --implicit-check-not=ALTERA --implicit-check-not=kernel_arg

target triple = "spir64"

; CHECK-DAG: OpString "kernel_arg_type.k.pixel*,int*,uint,"
; CHECK-DAG: OpString "kernel_arg_type_qual.k.volatile restrict,const,,"
; CHECK-DAG: OpDecorate %in Volatile
; CHECK-DAG: OpDecorate %in FuncParamAttr NoAlias
; CHECK-DAG: OpDecorate %in FuncParamAttr RuntimeAlignedALTERA
; CHECK-DAG: OpDecorate %out BufferLocationALTERA 7
; CHECK-DAG: OpDecorate %out MMHostInterfaceReadWriteModeALTERA WriteOnly
; CHECK-DAG: OpDecorate %n StableKernelArgumentALTERA
; PLAIN: OpDecorate %in Volatile
; BACK: @k({{.*}} !kernel_arg_buffer_location ![[#PLACES:]] !kernel_arg_runtime_aligned ![[#ALIGNED:]] !spirv.ParameterDecorations
; BACK-DAG: ![[#PLACES]] = !{i32 -1, i32 7, i32 -1}
; BACK-DAG: ![[#ALIGNED]] = !{i1 true, i1 false, i1 false}
; BACK-DAG: !{i32 6180, i32 1}
; BACK-DAG: !{i32 6183}
define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n)
    !kernel_arg_type !{!"pixel*", !"int*", !"uint"}
    !kernel_arg_type_qual !{!"volatile restrict", !"const", !""}
    !kernel_arg_buffer_location !{i32 -1, i32 7, i32 9}
    !kernel_arg_runtime_aligned !{i1 true, i1 false}
    !spirv.ParameterDecorations !{!{}, !{!{i32 6180, i32 1}}, !{!{i32 6183, i32 1}, !{i32 6175, i32 0}}} {
  ret void
}
