// clang's HIP driver finds llvm-spirv on PATH, and passes it its own flags.
// DEFINE: %{hip} = clang -x hip --offload=spirv64 --cuda-device-only -nogpuinc -nogpulib \
// DEFINE:   --no-gpu-bundle-output -O2 %s -o %t.spv
// RUN: %{hip} -### 2>&1 | FileCheck %s --check-prefix=DRIVER
// DRIVER: llvm-spirv{{.*}} "--spirv-max-version=1.1"

// RUN: %{hip}
// RUN: llvm-spirv --spirv-validate --spirv-tools-dis %t.spv | FileCheck %s
// CHECK: Version: 1.{{[01]}}
// CHECK: Generator: Khronos; 0
// CHECK: OpEntryPoint Kernel %{{.*}} "scale"
// CHECK: OpFMul

extern "C" __attribute__((global)) void scale(float *Data, int Count, float By) {
  for (int I = 0; I < Count; ++I)
    Data[I] *= By;
}
