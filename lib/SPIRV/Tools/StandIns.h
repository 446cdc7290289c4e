// SPIRV-Tools stops at the first token that it does not know, such as those of
// SPV_INTEL_hw_thread_queries. These put tokens that it knows in their place.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_TOOLS_STANDINS_H
#define SPIRV_BRIDGE_TOOLS_STANDINS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace spirv_bridge {

/// For spirv-as: writes capabilities and builtins as numbers, `!6134`.
std::string numberUnpublishedTokens(llvm::StringRef Assembly);

/// For spirv-dis, whose output then goes to restoreNames with the same Binary.
llvm::Expected<std::vector<uint32_t>>
standInsForPrinting(llvm::StringRef Binary);
llvm::Expected<std::string> restoreNames(llvm::StringRef Assembly,
                                         llvm::StringRef Binary);

/// For spirv-val: the queries become a core builtin of the same type.
llvm::Expected<std::vector<uint32_t>>
standInsForValidation(llvm::StringRef Binary);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_TOOLS_STANDINS_H
