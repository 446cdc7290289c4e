// The passes that we add to LLVM's optimiser, whose costs are a CPU's.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_PTX_OPTIMIZATIONS_H
#define SPIRV_BRIDGE_PTX_OPTIMIZATIONS_H

#include "llvm/IR/Instruction.h"
#include "llvm/IR/PassManager.h"

namespace spirv_bridge::ptx {

// ByteProducts.cpp
/// Null unless the instruction ends a sum that holds a dot product of bytes.
llvm::Value *combineByteProducts(llvm::Instruction &I);

// Copies.cpp
struct ExpandCopies : llvm::PassInfoMixin<ExpandCopies> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

// Inlining.cpp
struct ChooseCalls : llvm::PassInfoMixin<ChooseCalls> {
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &Analyses);
};

// NarrowProducts.cpp
struct WidenProducts : llvm::PassInfoMixin<WidenProducts> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

// PrivateArrays.cpp
struct PromoteArrays : llvm::PassInfoMixin<PromoteArrays> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

// Shortcuts.cpp
struct TakeShortcuts : llvm::PassInfoMixin<TakeShortcuts> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

// Strides.cpp
struct StepPointers : llvm::PassInfoMixin<StepPointers> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

// Unrolling.cpp
struct AskForUnrolling : llvm::PassInfoMixin<AskForUnrolling> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
};

} // namespace spirv_bridge::ptx

#endif // SPIRV_BRIDGE_PTX_OPTIMIZATIONS_H
