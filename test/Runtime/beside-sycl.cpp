// One program uses DPC++'s SYCL and this runtime, and they agree on the aspects
// that both answer, but for `image`.
//
// REQUIRES: dpcpp, intel-cpu
// RUN: %icpx -fsycl -I %root/include %s -o %t -L %lib -lspirv-bridge-runtime \
// RUN:   -Wl,-rpath,%lib -Wl,--allow-shlib-undefined
// RUN: %intel_cpu %intel_libs %t | FileCheck %s --match-full-lines
// CHECK: differences: image

#include "spirv-bridge/runtime/runtime.hpp"

#include <iostream>
#include <sycl/sycl.hpp>

namespace bridge = spirv_bridge::runtime;

int main() {
  const sycl::device Theirs(sycl::cpu_selector_v);
  const bridge::device Ours(bridge::cpu_selector_v);
  std::cout << "differences:";
  for (unsigned Number = 0; Number <= 41; ++Number) {
    const std::string Name = to_string(bridge::aspect(Number));
    if (Name.rfind("ext_oneapi_", 0) != 0 &&
        Ours.has(bridge::aspect(Number)) != Theirs.has(sycl::aspect(Number)))
      std::cout << ' ' << Name;
  }
  std::cout << '\n';
}
