// Builds IR for NVPTX: its registers, inline PTX, and the loops and
// branches that lowerings need.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_PTX_BUILDER_H
#define SPIRV_BRIDGE_PTX_BUILDER_H

#include "llvm/IR/IRBuilder.h"

namespace spirv_bridge::ptx {

inline constexpr unsigned WarpSize = 32;

/// These are the only inline PTX that has neither operands nor a result.
inline bool isBarrierOrFence(const llvm::Instruction &I) {
  const auto *Call = llvm::dyn_cast<llvm::CallInst>(&I);
  return Call && Call->isInlineAsm() && Call->arg_empty() &&
         I.getType()->isVoidTy();
}

/// Null unless I calls a function that has a body.
inline llvm::Function *definitionCalledBy(const llvm::Instruction &I) {
  const auto *Call = llvm::dyn_cast<llvm::CallInst>(&I);
  llvm::Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && !Callee->isDeclaration() ? Callee : nullptr;
}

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
  /// Sum plus the four products of the bytes of two words.
  Value *dotOfBytes(Value *Left, bool LeftIsSigned, Value *Right,
                    bool RightIsSigned, Value *Sum);
  /// Inline PTX, in which $0 is the result and the arguments follow.
  Value *pure(const llvm::Twine &Text, llvm::Type *Result,
              llvm::ArrayRef<Value *> Args = {});
  /// The same for an instruction that touches memory or other threads.
  Value *effect(const llvm::Twine &Text, llvm::Type *Result,
                llvm::ArrayRef<Value *> Args = {});

  /// A variable in the entry block.
  llvm::AllocaInst *temporary(llvm::Type *Ty);
  void when(Value *Condition, llvm::function_ref<void()> Body);
  /// Runs only one of the two, and gives its value.
  Value *choose(Value *Condition, llvm::function_ref<Value *()> Then,
                llvm::function_ref<Value *()> Else);
  /// Runs Body until it gives false.
  void doWhile(llvm::function_ref<Value *()> Body, bool MayUnroll = false);
  /// Runs Body for Start, Start + Step and so on, while below End.
  void repeat(Value *Start, Value *End, Value *Step,
              llvm::function_ref<void(Value *Index)> Body);
  /// Applies Scalar to each lane of the vectors among Args.
  Value *eachLane(llvm::ArrayRef<Value *> Args,
                  llvm::function_ref<Value *(llvm::ArrayRef<Value *>)> Scalar);

  /// Such as "tid", for one of the three dimensions.
  Value *special(llvm::StringRef Register, unsigned Dimension);
  Value *special(const llvm::Twine &Register);
  Value *linearThreadId();
  Value *threadsInBlock();
  void blockBarrier() { effect("bar.sync 0;", getVoidTy()); }

private:
  llvm::CallInst *assembly(const llvm::Twine &Text, llvm::Type *Result,
                           llvm::ArrayRef<Value *> Args, bool HasEffects);
};

} // namespace spirv_bridge::ptx

#endif // SPIRV_BRIDGE_PTX_BUILDER_H
