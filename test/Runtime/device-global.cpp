// SYCL's device_global runs, with and without image scope, from its initial
// value.
//
// REQUIRES: dpcpp, intel-cpu, pocl
// DEFINE: %{translate} = llvm-spirv --spirv-ext=+SPV_INTEL_global_variable_decorations
// RUN: %icpx -std=c++20 -fsycl -fsycl-device-only %s -o %t.bc
// RUN: %{translate} %t.bc -o %t.spv
// DEFINE: %{run} = spirv-device run --arg 'i32[4]'
// RUN: %intel_cpu %{run} %t.spv | FileCheck %s
// RUN: %pocl %{run} %t.spv | FileCheck %s
// RUN: llvm-spirv -r %t.spv -o - | %{translate} - -o %t.again.spv
// RUN: %pocl %{run} %t.again.spv | FileCheck %s
// CHECK: arg 0: 1 2 5 7
//
// Without the record, the types tell which variables hold a pointer.
// RUN: %{translate} %t.bc --spirv-record-requirements=false -o %t.bare.spv
// RUN: %pocl %{run} %t.bare.spv | FileCheck %s
// RUN: %dpcpp/bin/compiler/%{translate} %t.bc -o %t.theirs.spv
// RUN: %intel_cpu %{run} %t.theirs.spv | FileCheck %s

#include <sycl/sycl.hpp>

namespace ex = sycl::ext::oneapi::experimental;

struct alignas(32) Padded {
  char Value;
};

ex::device_global<int> Plain;
ex::device_global<long[3]> Table{1, 2, 3};
ex::device_global<int, decltype(ex::properties{ex::device_image_scope})> Scoped{
    5};
static ex::device_global<Padded> Hidden{Padded{7}};

void submit(sycl::queue &Queue, int *Out) {
  Queue.single_task([=] {
    Out[0] = ++Plain.get();
    Out[1] = Table[1]++;
    Out[2] = Scoped.get()++;
    Out[3] = Hidden.get().Value++;
  });
}
