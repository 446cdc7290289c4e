// Builds IR for NVPTX: its registers, its warp instructions, and the loops and
// branches that lowerings need.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_PTX_BUILDER_H
#define SPIRV_BRIDGE_PTX_BUILDER_H

#include "llvm/IR/IRBuilder.h"

namespace spirv_bridge::ptx {

inline constexpr unsigned WarpSize = 32;
inline constexpr llvm::StringLiteral ActiveMaskName = "llvm.nvvm.activemask";

enum class Shuffle { From, Up, Down, Xor };

class Builder : public llvm::IRBuilder<> {
public:
  using Value = llvm::Value;
  explicit Builder(llvm::Instruction *Before) : IRBuilder(Before) {}

  llvm::Module &module() const { return *GetInsertBlock()->getModule(); }
  /// Calls an intrinsic or a library's function, declaring it on first use.
  Value *call(const llvm::Twine &Name, llvm::Type *Result,
              llvm::ArrayRef<Value *> Args = {});
  /// Calls libdevice's function, such as "fmod", for each lane. The result is
  /// like the first argument, and is computed in float if that has 16 bits.
  Value *libdevice(llvm::StringRef Name, llvm::ArrayRef<Value *> Args);
  /// Inline PTX, in which $0 is the result and the arguments follow.
  Value *pure(const llvm::Twine &Text, llvm::Type *Result,
              llvm::ArrayRef<Value *> Args = {});
  /// The same for an instruction that touches memory or other threads.
  Value *effect(const llvm::Twine &Text, llvm::Type *Result,
                llvm::ArrayRef<Value *> Args = {});

  /// A variable in the entry block.
  llvm::AllocaInst *temporary(llvm::Type *Ty);
  void when(Value *Condition, llvm::function_ref<void()> Body);
  /// Runs Body for Start, Start + Step and so on, while below End.
  void repeat(Value *Start, Value *End, Value *Step,
              llvm::function_ref<void(Value *Index)> Body);
  /// Applies Scalar to each lane of the vectors among Args.
  Value *eachLane(llvm::ArrayRef<Value *> Args,
                  llvm::function_ref<Value *(llvm::ArrayRef<Value *>)> Scalar);

  /// Such as "tid", for one of the three dimensions.
  Value *special(llvm::StringRef Register, unsigned Dimension);
  Value *special(const llvm::Twine &Register);
  Value *lane() { return special("laneid"); }
  Value *linearThreadId();
  Value *threadsInBlock();
  Value *warpsFor(Value *Threads);
  Value *warpInBlock();
  /// Less than WarpSize in the last warp of some blocks.
  Value *lanesInWarp();

  /// Lanes that a short warp lacks count as having exited, so this is right for
  /// it too.
  Value *allLanes() { return getInt32(~0U); }
  Value *activeLanes() { return call(ActiveMaskName, getInt32Ty()); }
  Value *ballot(Value *Lanes, Value *Predicate);
  /// V is a number, a pointer or a vector of them.
  Value *shuffle(Shuffle How, Value *Lanes, Value *V, Value *Operand);
  void blockBarrier() { effect("bar.sync 0;", getVoidTy()); }
  void warpBarrier() {
    call("llvm.nvvm.bar.warp.sync", getVoidTy(), activeLanes());
  }

private:
  llvm::CallInst *assembly(const llvm::Twine &Text, llvm::Type *Result,
                           llvm::ArrayRef<Value *> Args, bool HasEffects);
};

} // namespace spirv_bridge::ptx

#endif // SPIRV_BRIDGE_PTX_BUILDER_H
