// Refuses what is past one of SPIR-V's universal limits.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_CORE_LIMITS_H
#define SPIRV_BRIDGE_CORE_LIMITS_H

#include "Binary/Limits.h"
#include "Core/ModuleBuilder.h"

namespace spirv_bridge {

/// What names the things counted, in the plural.
void checkLimit(size_t Count, unsigned Limit, const llvm::Twine &What);

/// For the instructions whose number of operands is limited.
void checkOperandCount(Op Opcode, size_t Count, const WriteOptions &Opts);

void checkNesting(llvm::ArrayRef<Word> Types);
void checkVariableCount(llvm::ArrayRef<Word> Instructions, unsigned Limit,
                        const llvm::Twine &What);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_CORE_LIMITS_H
