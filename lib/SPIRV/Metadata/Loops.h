// Loop controls: !llvm.loop on the back edge of a loop in IR, and OpLoopMerge
// or OpLoopControlINTEL in its header in SPIR-V.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_METADATA_LOOPS_H
#define SPIRV_BRIDGE_METADATA_LOOPS_H

#include "Metadata/Settings.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"

namespace spirv_bridge {

// prepareLoops marks the terminators of a loop's three special blocks with one
// node of the loop's own, whose operand is its !llvm.loop. A loop that gets
// OpLoopControlINTEL has only the first mark.
inline constexpr llvm::StringLiteral LoopHeaderKind = "spirv.loop.header";
inline constexpr llvm::StringLiteral LoopContinueKind = "spirv.loop.continue";
inline constexpr llvm::StringLiteral LoopMergeKind = "spirv.loop.merge";

/// Whether a !llvm.loop says anything that B may write.
bool hasLoopControls(const llvm::MDNode &Hints, const ModuleBuilder &B);

class LoopWriter {
public:
  explicit LoopWriter(Writer &W);
  void beginFunction(const llvm::Function &F);
  void beforeBranch(const llvm::BasicBlock &BB);

private:
  void addDependencies(const llvm::MDNode &Hint, Words &Pairs);

  Writer &W;
  unsigned HeaderKind, ContinueKind, MergeKind;
  const llvm::Function *Current = nullptr;
  llvm::DenseMap<const llvm::MDNode *, const llvm::BasicBlock *> Continues,
      Merges;
  /// The arrays of each index group; filled when first needed.
  std::optional<llvm::DenseMap<const llvm::MDNode *,
                               llvm::SmallSetVector<const llvm::Value *, 2>>>
      Arrays;
};

class LoopReader {
public:
  explicit LoopReader(Reader &R) : R(R) {}
  void readControl(spv::Instruction Inst, llvm::Instruction &Branch);
  void finishFunction() { Loops.reset(); }

private:
  llvm::Loop *loopOf(llvm::BasicBlock &BB);
  void readDependencies(std::span<const Word> Pairs, llvm::Loop &L,
                        llvm::SmallVectorImpl<llvm::Metadata *> &Hints);

  Reader &R;
  /// Found when first needed.
  std::optional<llvm::LoopInfo> Loops;
};

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_METADATA_LOOPS_H
