// Finds the branches that all lanes take alike. NVPTX's own rules do not serve:
// to them every call differs by lane, even one for the block's size, and no
// load from global memory does, although lanes may read at different times.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Passes.h"
#include "Support/AddressSpaces.h"
#include "Warps/Warps.h"

#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/TargetTransformInfoImpl.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PassInstrumentation.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

constexpr StringLiteral UniformKind = "spirv.uniform";

/// How the names of functions start whose result a warp's lanes share.
constexpr StringLiteral UniformCalls[] = {"llvm.nvvm.read.ptx.sreg.ctaid",
                                          "llvm.nvvm.read.ptx.sreg.nctaid",
                                          "llvm.nvvm.read.ptx.sreg.ntid",
                                          "llvm.nvvm.redux",
                                          "llvm.nvvm.vote",
                                          RangeGetter};

bool isOnlyLoaded(const Value &Address) {
  return all_of(Address.users(), [](const User *U) {
    return isa<LoadInst>(U) ||
           (isa<GetElementPtrInst, AddrSpaceCastInst>(U) && isOnlyLoaded(*U));
  });
}

bool readsFixedMemory(const LoadInst &Load) {
  const Value *Object = getUnderlyingObject(Load.getPointerOperand());
  if (const auto *Param = dyn_cast<Argument>(Object);
      Param && Param->hasByValAttr())
    return isOnlyLoaded(*Param);
  if (const auto *Call = dyn_cast<CallInst>(Object))
    return Call->getCalledOperand()->getName() == RangeGetter;
  return Load.getPointerAddressSpace() == addrspace::Constant;
}

struct Rules final : TargetTransformInfoImplBase {
  explicit Rules(const DataLayout &Layout)
      : TargetTransformInfoImplBase(Layout) {}

  bool hasBranchDivergence(const Function *) const override { return true; }

  InstructionUniformity
  getInstructionUniformity(const Value *V) const override {
    using enum InstructionUniformity;
    if (const auto *Param = dyn_cast<Argument>(V))
      return isKernel(*Param->getParent()) ? Default : NeverUniform;
    const auto &I = cast<Instruction>(*V);
    if (I.hasMetadata(UniformKind))
      return AlwaysUniform;
    if (const auto *Load = dyn_cast<LoadInst>(&I))
      return readsFixedMemory(*Load) ? Default : NeverUniform;
    const auto *Call = dyn_cast<CallInst>(&I);
    if (!Call)
      return isa<AllocaInst>(I) || I.mayReadFromMemory() ? NeverUniform
                                                         : Default;
    const Function *Callee = Call->getCalledFunction();
    if (!Callee)
      return NeverUniform;
    if (any_of(UniformCalls, [&](StringRef Start) {
          return Callee->getName().starts_with(Start);
        }))
      return AlwaysUniform;
    return Callee->isIntrinsic() && !Callee->isTargetIntrinsic() &&
                   Callee->doesNotAccessMemory()
               ? Default
               : NeverUniform;
  }
};

} // namespace

Value *markUniform(Value *V) {
  if (auto *I = dyn_cast<Instruction>(V))
    I->setMetadata(UniformKind, MDNode::get(V->getContext(), {}));
  return V;
}

BlockSet findDivergentBranches(Function &F) {
  FunctionAnalysisManager Analyses;
  Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  Analyses.registerPass([] { return DominatorTreeAnalysis(); });
  Analyses.registerPass([] { return CycleAnalysis(); });
  Analyses.registerPass([] { return UniformityInfoAnalysis(); });
  Analyses.registerPass([] {
    return TargetIRAnalysis([](const Function &Of) {
      return TargetTransformInfo(std::make_unique<Rules>(Of.getDataLayout()));
    });
  });
  UniformityInfo &Uniformity = Analyses.getResult<UniformityInfoAnalysis>(F);
  BlockSet Divergent;
  for (const BasicBlock &Block : F)
    if (Block.getTerminator()->getNumSuccessors() > 1 &&
        Uniformity.hasDivergentTerminator(Block))
      Divergent.insert(&Block);
  return Divergent;
}

} // namespace spirv_bridge::ptx
