// A kernel that calls through a pointer can reach the function that another kernel stores, also
// where the runtime has doubts about only one of them, as here over an import.
// REQUIRES: ptx, cuda-test-driver
// RUN: rm -rf %t && %opencl_c -O2 %s -o - | llvm-spirv - -o %t.spv --spirv-ext=+SPV_INTEL_function_pointers
// RUN: %test_driver SPIRV_BRIDGE_KERNEL_CACHE=%t spirv-device run %t.spv --kernel invoke --arg 'u64[1]' --arg 'i32[1]'
// RUN: grep -r 987654 %t
#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable
typedef struct {
  int (*Get)(void);
} Object;
void abort(void);
static int get(void) { return 987654; }
kernel void store(global Object *To) { To->Get = get; }
kernel void invoke(global Object *From, global int *Out) {
  if (*Out)
    abort();
  *Out = From->Get();
}
