// false-neighbours, a fault of LLVM 22. The pass that joins loads and stores
// has its own way to find the distance between two addresses whose indices were
// widened. It takes the elements of both for equally large, so `((int *)p)[i]`
// and `((long *)p)[i]` are one place to it. LLVM's pull request 223500 reports
// distances that wrap too. So the pass is left only its other way, scalar
// evolution.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Workarounds/Workarounds.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Pass.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

/// Hides each widening behind a cast that does nothing.
struct IndexHiding : FunctionPass {
  IndexHiding() : FunctionPass(ID) {}
  StringRef getPassName() const override { return "Hide widened indices"; }
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesAll();
  }
  bool runOnFunction(Function &F) override {
    for (Instruction &I : instructions(F)) {
      if (!isa<GetElementPtrInst>(I))
        continue;
      Use &Last = I.getOperandUse(I.getNumOperands() - 1);
      if (isa<ZExtInst, SExtInst>(Last))
        Last = new BitCastInst(Last, Last->getType(), "", I.getIterator());
    }
    return true;
  }

  static inline char ID = 0;
};

} // namespace

Pass *createIndexHiding() { return new IndexHiding; }

} // namespace spirv_bridge::ptx
