// Where the workarounds run.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Workarounds/Workarounds.h"
#include "Passes.h"

#include "llvm/Pass.h"
#include "llvm/PassInfo.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

constexpr StringLiteral LeftOut[] = {
    // wide-copies, a fault of LLVM 22. This pass turns a load of 128 bytes or
    // more and its store into a loop at the store, although the source may have
    // been written by then, or overlap the target.
    "nvptx-lower-aggr-copies",
    // No faults: these two take up to half of the time on long blocks, for
    // address arithmetic that NVIDIA's assembler simplifies again.
    "slsr", "nary-reassociate",
    // No fault either: Strides.cpp does this work in a way that suits a GPU.
    "loop-reduce"};

/// The first pass after which machine code is no longer in SSA form.
constexpr StringLiteral EndOfSSA = "processimpdefs";

} // namespace

void avoidFaults(Module &M) {
  preserveNullPointers(M);
  flattenInitializers(M);
  for (Function &F : M) {
    separateLoopCounters(F);
    avoidSelectionFaults(F);
  }
  hideMeetingsAfterRetries(M);
}

void BackEndPasses::add(Pass *P) {
  const PassInfo *Info = Pass::lookupPassInfo(P->getPassID());
  StringRef Name = Info ? Info->getPassArgument() : "";
  if (is_contained(LeftOut, Name)) {
    delete P;
    return;
  }
  if (Name == "load-store-vectorizer")
    PassManager::add(createIndexHiding());
  if (Name == EndOfSSA)
    PassManager::add(createMachineWorkarounds());
  PassManager::add(P);
}

} // namespace spirv_bridge::ptx
