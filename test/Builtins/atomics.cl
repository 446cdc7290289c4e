// Orders, scopes and fence flags get SPIR-V's numbers, and OpenCL's again.
//
// RUN: clang -cl-std=CL2.0 --target=spir64 -O1 -c -emit-llvm %s -o %t.bc
// RUN: llvm-spirv %t.bc --spirv-validate -o %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s
// RUN: llvm-spirv -r -S --spirv-target-env=CL2.0 %t.spv -o - | FileCheck %s --check-prefix=CL20
// RUN: llvm-spirv -r -S %t.spv -o - | FileCheck %s --check-prefix=CL12

// A function of OpenCL 1.x is atomic among all who can see the memory.
// CHECK: OpAtomicUMin %uint %{{[0-9]+}} %uint_1 %uint_512 %uint_7
// CHECK: OpAtomicCompareExchange %uint %{{[0-9]+}} %uint_2 %uint_256 %uint_256 %uint_9 %uint_8
// CL12: @_Z10atomic_minPU3AS1Vjj(ptr addrspace(1) %{{.*}}, i32 7)
// CL12: @_Z14atomic_cmpxchgPU3AS3Viii(ptr addrspace(3) %{{.*}}, i32 8, i32 9)
// CL20: @_Z25atomic_fetch_min_explicitPU3AS4VU7_Atomicjj12memory_order12memory_scope({{.*}}, i32 7, i32 0, i32 2)
// CL20: store i32 8, ptr %expected
// CL20: @_Z39atomic_compare_exchange_strong_explicit{{.*}}, i32 9, i32 0, i32 0, i32 1)
void legacy(global uint *G, local int *L) {
  atomic_min(G, 7U);
  atomic_cmpxchg(L, 8, 9);
}

// CHECK: OpAtomicLoad %uint %{{[0-9]+}} %uint_3 %uint_770
// CHECK: OpAtomicStore %{{[0-9]+}} %uint_1 %uint_784
// CL12: @_Z20atomic_load_explicit
// CL12: @_Z21atomic_store_explicit
// CL20: @_Z20atomic_load_explicit{{.*}}, i32 2, i32 4)
// CL20: @_Z21atomic_store_explicit{{.*}}, i32 5, i32 2)
void ordered(atomic_int *A) {
  atomic_store(A, atomic_load_explicit(A, memory_order_acquire,
                                       memory_scope_sub_group));
}

// CHECK: OpControlBarrier %uint_2 %uint_2 %uint_784
// CHECK: OpControlBarrier %uint_3 %uint_1 %uint_0
// CHECK: OpMemoryBarrier %uint_0 %uint_2052
// CL12: @_Z7barrierj(i32 3)
// CL12: @_Z17sub_group_barrierj(i32 0)
// CL12: @_Z22atomic_work_item_fencej12memory_order12memory_scope(i32 4, i32 3, i32 3)
// CL20: @_Z18work_group_barrierj12memory_scope(i32 3, i32 1)
// CL20: @_Z17sub_group_barrierj12memory_scope(i32 0, i32 2)
// CL20: @_Z22atomic_work_item_fencej12memory_order12memory_scope(i32 4, i32 3, i32 3)
void fences(void) {
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  sub_group_barrier(0, memory_scope_device);
  atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_release,
                         memory_scope_all_svm_devices);
}

// CHECK: %[[SEMANTICS:[0-9]+]] = OpBitwiseOr %uint %{{[0-9]+}} %uint_768
// CHECK: OpAtomicIAdd %uint %{{[0-9]+}} %{{[0-9]+}} %[[SEMANTICS]] %uint_1
// CL20: define {{.*}} @variable(
// CL20: @_Z25atomic_fetch_add_explicit{{.*}}, i32 1, i32 %{{[0-9]+}}, i32 %{{[0-9]+}})
void variable(atomic_int *A, memory_order Order, memory_scope Scope) {
  atomic_fetch_add_explicit(A, 1, Order, Scope);
}
