// The values of --spec-const.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef LLVM_SPIRV_SPECCONSTANTS_H
#define LLVM_SPIRV_SPECCONSTANTS_H

#include "spirv-bridge/Binary.h"

namespace llvm_spirv {

/// Turns "ID:TYPE:VALUE ..." into the bits for each id. Ends the process if an
/// item does not fit the module's constants.
std::map<uint32_t, uint64_t>
parseSpecConstants(llvm::StringRef Items,
                   llvm::ArrayRef<spirv_bridge::SpecConstant> InModule);

} // namespace llvm_spirv

#endif // LLVM_SPIRV_SPECCONSTANTS_H
