// Kernels and functions: which of them stay, and their attributes.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "IR/Signatures.h"
#include "Lowering.h"
#include "Passes.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

void makeGPUCode(Function &F) {
  if (!isKernel(F))
    F.setCallingConv(CallingConv::C);
  if (F.isDeclaration())
    return;
  if (!isKernel(F))
    F.setLinkage(GlobalValue::InternalLinkage);
  F.setComdat(nullptr);
  // Whether a function may be merged into divergent code is not in SPIR-V. The
  // optimiser takes this back where it can.
  F.setConvergent();
  // It comes with every unoptimised build.
  F.removeFnAttr(Attribute::OptimizeNone);
  for (Instruction &I : instructions(F)) {
    if (auto *Call = dyn_cast<CallInst>(&I)) {
      if (Call->isInlineAsm())
        fail(I, "inline assembly is not supported on NVIDIA GPUs");
      Call->setCallingConv(CallingConv::C);
      Call->removeFnAttr(Attribute::OptimizeNone);
      Call->removeFnAttr(Attribute::NoInline);
    }
  }
}

/// They are notes for other tools, and would hide a pointer from the optimiser.
void dropAnnotations(Module &M) {
  for (Function &F : M)
    if (is_contained({Intrinsic::annotation, Intrinsic::ptr_annotation,
                      Intrinsic::var_annotation},
                     F.getIntrinsicID()))
      for (CallInst *Call : callsOf(F)) {
        if (!Call->use_empty())
          Call->replaceAllUsesWith(Call->getArgOperand(0));
        Call->eraseFromParent();
      }
}

} // namespace

bool isKernel(const Function &F) {
  return F.getCallingConv() == CallingConv::SPIR_KERNEL ||
         F.getCallingConv() == CallingConv::PTX_Kernel;
}

void prepareFunctions(Module &M) {
  dropAnnotations(M);
  for (NamedMDNode &Node : make_early_inc_range(M.named_metadata()))
    if (Node.getName() != "llvm.dbg.cu")
      Node.eraseFromParent();
  for (GlobalVariable &Variable : make_early_inc_range(M.globals())) {
    if (Variable.getSection() == "llvm.metadata" && Variable.use_empty())
      Variable.eraseFromParent();
    else if (Variable.hasAppendingLinkage())
      fail(Variable, "constructors and destructors that are function pointers "
                     "are not supported on NVIDIA GPUs");
  }
  for (Function &F : M)
    if (!F.isDeclaration() && !isKernel(F))
      F.setLinkage(GlobalValue::InternalLinkage);
  ModuleAnalysisManager Unused;
  GlobalDCEPass().run(M, Unused);
  for (Function &F : M)
    makeGPUCode(F);
}

std::vector<Function *> reachedFrom(Function &Kernel) {
  SetVector<Function *, std::vector<Function *>> Reached;
  Reached.insert(&Kernel);
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    for (Instruction &I : instructions(*Reached[Next]))
      if (auto *Call = dyn_cast<CallInst>(&I))
        if (auto *Callee = dyn_cast<Function>(Call->getCalledOperand()))
          Reached.insert(Callee);
  return Reached.takeVector();
}

} // namespace spirv_bridge::ptx
