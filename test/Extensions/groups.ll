; Extensions for what the work-items of a group do together.
; RUN: %{both-ways}

; WITHOUT-DAG: SPV_INTEL_2d_block_io: refused
; WITHOUT-DAG: SPV_INTEL_device_barrier: done without
; WITHOUT-DAG: SPV_INTEL_device_side_avc_motion_estimation: refused
; WITHOUT-DAG: SPV_INTEL_media_block_io: refused
; WITHOUT-DAG: SPV_INTEL_split_barrier: refused
; WITHOUT-DAG: SPV_INTEL_subgroup_buffer_prefetch: refused
; WITHOUT-DAG: SPV_INTEL_subgroup_matrix_multiply_accumulate: refused
; WITHOUT-DAG: SPV_INTEL_subgroup_matrix_multiply_accumulate_float4: refused
; WITHOUT-DAG: SPV_INTEL_subgroup_matrix_multiply_accumulate_float8: refused
; WITHOUT-DAG: SPV_INTEL_subgroup_scaled_matrix_multiply_accumulate: refused
; WITHOUT-DAG: SPV_KHR_shader_clock: refused
; WITHOUT-DAG: SPV_KHR_subgroup_rotate: refused
; WITHOUT-DAG: SPV_KHR_uniform_group_instructions: refused

target triple = "spir64"

%image = type target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)

; SPIRV: Capability DeviceBarrierINTEL
; SPIRV: Label
define spir_func void @together(i32 %n, ptr addrspace(1) %p, ptr %own, <2 x i32> %at, %image %frame) {
; SPIRV: ControlBarrierArriveINTEL
; BACK: @_Z33__spirv_ControlBarrierArriveINTELiii(i32 2, i32 2, i32 260)
  call spir_func void @_Z33__spirv_ControlBarrierArriveINTELiii(i32 2, i32 2, i32 260)
; SPIRV: ControlBarrierWaitINTEL
; BACK: @_Z31__spirv_ControlBarrierWaitINTELiii(i32 2, i32 2, i32 258)
  call spir_func void @_Z31__spirv_ControlBarrierWaitINTELiii(i32 2, i32 2, i32 258)
; SPIRV: ControlBarrier {{[0-9]}}
; BACK: @_Z22__spirv_ControlBarrieriii(i32 1, i32 1, i32 528)
  call spir_func void @_Z22__spirv_ControlBarrieriii(i32 1, i32 1, i32 528)
; SPIRV: GroupIMulKHR
; BACK: @_Z20__spirv_GroupIMulKHRiii(i32 2, i32 1, i32 %n)
  %product = call spir_func i32 @_Z20__spirv_GroupIMulKHRiii(i32 2, i32 1, i32 %n)
; SPIRV: GroupNonUniformRotateKHR
; BACK: @{{.*}}__spirv_GroupNonUniformRotateKHR{{.*}}(i32 3, i32 %product, i32 1)
  %next = call spir_func i32 @_Z16sub_group_rotateii(i32 %product, i32 1)
; SPIRV: ReadClockKHR
; BACK: i64 @{{.*}}__spirv_ReadClockKHR{{.*}}(i32 3)
  %now = call spir_func i64 @_Z20clock_read_sub_groupv()
; SPIRV: SubgroupBlockPrefetchINTEL
; BACK: @{{.*}}__spirv_SubgroupBlockPrefetchINTEL{{.*}}(ptr addrspace(1) %p, i32 4)
  call spir_func void @_Z34__spirv_SubgroupBlockPrefetchINTELPU3AS1hj(ptr addrspace(1) %p, i32 4)
; SPIRV: Subgroup2DBlockLoadINTEL
; BACK: @{{.*}}__spirv_Subgroup2DBlockLoadINTEL{{.*}}(i32 1, i32 16, i32 8, i32 1, ptr addrspace(1) %p, i32 64, i32 %n, i32 64, <2 x i32> %at, ptr %own)
  call spir_func void @__spirv_Subgroup2DBlockLoadINTEL(i32 1, i32 16, i32 8, i32 1, ptr addrspace(1) %p, i32 64, i32 %n, i32 64, <2 x i32> %at, ptr %own)
; SPIRV: SubgroupImageMediaBlockReadINTEL
; BACK: @{{.*}}__spirv_SubgroupImageMediaBlockReadINTEL{{.*}} %frame, <2 x i32> %at, i32 4, i32 2)
  %block = call spir_func i32 @__spirv_SubgroupImageMediaBlockReadINTEL(%image %frame, <2 x i32> %at, i32 4, i32 2)
; SPIRV: SubgroupAvcMceGetDefaultInterDirectionPenaltyINTEL
; BACK: @{{.*}}__spirv_SubgroupAvcMceGetDefaultInterDirectionPenaltyINTEL{{.*}}(i8 1, i8 2)
  %penalty = call spir_func i8 @_Z59intel_sub_group_avc_mce_get_default_inter_direction_penaltyhh(i8 1, i8 2)
  ret void
}

define spir_func void @multiply(i16 %a, <8 x i32> %b, float %c, i8 %scale) {
; SPIRV: SubgroupMatrixMultiplyAccumulateINTEL {{.*}} 49152
; BACK: @{{.*}}__spirv_SubgroupMatrixMultiplyAccumulateINTEL{{.*}}(i32 32, i16 %a, <8 x i32> %b, float %c, i32 49152)
  %float8 = call spir_func float @__spirv_SubgroupMatrixMultiplyAccumulateINTEL(i32 32, i16 %a, <8 x i32> %b, float %c, i32 49152)
; SPIRV: SubgroupScaledMatrixMultiplyAccumulateINTEL {{.*}} 3932160
; BACK: @{{.*}}__spirv_SubgroupScaledMatrixMultiplyAccumulateINTEL{{.*}}, i8 %scale, i8 %scale, i32 3932160)
  %float4 = call spir_func float @__spirv_SubgroupScaledMatrixMultiplyAccumulateINTEL(i32 64, i16 %a, <8 x i32> %b, float %c, i8 %scale, i8 %scale, i32 3932160)
  ret void
}

declare spir_func void @_Z33__spirv_ControlBarrierArriveINTELiii(i32, i32, i32)
declare spir_func void @_Z31__spirv_ControlBarrierWaitINTELiii(i32, i32, i32)
declare spir_func void @_Z22__spirv_ControlBarrieriii(i32, i32, i32)
declare spir_func i32 @_Z20__spirv_GroupIMulKHRiii(i32, i32, i32)
declare spir_func i32 @_Z16sub_group_rotateii(i32, i32)
declare spir_func i64 @_Z20clock_read_sub_groupv()
declare spir_func void @_Z34__spirv_SubgroupBlockPrefetchINTELPU3AS1hj(ptr addrspace(1), i32)
declare spir_func void @__spirv_Subgroup2DBlockLoadINTEL(i32, i32, i32, i32, ptr addrspace(1), i32, i32, i32, <2 x i32>, ptr)
declare spir_func i32 @__spirv_SubgroupImageMediaBlockReadINTEL(%image, <2 x i32>, i32, i32)
declare spir_func i8 @_Z59intel_sub_group_avc_mce_get_default_inter_direction_penaltyhh(i8, i8)
declare spir_func float @__spirv_SubgroupMatrixMultiplyAccumulateINTEL(i32, i16, <8 x i32>, float, i32)
declare spir_func float @__spirv_SubgroupScaledMatrixMultiplyAccumulateINTEL(i32, i16, <8 x i32>, float, i8, i8, i32)
