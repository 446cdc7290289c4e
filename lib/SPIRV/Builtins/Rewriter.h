// Replaces the calls of one builtin declaration, in either direction. Names are
// read and written once per declaration, not once per call.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BUILTINS_REWRITER_H
#define SPIRV_BRIDGE_BUILTINS_REWRITER_H

#include "Builtins/Builtins.h"
#include "Builtins/Mangling.h"
#include "Builtins/OpaqueTypes.h"
#include "Builtins/Table.h"
#include "IR/BuiltinCall.h"

#include "llvm/IR/IRBuilder.h"

namespace spirv_bridge {

/// An argument, and how it is to be mangled.
struct Operand {
  llvm::Value *V;
  ParamType Param;

  Operand(llvm::Value *V) : V(V), Param{V->getType()} {}
  Operand(llvm::Value *V, ParamType Param) : V(V), Param(Param) {}

  Operand asUnsigned(bool IsUnsigned = true) const;
  Operand asConst() const;
  Operand spelled(llvm::StringRef Spelling) const;
  /// A null Pointee is void.
  Operand pointingTo(llvm::Type *Pointee) const;
  /// Null if it is unknown.
  llvm::Type *pointee() const;
};
using Operands = llvm::SmallVector<Operand, 8>;

class Rewriter : public BuiltinCall<Rewriter> {
public:
  explicit Rewriter(llvm::Function &Callee);

  /// Replaces each call with what Rewrite returns, unless that is null, and
  /// erases the declaration once it is unused.
  void run(llvm::function_ref<llvm::Value *()> Rewrite);

  unsigned size() const { return Call->arg_size(); }
  llvm::Type *resultType() const { return Call->getType(); }
  llvm::Module &module() const { return *Callee.getParent(); }
  llvm::IntegerType *sizeType() const;

  // The arguments of the current call. Each fails on one of the wrong kind.
  Operand operand(unsigned Index) const;
  Operands operands(unsigned First = 0) const;
  llvm::ArrayRef<llvm::Use> arguments() const {
    return {Call->arg_begin(), Call->arg_end()};
  }
  /// With its pointee.
  Operand pointer(unsigned Index) const;
  ImageType image(unsigned Index) const;
  /// Fails, for the types of the call, unless Condition holds.
  void require(bool Condition) const;

  template <typename T> llvm::ConstantInt *word(T Value) {
    return B.getInt32(spv::Word(Value));
  }
  /// A variable in the entry block.
  llvm::AllocaInst *temporary(llvm::Type *Ty, const llvm::Twine &Name = "");
  llvm::Value *toGeneric(llvm::Value *Pointer);

  llvm::CallInst *spirv(const SPIRVBuiltin &Builtin, llvm::Type *Result,
                        llvm::ArrayRef<Operand> Args);
  llvm::CallInst *spirv(spv::Op Opcode, llvm::Type *Result,
                        llvm::ArrayRef<Operand> Args) {
    return spirv(SPIRVBuiltin{Opcode}, Result, Args);
  }
  /// Calls a function by name. It is mangled if it is an OpenCL C overload or
  /// a `__spirv_` function.
  llvm::CallInst *call(const llvm::Twine &Name, llvm::Type *Result,
                       llvm::ArrayRef<Operand> Args);

  llvm::Function &Callee;
  const llvm::SmallVector<ParamType, 4> Params;
  llvm::IRBuilder<> B;
  llvm::CallInst *Call = nullptr;

private:
  struct Declared {
    std::string Name;
    spv::Op Opcode;
    llvm::Function *F;
  };
  llvm::Function *findDeclared(llvm::StringRef Name, spv::Op Opcode,
                               llvm::Type *Result,
                               llvm::ArrayRef<Operand> Args) const;
  llvm::CallInst *emit(llvm::Function *F, llvm::ArrayRef<Operand> Args);
  void replaceCall(llvm::Value *Replacement);

  llvm::SmallVector<Declared, 2> Declarations;
  llvm::CallInst *LastEmitted = nullptr;
};

/// 1 for a scalar.
unsigned lanesOf(const llvm::Type *Ty);

/// The number that ends the name of a builtin for vectors; empty for a scalar.
std::string lanesSuffix(const llvm::Type *Ty);

/// Element for one lane, else a vector.
llvm::Type *vectorOf(llvm::Type *Element, unsigned Lanes);

/// The first lanes of Vector; any beyond its end are poison.
llvm::Value *resize(llvm::IRBuilderBase &B, llvm::Value *Vector,
                    unsigned Lanes);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_BUILTINS_REWRITER_H
