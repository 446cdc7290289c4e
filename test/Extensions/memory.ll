; Extensions for pointers, images and pipes.
; RUN: %{both-ways}

; WITHOUT-DAG: SPV_EXT_relaxed_printf_string_address_space: refused
; WITHOUT-DAG: SPV_INTEL_bindless_images: refused
; WITHOUT-DAG: SPV_INTEL_blocking_pipes: done without
; WITHOUT-DAG: SPV_INTEL_function_pointers: refused
; WITHOUT-DAG: SPV_INTEL_masked_gather_scatter: done without
; WITHOUT-DAG: SPV_INTEL_predicated_io: refused
; WITHOUT-DAG: SPV_INTEL_task_sequence: done without
; WITHOUT-DAG: SPV_INTEL_usm_storage_classes: done without
; WITHOUT-DAG: SPV_INTEL_variable_length_array: refused

target triple = "spir64"

%image = type target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)
%pipe = type target("spirv.Pipe", 0)
%tasks = type target("spirv.TaskSequenceINTEL")

define internal spir_func i32 @twice(i32 %n) {
  %sum = add i32 %n, %n
  ret i32 %sum
}

; SPIRV: ConstantFunctionPointerINTEL
define spir_func void @access(ptr addrspace(5) %device, i1 %c, i64 %n, ptr addrspace(4) %text, %pipe %in) {
; SPIRV: PtrCastToCrossWorkgroupINTEL
; BACK: addrspacecast ptr addrspace(5) %device to ptr addrspace(1)
  %p = addrspacecast ptr addrspace(5) %device to ptr addrspace(1)
; SPIRV: PredicatedLoadINTEL
; BACK: __spirv_PredicatedLoadINTEL{{.*}}(ptr addrspace(1) %p, i1 %c, i32 7)
  %maybe = call spir_func i32 @__spirv_PredicatedLoadINTEL(ptr addrspace(1) %p, i1 %c, i32 7)
; SPIRV: PredicatedStoreINTEL {{.*}} 2 4
; BACK: __spirv_PredicatedStoreINTEL{{.*}}(ptr addrspace(1) %p, i32 %maybe, i1 %c, i32 2, i32 4)
  call spir_func void @__spirv_PredicatedStoreINTEL(ptr addrspace(1) %p, i32 %maybe, i1 %c, i32 2, i32 4)
; SPIRV: SaveMemoryINTEL
; SPIRV: VariableLengthArrayINTEL
; SPIRV: RestoreMemoryINTEL
; BACK: %top = call ptr @llvm.stacksave
; BACK: alloca float, i64 %n
; BACK: @llvm.stackrestore.p0(ptr %top)
  %top = call ptr @llvm.stacksave.p0()
  %array = alloca float, i64 %n
  call void @llvm.stackrestore.p0(ptr %top)
; SPIRV: FunctionPointerCallINTEL
; BACK: %callee = select i1 %c, ptr @twice, ptr null
; BACK: call spir_func i32 %callee(i32 %maybe)
  %callee = select i1 %c, ptr @twice, ptr null
  %result = call spir_func i32 %callee(i32 %maybe)
; SPIRV: ExtInst {{.*}} printf
; BACK: printf{{.*}}(ptr addrspace(4) %text, i32 %result)
  %count = call spir_func i32 @__spirv_ocl_printf(ptr addrspace(4) %text, i32 %result)
; SPIRV: ConvertHandleToImageINTEL
; BACK: target("spirv.Image", {{.*}}__spirv_ConvertHandleToImageINTEL{{.*}}(i64 %n)
  %picture = call spir_func %image @__spirv_ConvertHandleToImageINTEL(i64 %n)
; SPIRV: ReadPipeBlockingINTEL
; BACK: __spirv_ReadPipeBlockingINTEL{{.*}} %in, ptr addrspace(4) %text, i32 1, i32 1)
  call spir_func void @__spirv_ReadPipeBlockingINTEL(%pipe %in, ptr addrspace(4) %text, i32 1, i32 1)
  ret void
}

; SPIRV: MaskedGatherINTEL
; BACK: @llvm.masked.gather.v2i32.v2p1(<2 x ptr addrspace(1)> {{align 4 %places|%places, i32 4}}, <2 x i1> %mask,
define spir_func <2 x i32> @gather(<2 x ptr addrspace(1)> %places, <2 x i1> %mask) {
  %values = call <2 x i32> @llvm.masked.gather.v2i32.v2p1(<2 x ptr addrspace(1)> %places, i32 4, <2 x i1> %mask, <2 x i32> zeroinitializer)
  ret <2 x i32> %values
}
declare <2 x i32> @llvm.masked.gather.v2i32.v2p1(<2 x ptr addrspace(1)>, i32, <2 x i1>, <2 x i32>)

define spir_func i32 @later() {
; SPIRV: TaskSequenceCreateINTEL
; BACK: __spirv_TaskSequenceCreateINTEL{{.*}}(ptr @twice, i32 2, i32 1, i32 4, i32 8)
  %queue = call spir_func %tasks @__spirv_TaskSequenceCreateINTEL(ptr @twice, i32 2, i32 1, i32 4, i32 8)
; SPIRV: TaskSequenceAsyncINTEL
; BACK: __spirv_TaskSequenceAsyncINTEL{{.*}} %queue, i32 21)
  call spir_func void @__spirv_TaskSequenceAsyncINTEL(%tasks %queue, i32 21)
; SPIRV: TaskSequenceGetINTEL
; BACK: i32 @{{.*}}__spirv_TaskSequenceGetINTEL
  %answer = call spir_func i32 @__spirv_TaskSequenceGetINTEL(%tasks %queue)
  ret i32 %answer
}

; A struct is returned in memory.
; SPIRV: TaskSequenceGetINTEL [[#]] [[#PAIR:]]
; SPIRV-NEXT: Store [[#]] [[#PAIR]]
; BACK: call spir_func void @{{.*}}__spirv_TaskSequenceGetINTEL{{.*}}(ptr sret(%pair) %out, target(
%pair = type { i32, float }
define spir_func void @both(ptr sret(%pair) %out, %tasks %queue) {
  call spir_func void @_Z28__spirv_TaskSequenceGetINTELPv(ptr sret(%pair) %out, %tasks %queue)
  ret void
}

declare spir_func void @_Z28__spirv_TaskSequenceGetINTELPv(ptr sret(%pair), %tasks)
declare spir_func i32 @__spirv_PredicatedLoadINTEL(ptr addrspace(1), i1, i32)
declare spir_func void @__spirv_PredicatedStoreINTEL(ptr addrspace(1), i32, i1, i32, i32)
declare spir_func i32 @__spirv_ocl_printf(ptr addrspace(4), i32)
declare spir_func %image @__spirv_ConvertHandleToImageINTEL(i64)
declare spir_func void @__spirv_ReadPipeBlockingINTEL(%pipe, ptr addrspace(4), i32, i32)
declare spir_func %tasks @__spirv_TaskSequenceCreateINTEL(ptr, i32, i32, i32, i32)
declare spir_func void @__spirv_TaskSequenceAsyncINTEL(%tasks, i32)
declare spir_func i32 @__spirv_TaskSequenceGetINTEL(%tasks)
