// Integer instructions of SPIR-V that IR spells with several of its own. The
// callers check the types.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_IR_EXPANSIONS_H
#define SPIRV_BRIDGE_IR_EXPANSIONS_H

#include "Binary/Grammar.h"

#include "llvm/IR/IRBuilder.h"

namespace spirv_bridge {

/// Integers of the same width, in as many lanes.
llvm::Type *integersLike(llvm::Type *Ty);

/// Of integers or of floating-point numbers, from the first lane on.
llvm::Value *sumOfLanes(llvm::IRBuilderBase &B, llvm::Value *Vector);

/// What the opcode of an integer dot product says.
struct IntegerDot {
  /// Nothing for another instruction.
  static std::optional<IntegerDot> of(spv::Op Opcode);
  /// Each operand is a vector, or four bytes in an i32.
  llvm::Value *expand(llvm::IRBuilderBase &B, llvm::Value *Left,
                      llvm::Value *Right, llvm::Type *Result) const;

  bool LeftIsSigned, RightIsSigned;
  /// Whether the product is then added to a third operand, with saturation.
  bool Accumulates;
};

/// Whether Pair is a structure of two members of the type Integers.
bool isPairOf(const llvm::Type *Pair, llvm::Type *Integers);
llvm::Value *makePair(llvm::IRBuilderBase &B, llvm::Type *Pair,
                      llvm::Value *First, llvm::Value *Second);

/// OpIAddCarry or OpISubBorrow.
llvm::Value *withCarry(llvm::IRBuilderBase &B, spv::Op Opcode, llvm::Type *Pair,
                       llvm::Value *Left, llvm::Value *Right);

/// In twice the width of the factors.
llvm::Value *wideProduct(llvm::IRBuilderBase &B, llvm::Value *Left,
                         llvm::Value *Right, bool IsSigned);
llvm::Value *highHalf(llvm::IRBuilderBase &B, llvm::Value *Wide);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_IR_EXPANSIONS_H
