// listSpecConstants, for a module that has been indexed.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_TOOLS_SPECCONSTANTS_H
#define SPIRV_BRIDGE_TOOLS_SPECCONSTANTS_H

#include "Module/Index.h"
#include "spirv-bridge/Binary.h"

namespace spirv_bridge {

/// Throws Failure.
std::vector<SpecConstant> specConstantsOf(const spv::Index &Module);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_TOOLS_SPECCONSTANTS_H
