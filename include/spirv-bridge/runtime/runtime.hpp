// The whole device runtime, in namespace spirv_bridge::runtime. Needs C++17.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_RUNTIME_HPP
#define SPIRV_BRIDGE_RUNTIME_RUNTIME_HPP

#include "spirv-bridge/runtime/device.hpp"
#include "spirv-bridge/runtime/event.hpp"
#include "spirv-bridge/runtime/program.hpp"
#include "spirv-bridge/runtime/queue.hpp"

#endif
