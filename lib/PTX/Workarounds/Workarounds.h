// Rewrites of valid code that something beneath us gets wrong. Each has a name,
// says whose fault it is, and has a test of that name in test/CUDA/Workarounds
// which fails once the fault is gone. docs/cuda-workarounds.md lists them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_PTX_WORKAROUNDS_WORKAROUNDS_H
#define SPIRV_BRIDGE_PTX_WORKAROUNDS_WORKAROUNDS_H

#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"

namespace spirv_bridge::ptx {

// Before the optimiser.
void moveLargeAggregatesToMemory(llvm::Function &F);
void splitFunnelShifts(llvm::Function &F);

// After it, from avoidFaults.
void preserveNullPointers(llvm::Module &M);
void flattenInitializers(llvm::Module &M);
void avoidSelectionFaults(llvm::Function &F);
void separateLoopCounters(llvm::Function &F);
void hideMeetingsAfterRetries(llvm::Module &M);

/// Just before loads and stores are joined.
llvm::Pass *createIndexHiding();

/// After instruction selection, for what only shows there.
llvm::Pass *createMachineWorkarounds();

/// LLVM's back end, without the passes that do harm and with our own.
class BackEndPasses : public llvm::legacy::PassManager {
public:
  void add(llvm::Pass *P) override;
};

} // namespace spirv_bridge::ptx

#endif // SPIRV_BRIDGE_PTX_WORKAROUNDS_WORKAROUNDS_H
