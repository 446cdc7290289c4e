// The IR builder that the passes share. It remembers each instruction that it
// makes, so a pass may emit anything that some pass can lower.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_LEGALIZE_REBUILDER_H
#define SPIRV_BRIDGE_LEGALIZE_REBUILDER_H

#include "Legalize/TypeRules.h"
#include "Support/Failure.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueHandle.h"

namespace spirv_bridge {

using Values = llvm::SmallVector<llvm::Value *, 4>;

class Rebuilder : public llvm::IRBuilder<llvm::ConstantFolder,
                                         llvm::IRBuilderCallbackInserter> {
public:
  Rebuilder(llvm::Module &M, const WriteOptions &Opts);

  llvm::Module &M;
  const llvm::DataLayout &DL;
  const WriteOptions &Opts;
  TypeRules Types;

  /// Instructions that are new or have changed, and must be looked at again.
  std::vector<llvm::WeakVH> Fresh;
  /// The function that stands for an intrinsic, operand for operand.
  llvm::DenseMap<llvm::Function *, llvm::Function *> StandIns;
  /// The copy of each printf format in the constant address space.
  llvm::StringMap<llvm::GlobalVariable *> Formats;
  /// Whether the input had one. A module without is a library.
  const bool HasKernel;
  /// Whether it has been checked that no function pointer crosses an import.
  bool HasCheckedCallees = false;
  /// The functions that others wait for, so that a trap cannot leave them.
  llvm::SmallPtrSet<llvm::Function *, 2> MustReturn;
  /// The helpers of Flow/Traps.cpp, once they are needed.
  llvm::Function *Mark = nullptr, *Halt = nullptr;

  void revisit(llvm::Instruction &I) { Fresh.emplace_back(&I); }
  /// Gives Old's uses and name to New, and erases it.
  void replace(llvm::Instruction &Old, llvm::Value *New);
  /// The replacement for an instruction that has no result.
  llvm::Value *nothing() { return getTrue(); }

  // A few lines of IR can ask for any amount of code, so the passes work on
  // credit: a fixed amount for the module, and more for each instruction in it.

  void earnCredit() { Credit += InstructionsPerInput * StepsPerInstruction; }
  /// A step is a lane or a part that is handled. Instructions are counted as
  /// they are made. Refuses to go on if the credit is used up.
  void spend(uint64_t Steps);
  /// Refuses to take apart a value with more parts than any real program's.
  void checkParts(llvm::Type *Ty, uint64_t Parts);
  /// The same for a vector, whose wide lanes are split in their turn.
  void checkLanes(llvm::Type *Ty);

  /// An integer constant or a splat of it. The value is truncated.
  llvm::Constant *constant(llvm::Type *Ty, int64_t Value);
  llvm::Value *isNegative(llvm::Value *V);
  /// These two leave out an operation on zero.
  llvm::Value *bitOr(llvm::Value *A, llvm::Value *B);
  /// Left, or logically right if Bits is negative.
  llvm::Value *shiftBy(llvm::Value *V, int64_t Bits);
  /// A select that leaves out a constant condition.
  llvm::Value *choose(llvm::Value *Condition, llvm::Value *A, llvm::Value *B);
  llvm::Value *asBits(llvm::Value *V);
  llvm::Value *pair(llvm::Type *Struct, llvm::Value *A, llvm::Value *B);
  /// An intrinsic that is overloaded on its first operand's type alone.
  llvm::Value *intrinsic(llvm::Intrinsic::ID ID,
                         llvm::ArrayRef<llvm::Value *> Args);
  /// A cast that is not folded, not even for a constant.
  llvm::Instruction *convert(llvm::Instruction::CastOps Op, llvm::Value *V,
                             llvm::Type *To);
  void decorate(llvm::Value *V, spv::Decoration Decoration,
                std::optional<uint32_t> Literal = {});

  /// A scalar stands for all its lanes.
  llvm::Value *lane(llvm::Value *V, unsigned Index);
  /// A vector of type Ty, or the only lane if Ty is a scalar.
  llvm::Value *fromLanes(llvm::Type *Ty,
                         llvm::function_ref<llvm::Value *(unsigned)> Lane);
  /// The scalar form of the element-wise instruction I.
  llvm::Value *cloneForLane(llvm::Instruction &I,
                            llvm::ArrayRef<llvm::Value *> Operands);
  llvm::Value *unroll(llvm::Instruction &I);
  /// The vector 0, 1, 2 and so on.
  llvm::Constant *steps(llvm::Type *Ty);

  /// Whether drivers have builtins for the length of Ty.
  bool hasBuiltinsFor(llvm::Type *Ty);
  /// Calls an element-wise builtin, for each lane if it must.
  llvm::Value *builtin(const llvm::Twine &Name, llvm::Type *Result,
                       llvm::ArrayRef<llvm::Value *> Args);
  /// An OpenCL.std instruction whose result has its first operand's type.
  llvm::Value *openCL(llvm::StringRef Name, llvm::ArrayRef<llvm::Value *> Args);

  /// Goes on after the allocas that begin F, with no source location.
  void startOf(llvm::Function &F);
  llvm::AllocaInst *temporary(llvm::Type *Ty, llvm::MaybeAlign Alignment = {});
  llvm::Value *offsetBy(llvm::Value *Pointer, uint64_t Bytes);

  /// Builds `Condition ? Then() : Else()` with branches. They return null if
  /// there is no result.
  llvm::Value *branch(llvm::Value *Condition,
                      llvm::function_ref<llvm::Value *()> Then,
                      llvm::function_ref<llvm::Value *()> Else);
  void when(llvm::Value *Condition, llvm::function_ref<void()> Then);
  /// Builds a loop that runs at least once. Body updates State and returns
  /// whether to go on.
  void repeat(llvm::MutableArrayRef<llvm::Value *> State,
              llvm::function_ref<llvm::Value *()> Body);
  /// Returns a new block with the instructions from the insertion point on.
  /// The current block is left without a terminator.
  llvm::BasicBlock *splitBlock();

private:
  static constexpr int64_t StepsPerInstruction = 16;
  static constexpr int64_t InstructionsPerModule = 1 << 20;
  static constexpr int64_t InstructionsPerInput = 128;

  void moveTo(llvm::BasicBlock *BB, llvm::BasicBlock::iterator Position);

  llvm::StringMap<llvm::DenseMap<llvm::FunctionType *, llvm::Function *>>
      Builtins;
  int64_t Credit = InstructionsPerModule * StepsPerInstruction;
};

/// A constant struct, array or vector of type Ty.
llvm::Constant *withMembers(llvm::Type *Ty,
                            llvm::ArrayRef<llvm::Constant *> Members);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_LEGALIZE_REBUILDER_H
