// The base of the two functions that read printf's format on the device.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_PTX_PRINTROUTINE_H
#define SPIRV_BRIDGE_PTX_PRINTROUTINE_H

#include "Lowering.h"

namespace spirv_bridge::ptx {

/// Builds a function that takes an array of items and their number, and returns
/// what printf does. An item is two words, as in a record of ptx.h, but every
/// pointer is an address. The format is the first.
class PrintRoutine {
public:
  using Value = llvm::Value;
  explicit PrintRoutine(llvm::Function &F);

  /// Calls the routine of this name in place of a printf. If the module does
  /// not have it yet, Build gives it its body.
  static Value *call(Lowering &L, llvm::StringRef Name,
                     llvm::function_ref<void(llvm::Function &)> Build);

protected:
  /// The letters that end a conversion.
  static constexpr llvm::StringLiteral Conversions = "aAcdeEfFgGinopsuxX";

  static uint64_t itemBits(uint32_t Argument, uint16_t Kind, uint16_t Bits);

  llvm::AllocaInst *variable(Value *Start);
  Value *get(llvm::AllocaInst *Variable) {
    return B.CreateLoad(Variable->getAllocatedType(), Variable);
  }
  void add(llvm::AllocaInst *Variable, Value *More) {
    B.CreateStore(B.CreateAdd(get(Variable), More), Variable);
  }
  void each(Value *End, llvm::function_ref<void(Value *Index)> Body) {
    B.repeat(B.getInt64(0), End, B.getInt64(1), Body);
  }
  /// Runs Step until it gives true.
  void until(llvm::function_ref<Value *()> Step);
  void finish(Value *HasFailed);

  /// The address of an item's first or second word.
  Value *item(Value *Index, unsigned Half);
  Value *argumentOf(Value *Index) {
    return B.CreateLoad(B.getInt32Ty(), item(Index, 0));
  }
  Value *kindOf(Value *Index) { return halfWordOf(Index, 32); }
  Value *bitsOf(Value *Index) { return halfWordOf(Index, 48); }
  Value *valueOf(Value *Index) { return B.CreateLoad(Word, item(Index, 1)); }

  /// A string is its address as a number.
  Value *letterAt(Value *String, Value *Index);
  Value *lengthOf(Value *String);
  Value *isOneOf(Value *Letter, llvm::StringRef Letters);

  Builder B;
  llvm::Type *Word;
  Value *Items, *NumItems;

private:
  Value *halfWordOf(Value *Index, unsigned Shift) {
    return B.CreateTrunc(
        B.CreateLShr(B.CreateLoad(Word, item(Index, 0)), Shift),
        B.getInt16Ty());
  }
};

/// A constant string as the kernel's own, which then needs no variable of the
/// program's. Any other is returned as it is.
llvm::Value *copyOfText(llvm::IRBuilderBase &B, llvm::Value *String);

/// Lowers a printf whose format is known only at run time to CUDA's vprintf.
llvm::Value *printChosenFormat(Lowering &L);

} // namespace spirv_bridge::ptx

#endif // SPIRV_BRIDGE_PTX_PRINTROUTINE_H
