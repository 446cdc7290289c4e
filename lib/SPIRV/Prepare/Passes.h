// What each file of this folder offers to the others.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_PREPARE_PASSES_H
#define SPIRV_BRIDGE_PREPARE_PASSES_H

#include "spirv-bridge/Options.h"

#include "llvm/IR/Module.h"

namespace spirv_bridge {

// Annotations.cpp: both move each text into metadata of AnnotationKind.
void prepareAnnotationCalls(llvm::Function &Intrinsic,
                            const WriteOptions &Opts);
void prepareGlobalAnnotations(llvm::Module &M);

// CacheControls.cpp
void prepareCacheControls(llvm::Module &M, const WriteOptions &Opts);
/// Makes an alias of Pointer right before Place, to carry the cache controls of
/// the access that Access is an operand of.
llvm::Instruction *isolatePointer(llvm::Value *Pointer,
                                  llvm::Instruction &Place,
                                  const llvm::Use &Access);

// FPBuiltins.cpp
inline constexpr llvm::StringLiteral FPBuiltinPrefix = "llvm.fpbuiltin.";
void lowerFPBuiltin(llvm::Function &Intrinsic, const WriteOptions &Opts);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_PREPARE_PASSES_H
