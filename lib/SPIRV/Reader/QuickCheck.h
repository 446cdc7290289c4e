// Shows that an ordinary module is valid for a fraction of what LLVM's verifier
// costs. Most of what that checks in a body, the reader has checked before it
// built each instruction. An answer of false only means that the verifier must
// decide, so all errors are still its own.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_READER_QUICKCHECK_H
#define SPIRV_BRIDGE_READER_QUICKCHECK_H

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class Function;
class Module;
class Type;
} // namespace llvm

namespace spirv_bridge {

/// False for a type that LLVM admits only in some places.
bool isOrdinaryType(const llvm::Type &Ty);

/// Runs LLVM's verifier while Defined, the functions that will have bodies,
/// have none yet.
bool hasValidSymbols(llvm::Module &M, llvm::ArrayRef<llvm::Function *> Defined);

/// For a module with ordinary types, valid symbols and no debug info.
bool hasEvidentlyValidBodies(llvm::Module &M);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_READER_QUICKCHECK_H
