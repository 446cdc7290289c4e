// Loops with several entries, and the values that a change of edges strands.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_IR_IRREDUCIBLELOOPS_H
#define SPIRV_BRIDGE_IR_IRREDUCIBLELOOPS_H

#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"

namespace spirv_bridge {

/// Gives each loop one entry. Every block must be reachable. Returns whether
/// there was a loop with more.
bool makeReducible(llvm::Function &F, llvm::IRBuilderBase &B);

/// Passes Definition through memory to the uses that it does not dominate.
void restoreDominance(llvm::Instruction &Definition,
                      const llvm::DominatorTree &Dominators,
                      llvm::IRBuilderBase &B);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_IR_IRREDUCIBLELOOPS_H
