// Work-item functions, and those that a group performs together.
//
// RUN: clang -cl-std=CL2.0 --target=spir64 -O1 -c -emit-llvm %s -o %t.bc
// RUN: llvm-spirv %t.bc --spirv-validate -o %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s
// RUN: llvm-spirv -r -S --spirv-target-env=CL2.0 %t.spv -o - | FileCheck %s --check-prefix=CL20

// CHECK: %[[SIZES:[0-9]+]] = OpLoad %v3ulong %__spirv_BuiltInGlobalSize
// CHECK: OpCompositeExtract %ulong %[[SIZES]] 2
// CL20: call spir_func i64 @_Z15get_global_sizej(i32 2)
size_t third(void) { return get_global_size(2); }

// Past the third dimension, a size is 1.
// CHECK: OpReturnValue %ulong_1
size_t fourth(void) { return get_global_size(3); }

// CHECK: %[[EXISTS:[0-9]+]] = OpULessThan %bool %{{[0-9]+}} %uint_3
// CHECK: %[[ID:[0-9]+]] = OpVectorExtractDynamic
// CHECK: OpSelect %ulong %[[EXISTS]] %[[ID]] %ulong_0
// CL20: call spir_func i64 @_Z12get_local_idj(i32 %
size_t anyDimension(uint D) { return get_local_id(D); }

// CHECK: OpGroupUMax %uint %uint_2 ExclusiveScan
// CHECK: OpGroupNonUniformSMin %uint %uint_3 ClusteredReduce %{{[0-9]+}} %uint_4
// CHECK: OpGroupNonUniformLogicalXor %bool %uint_3 InclusiveScan
// CHECK: OpGroupBroadcast %uint %uint_2
// CL20: @_Z29work_group_scan_exclusive_maxj(
// CL20: @_Z30sub_group_clustered_reduce_minij(i32 %{{.*}}, i32 4)
// CL20: @_Z48sub_group_non_uniform_scan_inclusive_logical_xori(
// CL20: @_Z20work_group_broadcastjmm(i32 %{{.*}}, i64 5, i64 6)
int collectives(uint U) {
  int I = work_group_scan_exclusive_max(U);
  I = sub_group_clustered_reduce_min(I, 4U);
  I = sub_group_non_uniform_scan_inclusive_logical_xor(I);
  return work_group_broadcast(I, 5, 6);
}

// CHECK: OpGroupAsyncCopy %{{.*}} %uint_2 %{{[0-9]+}} %{{[0-9]+}} %ulong_9 %ulong_1
// CHECK: OpGroupWaitEvents %uint_2 %uint_1
// CL20: @_Z29async_work_group_strided_copyPU3AS3Dv4_fPU3AS1KS_mm9ocl_event({{.*}}, i64 9, i64 1,
// CL20: @_Z17wait_group_eventsiPU3AS49ocl_event(i32 1,
void copy(local float4 *To, global float4 *From) {
  event_t Done = async_work_group_copy(To, From, 9, 0);
  wait_group_events(1, &Done);
}

// Untyped pointers leave the element's size to an operand.
// RUN: llvm-spirv %t.bc --spirv-ext=+SPV_KHR_untyped_pointers --spirv-tools-dis | FileCheck %s --check-prefix=UNTYPED
// UNTYPED: OpUntypedGroupAsyncCopyKHR {{.*}} %uint_16 %ulong_9 %ulong_1
// UNTYPED: OpUntypedPrefetchKHR %{{[0-9]+}} %ulong_48
void fetch(global float4 *From) { prefetch(From, 3); }
