// How an error travels from deep in a translation to the public entry point,
// which catches it. It never reaches the library's caller as an exception.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BINARY_FAILURE_H
#define SPIRV_BRIDGE_BINARY_FAILURE_H

#include <stdexcept>

namespace spirv_bridge {

struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A failure whose message already says where it happened.
struct LocatedFailure : Failure {
  using Failure::Failure;
};

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_BINARY_FAILURE_H
