// Offers the runtime under sycl::, for a program that has no other SYCL.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_SYCL_HPP
#define SPIRV_BRIDGE_RUNTIME_SYCL_HPP

#include "spirv-bridge/runtime/runtime.hpp"

#define SYCL_EXT_ONEAPI_QUEUE_PRIORITY 1
#define SYCL_EXT_ONEAPI_PLATFORM_DEVICE_INDEX 1

namespace sycl {
using namespace ::spirv_bridge::runtime;
} // namespace sycl

#endif
