// The metadata that gives the size of a kernel's sub-groups.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_SUPPORT_SUBGROUPSIZE_H
#define SPIRV_BRIDGE_SUPPORT_SUBGROUPSIZE_H

#include "llvm/ADT/StringRef.h"

namespace spirv_bridge {

/// Two names for one thing. Only Intel's also takes names and negative codes.
inline constexpr llvm::StringLiteral SubgroupSizeKinds[] = {
    "intel_reqd_sub_group_size", "reqd_sub_group_size"};

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_SUPPORT_SUBGROUPSIZE_H
