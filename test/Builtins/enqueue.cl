// The builtins that clang spells itself: pipes, address casts and enqueueing.
//
// RUN: clang -cl-std=CL2.0 --target=spir64 -O0 -c -emit-llvm %s -o %t.bc
// RUN: llvm-spirv %t.bc --spirv-validate -o %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s
// RUN: llvm-spirv -r -S --spirv-target-env=CL2.0 %t.spv -o - | FileCheck %s --check-prefix=CL20
// RUN: llvm-spirv -r %t.spv -o - | llvm-spirv --spirv-validate --spirv-tools-dis | FileCheck %s --check-prefix=AGAIN

// AGAIN-NOT: LinkageAttributes {{.*}} Import
// AGAIN: OpEnqueueKernel

// CHECK: OpReadPipe %uint {{.*}} %uint_8 %uint_8
// CHECK: OpGroupReserveWritePipePackets {{.*}} %uint_3 %{{[0-9]+}} %uint_5 %uint_8 %uint_8
// CHECK: OpReservedWritePipe
// CHECK: OpCommitWritePipe
// CHECK: OpGetNumPipePackets
// CL20: @__read_pipe_2(
// CL20: @__sub_group_reserve_write_pipe(
// CL20: @__write_pipe_4(
// CL20: @__commit_write_pipe(
// CL20: @__get_pipe_num_packets_ro(
uint pipes(read_only pipe long In, write_only pipe long Out, long *Packet) {
  read_pipe(In, Packet);
  reserve_id_t Id = sub_group_reserve_write_pipe(Out, 5);
  write_pipe(Out, Id, 1, Packet);
  commit_write_pipe(Out, Id);
  return get_pipe_num_packets(In);
}

// CHECK: OpGenericCastToPtrExplicit {{.*}} Workgroup
// CL20: call spir_func ptr addrspace(3) @__to_local(
local int *narrow(int *P) { return to_local(P); }

// CHECK: OpBuildNDRange %{{.*}} %ulong_20 %ulong_30 %ulong_10
// CHECK: OpEnqueueKernel {{.*}} %uint_24 %uint_8{{$}}
// CHECK: OpEnqueueKernel {{.*}} %uint_16 %uint_8 %{{[0-9]+}} %{{[0-9]+}}{{$}}
// CHECK: OpGetKernelNDrangeSubGroupCount
// CL20: @_Z10ndrange_1Dmmm(ptr sret(%struct.ndrange_t) %{{.*}}, i64 10, i64 20, i64 30)
// CL20: @__enqueue_kernel_basic({{.*}} @__enqueue_block_invoke_kernel
// CL20: @__enqueue_kernel_events_varargs({{.*}} @__enqueue_block_invoke_2_kernel {{.*}}, i32 2, ptr %block_sizes)
// CL20: @__get_kernel_sub_group_count_for_ndrange_impl(
uint enqueue(global int *P, clk_event_t *Events) {
  ndrange_t Range = ndrange_1D(10, 20, 30);
  enqueue_kernel(get_default_queue(), 0, Range, ^{ *P = 1; });
  enqueue_kernel(get_default_queue(), 0, Range, 1, Events, Events + 1,
                 ^(local void *A, local void *B){}, 4U, 8U);
  return get_kernel_sub_group_count_for_ndrange(Range, ^{});
}
