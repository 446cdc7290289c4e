// A decoration can state fast-math flags on only five instructions before
// SPIR-V 1.6, and `afn` on none. So an instruction whose flags say more than
// its decoration gets a second OpName, such as "fast!7f". Drivers take that for
// a name, and unlike an id in a string it survives linking.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_SUPPORT_FASTMATHMARKS_H
#define SPIRV_BRIDGE_SUPPORT_FASTMATHMARKS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/IR/FMF.h"

#include <optional>
#include <string>

namespace spirv_bridge {

std::string formatFastMathMark(llvm::FastMathFlags Flags);

/// Nothing for an ordinary name.
std::optional<llvm::FastMathFlags> parseFastMathMark(llvm::StringRef Name);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_SUPPORT_FASTMATHMARKS_H
