// Device code for `clang++ -fsycl`, which has no SYCL headers: the builtins are
// declared by their SPIR-V names.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "scratch.h"

// NOLINTBEGIN(readability-identifier-naming)
unsigned __spirv_BuiltInGlobalHWThreadIDINTEL();
unsigned long __spirv_BuiltInGlobalInvocationId(int Dimension);
unsigned __spirv_BuiltInSubgroupLocalInvocationId();
[[clang::convergent]] unsigned __spirv_GroupIAdd(int Scope, int Operation,
                                                 unsigned Value);
// NOLINTEND(readability-identifier-naming)

static void run(Accumulate Args) {
  constexpr int SubGroup = 3, Reduce = 0;
  unsigned Value = Args.Input[__spirv_BuiltInGlobalInvocationId(0)];
  unsigned Sum = __spirv_GroupIAdd(SubGroup, Reduce, Value);

  // No other running sub-group has this slot, so no atomic is needed.
  unsigned Slot = __spirv_BuiltInGlobalHWThreadIDINTEL();
  if (__spirv_BuiltInSubgroupLocalInvocationId() == 0 && Slot < Args.Slots)
    Args.Scratch[Slot] += Sum;
}

static void run(DoubleInHalf Args) {
  float &Element = Args.Data[__spirv_BuiltInGlobalInvocationId(0)];
  auto Half = static_cast<_Float16>(Element);
  Element = Half + Half;
}

/// The kernel is named after its argument's type: `_ZTS10Accumulate`.
template <typename Arguments>
[[clang::sycl_kernel_entry_point(Arguments)]] void kernel(Arguments Args) {
  run(Args);
}

void instantiateKernels() {
  kernel(Accumulate{});
  kernel(DoubleInHalf{});
}
