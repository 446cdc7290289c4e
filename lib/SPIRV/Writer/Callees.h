// Tells, once per declaration, which functions stand for instructions, and what
// those instructions want their pointer operands to point to.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_WRITER_CALLEES_H
#define SPIRV_BRIDGE_WRITER_CALLEES_H

#include "Binary/Opcodes.h"
#include "Builtins/Pointees.h"

#include "llvm/ADT/DenseMap.h"

namespace spirv_bridge {

struct BuiltinCallee : SPIRVBuiltin {
  llvm::SmallVector<ParamType, 4> Params;
  /// For each parameter, what the table and the name say that it points to.
  llvm::SmallVector<KnownPointee, 4> Pointees = {};
  /// Nothing unless the name gives the sign of an image's texels.
  std::optional<bool> HasUnsignedTexels = {};

  /// What argument Index of Call must point to, if that is known.
  KnownPointee pointeeOf(const llvm::CallInst &Call, unsigned Index) const;
  /// What the pointer that Call returns must point to; null if anything will
  /// do.
  llvm::Type *resultPointee(const llvm::CallInst &Call) const;
  /// Whether the first two pointers, the result included, share a pointee that
  /// may be any.
  bool pairsPointers() const;
};

class Callees {
public:
  Callees(const llvm::Module &M, ModuleClasses &Classes);

  /// Null for an ordinary function, and for a null F.
  const BuiltinCallee *builtin(const llvm::Function *F) const {
    auto Found = Builtins.find(F);
    return Found == Builtins.end() ? nullptr : &Found->second;
  }

  bool isCallOf(const llvm::Value *V, spv::Op Opcode) const;

private:
  llvm::DenseMap<const llvm::Function *, BuiltinCallee> Builtins;
};

/// The value that an atomic builtin reads or writes.
llvm::Type *atomicValueType(const llvm::CallInst &Call, spv::Op Opcode);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_WRITER_CALLEES_H
