// The lists of constructors and destructors, and running functions only once.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_IR_CONSTRUCTORS_H
#define SPIRV_BRIDGE_IR_CONSTRUCTORS_H

#include "llvm/IR/IRBuilder.h"

namespace spirv_bridge {

inline constexpr llvm::StringLiteral ConstructorList = "llvm.global_ctors";
inline constexpr llvm::StringLiteral DestructorList = "llvm.global_dtors";

struct ListedFunction {
  uint32_t Priority;
  llvm::Function *F;
};
using ListedFunctions = llvm::SmallVector<ListedFunction>;

/// By rising priority. Fails for an entry that is no function.
ListedFunctions readList(llvm::Module &M, llvm::StringRef List);
void eraseList(llvm::Module &M, llvm::StringRef List);

/// Defines an internal spir_func without parameters or result, and leaves B
/// before its return.
llvm::Function &defineProcedure(const llvm::Twine &Name, llvm::Module &M,
                                llvm::IRBuilderBase &B);

/// Calls a listed function; any parameters are zero.
void callListed(llvm::Function &F, llvm::IRBuilderBase &B);

/// A procedure that calls Callees in the first work-item ever to get there. The
/// others wait until it is through.
llvm::Function &defineOnce(llvm::ArrayRef<llvm::Function *> Callees);

/// Makes F call the procedure before all else.
void callOnEntry(llvm::Function &F, llvm::Function &Procedure);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_IR_CONSTRUCTORS_H
