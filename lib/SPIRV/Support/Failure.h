// Reporting errors and warnings about LLVM IR.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_SUPPORT_FAILURE_H
#define SPIRV_BRIDGE_SUPPORT_FAILURE_H

#include "Binary/Failure.h"
#include "Binary/Grammar.h"

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace llvm {
class Type;
class Value;
} // namespace llvm

namespace spirv_bridge {

[[noreturn]] void fail(const llvm::Twine &Cause);

/// Names the function or variable that Where is or lies in, and the source
/// line if there is debug info.
[[noreturn]] void fail(const llvm::Value &Where, const llvm::Twine &Cause);

/// The message that fail(Where, Cause) gives, for warnings.
std::string locate(const llvm::Value &Where, const llvm::Twine &Cause);

/// Says that What needs the extension, and how to allow it.
std::string needsExtension(const llvm::Twine &What, spv::Extension Ext);

std::string toString(const llvm::Type &Ty);

/// Runs Body, which returns an Error or an Expected, at the library's border.
template <typename Function>
auto catchFailure(Function Body) -> decltype(Body()) {
  try {
    return Body();
  } catch (const std::exception &Caught) {
    return llvm::createStringError(llvm::Twine(Caught.what()));
  }
}

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_SUPPORT_FAILURE_H
