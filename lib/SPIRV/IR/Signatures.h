// Changes the parameters of functions, and the calls to match.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_IR_SIGNATURES_H
#define SPIRV_BRIDGE_IR_SIGNATURES_H

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"

namespace spirv_bridge {

using FunctionSet = llvm::SmallSetVector<llvm::Function *, 8>;

/// The calls that name F and have its type.
llvm::SmallVector<llvm::CallInst *> callsOf(llvm::Function &F);

/// Adds each function from which direct calls lead to one in the set.
void addCallers(FunctionSet &Functions);

/// Moves F's name, body, attributes and uses to a new function of type Ty.
/// The caller replaces the uses of F's arguments and then erases F.
llvm::Function *moveToSignature(llvm::Function &F, llvm::FunctionType *Ty);

/// Replaces F by a function that is not variadic and takes a Ty after F's
/// parameters. Each call then needs redirectCall.
llvm::Function &appendParameter(llvm::Function &F, llvm::Type *Ty);

/// Replaces Call by a call of Callee with as many of its arguments as fit,
/// and then Last, unless that is null.
void redirectCall(llvm::CallInst &Call, llvm::Function &Callee,
                  llvm::Value *Last);

/// A call with the callee's convention and the attributes of its parameters.
llvm::CallInst &callAsDeclared(llvm::Function &Callee,
                               llvm::ArrayRef<llvm::Value *> Args,
                               llvm::IRBuilderBase &B);

/// Ends B's block with a call of Callee and a return of its result.
llvm::CallInst &returnCallOf(llvm::Function &Callee,
                             llvm::ArrayRef<llvm::Value *> Args,
                             llvm::IRBuilderBase &B);

inline constexpr llvm::StringLiteral BodySuffix = ".body";

/// Moves F's body and its direct calls to a new internal function, whose
/// signature is then free to change. F stays for the host, for other modules
/// and for pointers; it only calls the new function.
llvm::Function &separateBody(llvm::Function &F);

/// Hands a value of type Ty down calls. Source gives the value for a function
/// that makes it itself, as a kernel may; for null, the function is replaced by
/// one that takes the value as its last parameter. Such a function must have
/// all its callers in the set (see addCallers), and no call through a pointer.
/// Returns the value in each function, in the order of the set.
llvm::MapVector<llvm::Function *, llvm::Value *>
passHiddenParameter(const FunctionSet &Functions, llvm::Type *Ty,
                    llvm::function_ref<llvm::Value *(llvm::Function &)> Source);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_IR_SIGNATURES_H
