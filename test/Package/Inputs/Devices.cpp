// Links the installed runtime. A machine may have no device.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spirv-bridge/runtime/runtime.hpp"

#include <cstdio>

int main() {
  std::printf("%zu devices\n",
              spirv_bridge::runtime::device::get_devices().size());
}
