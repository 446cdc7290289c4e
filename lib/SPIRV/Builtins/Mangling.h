// Reading and writing the Itanium names of builtin functions.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BUILTINS_MANGLING_H
#define SPIRV_BRIDGE_BUILTINS_MANGLING_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace llvm {
class CallInst;
class Function;
class FunctionType;
class IRBuilderBase;
class Module;
class Type;
class Value;
} // namespace llvm

namespace spirv_bridge {

/// A parameter's type, with what a mangled name says beyond the IR type.
struct ParamType {
  /// A pointer whose pointee is known is a TypedPointerType.
  llvm::Type *Ty = nullptr;
  /// Of an integer, of a vector's elements or of a pointee.
  bool IsUnsigned = false;
  /// Of a pointee.
  bool IsConst = false, IsVolatile = false, IsAtomic = false;
  /// The qualified name of an enum or class to mangle instead of Ty or of its
  /// pointee. That of a template's instance ends in "<...>".
  llvm::StringRef Spelling = {};
  /// Whether this was read from a mangled name, rather than from the IR alone.
  bool IsMangled = false;
};

/// "sin" for `_Z3sinf`, also for a template; Symbol itself if it is not
/// mangled; empty for a name in a namespace. Cheap: it parses no types.
llvm::StringRef unmangledName(llvm::StringRef Symbol);

/// One entry per IR parameter of F. Where the name says nothing that can be
/// used, the entry holds the IR type. A pointer to a class has only its
/// Spelling, which ModuleClasses can look up.
llvm::SmallVector<ParamType, 4> demangleParams(const llvm::Function &F);

/// Only the name of a template's instance gives a result.
ParamType demangleResult(const llvm::Function &F);

std::string mangle(llvm::StringRef Name, llvm::ArrayRef<ParamType> Params,
                   bool IsVariadic = false);

/// Ty, or the opaque pointer for a TypedPointerType.
llvm::Type *irType(llvm::Type *Ty);

/// Finds or adds a spir_func declaration. If Symbol is taken by something
/// else, the declaration's name gets a suffix.
llvm::Function *declareFunction(llvm::Module &M, llvm::StringRef Symbol,
                                llvm::FunctionType *Ty);

/// A call with the callee's convention and attributes.
llvm::CallInst *callFunction(llvm::IRBuilderBase &B, llvm::Function *Callee,
                             llvm::ArrayRef<llvm::Value *> Args);

/// Calls the spir_func builtin Name, declaring it on first use. Without
/// Params, it is mangled from the arguments' IR types.
llvm::CallInst *callBuiltin(llvm::IRBuilderBase &B, llvm::StringRef Name,
                            llvm::Type *Result,
                            llvm::ArrayRef<llvm::Value *> Args,
                            llvm::ArrayRef<ParamType> Params = {});

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_BUILTINS_MANGLING_H
