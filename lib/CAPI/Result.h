// The border of the C API, which no exception crosses.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_CAPI_RESULT_H
#define SPIRV_BRIDGE_CAPI_RESULT_H

#include "spirv-bridge/spirv-bridge.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallString.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

struct spirv_bridge_result {
  /// On the heap, and so aligned; a null character follows it.
  llvm::SmallString<0> Data;
  std::optional<std::string> Error;
  std::vector<std::string> Warnings;
};

namespace spirv_bridge::capi {

inline constexpr char OutOfMemory[] = "out of memory";

/// What a fatal error of LLVM's throws. It is no std::exception, so that it
/// passes the translator's handlers.
struct FatalError {
  std::string Cause;
};

/// Returns why Work failed, if it did.
std::optional<std::string> attempt(llvm::function_ref<void()> Work);

/// Makes a result or a module, and leaves a failure of Fill in its Error.
template <typename Handle, typename Function>
Handle *create(Function Fill) noexcept {
  try {
    auto Made = std::make_unique<Handle>();
    Made->Error = attempt([&] { Fill(*Made); });
    return Made.release();
  } catch (const std::bad_alloc &) {
    return nullptr;
  }
}

} // namespace spirv_bridge::capi

#endif // SPIRV_BRIDGE_CAPI_RESULT_H
