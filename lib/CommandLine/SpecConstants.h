// The values of --spec-const.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_COMMANDLINE_SPECCONSTANTS_H
#define SPIRV_BRIDGE_COMMANDLINE_SPECCONSTANTS_H

#include "spirv-bridge/Binary.h"

namespace spirv_bridge::command_line {

/// Turns "ID:TYPE:VALUE ..." into the bits for each id. Throws Failure if an
/// item does not fit the module's constants.
std::map<uint32_t, uint64_t>
parseSpecConstants(llvm::StringRef Items,
                   llvm::ArrayRef<SpecConstant> InModule);

} // namespace spirv_bridge::command_line

#endif // SPIRV_BRIDGE_COMMANDLINE_SPECCONSTANTS_H
