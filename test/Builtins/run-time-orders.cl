// Flags, orders and scopes that are known only at run time keep their values,
// which inlining then shows. A value that means nothing becomes the strongest.
//
// RUN: clang -cl-std=CL2.0 --target=spir64 -O1 -Xclang -disable-llvm-passes -c -emit-llvm %s -o %t.bc
// RUN: llvm-spirv %t.bc --spirv-validate -o %t.spv
// DEFINE: %{fold} = opt -S -passes='inline,sroa,instsimplify'
// RUN: llvm-spirv -r --spirv-target-env=SPV-IR %t.spv -o - | %{fold} | FileCheck %s --check-prefix=SPIRV
// RUN: llvm-spirv -r --spirv-target-env=CL2.0 %t.spv -o - | %{fold} | FileCheck %s

static __attribute__((always_inline)) void fence(uint Flags, int Order,
                                                 int Scope) {
  atomic_work_item_fence(Flags, Order, Scope);
}

void all_values(void) {
  // SPIRV: MemoryBarrier{{.*}}(i32 4, i32 2050)
  // CHECK: work_item_fence{{.*}}(i32 4, i32 2, i32 0)
  fence(CLK_IMAGE_MEM_FENCE, memory_order_acquire, memory_scope_work_item);
  // SPIRV: MemoryBarrier{{.*}}(i32 2, i32 260)
  // CHECK: work_item_fence{{.*}}(i32 1, i32 3, i32 1)
  fence(CLK_LOCAL_MEM_FENCE, memory_order_release, memory_scope_work_group);
  // SPIRV: MemoryBarrier{{.*}}(i32 1, i32 520)
  // CHECK: work_item_fence{{.*}}(i32 2, i32 4, i32 2)
  fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device);
  // SPIRV: MemoryBarrier{{.*}}(i32 3, i32 768)
  // CHECK: work_item_fence{{.*}}(i32 3, i32 0, i32 4)
  fence(3, memory_order_relaxed, memory_scope_sub_group);
  // SPIRV: MemoryBarrier{{.*}}(i32 0, i32 2832)
  // CHECK: work_item_fence{{.*}}(i32 7, i32 5, i32 3)
  fence(7, 99, 99);
}
