// Tells, once per declaration, which functions stand for instructions, and what
// those instructions want their pointer operands to point to.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_WRITER_CALLEES_H
#define SPIRV_BRIDGE_WRITER_CALLEES_H

#include "Builtins/Builtins.h"
#include "Builtins/Mangling.h"

#include "llvm/ADT/DenseMap.h"

namespace llvm {
class CallInst;
class TargetExtType;
} // namespace llvm

namespace spirv_bridge {

struct BuiltinCallee : SPIRVBuiltin {
  llvm::SmallVector<ParamType, 4> Params;

  /// What argument Index of Call must point to; null if anything will do.
  llvm::Type *pointeeOf(const llvm::CallInst &Call, unsigned Index) const;
  /// The same for the pointer that Call returns.
  llvm::Type *resultPointee(const llvm::CallInst &Call) const;
  /// Whether the first two pointers, the result included, share their pointee.
  bool pairsPointers() const;
  /// Whether the size of the pointee decides what the instruction does, so that
  /// neither an inferred type nor an untyped pointer may stand in for it.
  bool measuresPointee() const;
};

class Callees {
public:
  explicit Callees(const llvm::Module &M);

  /// Null for an ordinary function, and for a null F.
  const BuiltinCallee *builtin(const llvm::Function *F) const {
    auto Found = Builtins.find(F);
    return Found == Builtins.end() ? nullptr : &Found->second;
  }

  bool isCallOf(const llvm::Value *V, spv::Op Opcode) const;

private:
  llvm::DenseMap<const llvm::Function *, BuiltinCallee> Builtins;
};

bool isAtomic(spv::Op Opcode);

/// Null unless Ty is a cooperative matrix.
llvm::TargetExtType *asMatrix(llvm::Type *Ty);

/// The value that an atomic builtin reads or writes.
llvm::Type *atomicValueType(const llvm::CallInst &Call, spv::Op Opcode);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_WRITER_CALLEES_H
