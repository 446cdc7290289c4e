// Changes to a function's control flow that leave each work-item's own path as
// it is, and only add places where paths meet.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_PTX_WARPS_FLOW_H
#define SPIRV_BRIDGE_PTX_WARPS_FLOW_H

#include "Warps/Warps.h"

#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/Dominators.h"

namespace spirv_bridge::ptx {

struct Edge {
  llvm::BasicBlock *From;
  unsigned Index;

  llvm::BasicBlock *to() const {
    return From->getTerminator()->getSuccessor(Index);
  }
};
using Edges = llvm::SmallVector<Edge>;

/// The edges out of Block whose ends Keep accepts.
Edges edgesFrom(llvm::BasicBlock *Block,
                llvm::function_ref<bool(llvm::BasicBlock *)> Keep);

/// A producer may give a loop of several entries a header that chooses among
/// them, whose rounds are not the program's iterations. This takes it away.
void restoreLoopEntries(llvm::Function &F);

class Flow {
public:
  explicit Flow(llvm::Function &F) : F(F) { analyze(); }

  /// Leads the edges through one new block, which sends each work-item on to
  /// where it was going. Values may then no longer dominate their uses.
  llvm::BasicBlock *funnel(llvm::ArrayRef<Edge> Through);
  void restoreDominance();

  /// Gives each loop around one of the Meetings a single way in, and a single
  /// way back that ends in no branch, so that lanes can agree on an iteration.
  /// Whole has the blocks that the whole sub-group must reach together.
  void simplifyLoops(const BlockSet &Meetings, const BlockSet &Whole);

  bool isHeader(const llvm::BasicBlock *Block) const {
    const llvm::Cycle *Loop = Cycles.getCycle(Block);
    return Loop && Loop->getHeader() == Block;
  }

  llvm::DominatorTree Dominators;
  llvm::CycleInfo Cycles;

private:
  void analyze();

  llvm::Function &F;
  BlockSet Funnels;
};

} // namespace spirv_bridge::ptx

#endif // SPIRV_BRIDGE_PTX_WARPS_FLOW_H
