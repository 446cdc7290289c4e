// early-leavers, a fault of NVIDIA's assembler (CUDA 13.0). Lanes that leave a
// loop around an atomic do not wait for the others. The assembler knows that,
// and keeps the warp's uniform registers that the loop reads until the whole
// warp meets again. But it frees them a few instructions early, so the first
// lanes overwrite an address or a mask that the last ones still use.
//
// So behind such a loop, each meeting gets a condition. It always holds, but
// the assembler does not know that, and keeps the registers to the end.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builder.h"
#include "IR/Signatures.h"
#include "Passes.h"
#include "Support/AddressSpaces.h"
#include "Workarounds/Workarounds.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

/// The inline PTX or the function that I calls, or nothing.
StringRef textOfCallee(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  if (!Call)
    return {};
  const auto *PTX = dyn_cast<InlineAsm>(Call->getCalledOperand());
  return PTX ? PTX->getAsmString() : Call->getCalledOperand()->getName();
}

bool polls(const Instruction &I) {
  const StringRef Text = textOfCallee(I);
  return !I.use_empty() &&
         (I.isAtomic() || I.isVolatile() || Text.contains("atom.") ||
          Text.starts_with("ld.acquire"));
}

/// Whether the back end or the assembler may make a loop of I.
bool becomesLoop(const Instruction &I) {
  if (!isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
    return false;
  const Type *Ty = I.getOperand(1)->getType();
  if (!Ty->isPointerTy() && Ty->getScalarSizeInBits() < 32)
    return true;
  const auto *Update = dyn_cast<AtomicRMWInst>(&I);
  if (!Update)
    return false;
  // Only global memory has instructions for floating-point sums and for long
  // integers.
  const bool IsGlobal = Update->getPointerAddressSpace() == addrspace::Global;
  if (Update->getOperation() == AtomicRMWInst::FAdd)
    return !IsGlobal;
  return Update->getOperation() == AtomicRMWInst::Nand ||
         Update->isFloatingPointOperation() ||
         !(IsGlobal || Ty->isIntegerTy(32));
}

bool gathersWarp(const Instruction &I) {
  const StringRef Text = textOfCallee(I);
  if (!Text.contains(".sync"))
    return false;
  const auto &Call = cast<CallInst>(I);
  if (Call.isInlineAsm())
    return true;
  const auto *Mask =
      dyn_cast<ConstantInt>(Call.getArgOperand(Text.contains("redux") ? 1 : 0));
  return Mask && Mask->isMinusOne();
}

/// The instructions after which some lanes may still be in a loop.
SmallVector<Instruction *> findRetries(Module &M) {
  SmallVector<Instruction *> Found;
  for (Function &F : M.getFunctionDefs())
    for (auto Group = scc_begin(&F); !Group.isAtEnd(); ++Group)
      for (BasicBlock *Block : *Group)
        for (Instruction &I : *Block)
          // Whoever calls a function may do so in a loop.
          if (becomesLoop(I) ||
              ((Group.hasCycle() || !isKernel(F)) && polls(I)))
            Found.push_back(&I);
  return Found;
}

/// Goes into calls and out of them too, as the assembler may inline any.
void appendFollowers(Instruction &I, SmallVectorImpl<Instruction *> &Out) {
  if (Function *Callee = definitionCalledBy(I))
    Out.push_back(&Callee->front().front());
  if (!I.isTerminator())
    Out.push_back(I.getNextNode());
  else if (isa<ReturnInst>(I))
    for (CallInst *Call : callsOf(*I.getFunction()))
      Out.push_back(Call->getNextNode());
  else
    for (BasicBlock *Next : successors(&I))
      Out.push_back(&Next->front());
}

} // namespace

void hideMeetingsAfterRetries(Module &M) {
  SmallVector<Instruction *> Work = findRetries(M), Meetings;
  SmallPtrSet<Instruction *, 32> Seen;
  while (!Work.empty()) {
    Instruction *I = Work.pop_back_val();
    if (!Seen.insert(I).second)
      continue;
    if (gathersWarp(*I))
      Meetings.push_back(I);
    appendFollowers(*I, Work);
  }
  for (Instruction *Meeting : Meetings) {
    Builder B(Meeting);
    Value *Always =
        B.CreateIsNotNull(B.pure("mov.u32 $0, %lanemask_eq;", B.getInt32Ty()));
    const auto Meet = [&] { return B.Insert(Meeting->clone()); };
    if (Meeting->getType()->isVoidTy())
      B.when(Always, Meet);
    else
      Meeting->replaceAllUsesWith(B.choose(Always, Meet, [&] {
        return Constant::getNullValue(Meeting->getType());
      }));
    Meeting->eraseFromParent();
  }
}

} // namespace spirv_bridge::ptx
