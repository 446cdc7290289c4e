// The stages that give warps the behaviour of sub-groups.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_PTX_WARPS_WARPS_H
#define SPIRV_BRIDGE_PTX_WARPS_WARPS_H

#include "IR/Signatures.h"

#include "llvm/IR/Module.h"

namespace spirv_bridge::ptx {

class Builder;

// Sizes.cpp
/// Gives each function one sub-group size, copying those that kernels of
/// several sizes share.
void assignSubGroupSizes(llvm::Module &M);
unsigned subGroupSize(const llvm::Function &F);

// Waiting.cpp
/// Looks for loops that may wait for another work-item, while atomics are still
/// builtins.
void findWaitingKernels(llvm::Module &M);
/// Whether F is, or runs in, a kernel that has such a loop.
bool mayWait(const llvm::Function &F);
/// Whether a fence beyond the sub-group may stand for a barrier in F.
bool wideFencesGather(const llvm::Function &F);

// HardwareThreads.cpp
/// Until claimHardwareThreads, a call of this gives the id of the warp's slot.
inline constexpr llvm::StringLiteral SlotGetter = "spirv.ptx.slot";
llvm::Value *countSlots(Builder &B);
void claimHardwareThreads(llvm::Module &M);

// Convergence.cpp
/// Until trackLanes, a call of this gives the lanes that came the same way. Its
/// operand says that a valid program brings the whole sub-group there.
inline constexpr llvm::StringLiteral LanesGetter = "spirv.ptx.lanes";
void trackLanes(llvm::Module &M);
/// After the optimiser, which removes those that nothing needs.
void lowerBranchVotes(llvm::Module &M);

// Uniformity.cpp
/// Notes that V is the same in all lanes of a warp that compute it together.
llvm::Value *markUniform(llvm::Value *V);
using BlockSet = llvm::SmallPtrSet<const llvm::BasicBlock *, 16>;
/// The blocks at whose ends a warp may part.
BlockSet findDivergentBranches(llvm::Function &F);

inline FunctionSet functionsThatReach(llvm::Function &Getter) {
  FunctionSet Found;
  for (llvm::CallInst *Call : callsOf(Getter))
    Found.insert(Call->getFunction());
  addCallers(Found);
  return Found;
}

} // namespace spirv_bridge::ptx

#endif // SPIRV_BRIDGE_PTX_WARPS_WARPS_H
