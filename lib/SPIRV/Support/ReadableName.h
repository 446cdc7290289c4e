// How a message names a function or a variable.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_SUPPORT_READABLENAME_H
#define SPIRV_BRIDGE_SUPPORT_READABLENAME_H

#include "llvm/IR/Value.h"

namespace spirv_bridge {

/// The demangled name. A kernel keeps the name that launches it: demangled, a
/// SYCL kernel's would be "typeinfo name for" a class.
std::string readableName(const llvm::Value &Symbol);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_SUPPORT_READABLENAME_H
