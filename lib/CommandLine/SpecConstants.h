// The values of --spec-const, which all three tools write alike.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_COMMANDLINE_SPECCONSTANTS_H
#define SPIRV_BRIDGE_COMMANDLINE_SPECCONSTANTS_H

#include "spirv-bridge/Binary.h"

namespace spirv_bridge::command_line {

struct SpecValue {
  uint32_t Id;
  /// The constant's size in bytes, and as many bits as it has.
  uint32_t Size;
  uint64_t Bits;
};

/// Items are `ID=VALUE`, `ID=TYPE:VALUE` or `ID:TYPE:VALUE`, with blanks
/// between them. Throws Failure if one does not fit the module's constants.
std::vector<SpecValue>
parseSpecConstants(llvm::StringRef Items,
                   llvm::ArrayRef<SpecConstant> InModule);

} // namespace spirv_bridge::command_line

#endif // SPIRV_BRIDGE_COMMANDLINE_SPECCONSTANTS_H
