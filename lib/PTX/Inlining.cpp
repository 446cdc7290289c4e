// A call costs a GPU dearly, and every function of an unoptimised build says
// `noinline`. So a function stays a call only where its copies would be large:
// sooner if it asks to, and in any case before they blow up.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Optimizations.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

/// In instructions: what a call itself takes, and what all copies of a function
/// may add.
constexpr uint64_t CallSize = 24, GrowthIfAsked = 2'000, Growth = 100'000;

} // namespace

PreservedAnalyses ChooseCalls::run(Module &M, ModuleAnalysisManager &Analyses) {
  // With all that is inlined into it; 0 if it stays a call.
  DenseMap<const Function *, uint64_t> Sizes;
  CallGraph &Calls = Analyses.getResult<CallGraphAnalysis>(M);
  for (auto Group = scc_begin(&Calls); !Group.isAtEnd(); ++Group)
    for (CallGraphNode *Node : *Group) {
      Function *F = Node->getFunction();
      if (!F || F->isDeclaration())
        continue;
      uint64_t Size = 0;
      for (const Instruction &I : instructions(*F)) {
        const auto *Call = dyn_cast<CallBase>(&I);
        Size += 1 + (Call ? Sizes.lookup(Call->getCalledFunction()) : 0);
      }
      uint64_t Added = F->hasNUsesOrMore(2) ? (F->getNumUses() - 1) * Size : 0;
      bool Asks = F->hasFnAttribute(Attribute::NoInline);
      if (Size > CallSize && Added > (Asks ? GrowthIfAsked : Growth)) {
        F->removeFnAttr(Attribute::AlwaysInline);
        F->addFnAttr(Attribute::NoInline);
      } else {
        // libdevice keeps its rare paths out of line for good reason.
        if (!F->getName().starts_with("__internal_"))
          F->removeFnAttr(Attribute::NoInline);
        Sizes[F] = Size;
      }
    }
  return PreservedAnalyses::all();
}

} // namespace spirv_bridge::ptx
