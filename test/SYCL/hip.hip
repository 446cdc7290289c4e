// clang's HIP driver finds llvm-spirv on PATH, and passes it its own flags.
// DEFINE: %{hip} = clang -x hip --cuda-device-only -nogpuinc -nogpulib --no-gpu-bundle-output %s -o %t.spv
// RUN: %{hip} --offload=spirv64 -### 2>&1 | FileCheck %s --check-prefix=DRIVER
// DRIVER: llvm-spirv{{.*}} "--spirv-max-version=1.1"

// DEFINE: %{check} = llvm-spirv --spirv-tools-dis %t.spv | FileCheck %s --check-prefixes
// DEFINE: %{again} = llvm-spirv -r %t.spv -o %t.bc && llvm-spirv --spirv-ext=+all %t.bc -o %t.spv
// RUN: for Level in 0 2; do \
// RUN:   %{hip} --offload=spirv64 -O$Level && %{check}=CHECK,CHIP && %{again} && %{check}=CHECK || exit 1; \
// RUN: done
// CHIP: Version: 1.{{[01]}}
// CHIP: Generator: Khronos; 0

// RUN: %if llvm-22 %{ for Level in 0 2; do \
// RUN:   %{hip} --offload-arch=amdgcnspirv -O$Level && %{check}=CHECK,AMD && \
// RUN:   %{again} && %{check}=CHECK,AMD || exit 1; \
// RUN: done %}
// AMD: Generator: Khronos; 65535

// CHECK: OpEntryPoint Kernel %{{.*}} "scale"
// AMD: OpName %{{.*}} "llvm.cmdline"
// CHECK: FuncParamAttr ByVal
// CHECK: OpConstantFunctionPointerINTEL
// CHECK-DAG: OpFunctionPointerCallINTEL
// CHECK-DAG: OpFMul

#define DEVICE __attribute__((device))

struct Range {
  int Begin, End;
  float By[4];
};

struct Step {
  DEVICE virtual float apply(float X, float By) const = 0;
};
struct Multiply : Step {
  DEVICE float apply(float X, float By) const override { return X * By; }
};

__attribute__((noinline)) DEVICE float run(const Step &S, float X, float By) {
  return S.apply(X, By);
}

extern "C" __attribute__((global)) void scale(float *Data, Range R) {
  for (int I = R.Begin; I < R.End; ++I)
    Data[I] = run(Multiply(), Data[I], R.By[I & 3]);
}
