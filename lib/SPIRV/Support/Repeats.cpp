// Finds what the verifier would check more than once.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/Repeats.h"
#include "Support/DeepStack.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// Whether Attrs are right or wrong for all plain calls of Callee alike.
bool areAlikeForAllCalls(AttributeList Attrs, const Function &Callee) {
  for (Attribute::AttrKind Kind :
       {Attribute::ElementType, Attribute::ImmArg, Attribute::InAlloca,
        Attribute::Preallocated, Attribute::SwiftError})
    if (Attrs.hasAttrSomewhere(Kind))
      return false;
  return !Callee.isVarArg() &&
         (Callee.isConvergent() || !Attrs.hasFnAttr(Attribute::Convergent));
}

} // namespace

bool isValidWithoutRepeats(Module &M) {
  std::vector<std::pair<CallInst *, AttributeList>> Hidden;
  for (Function &Callee : M) {
    SmallDenseMap<AttributeList, bool> MayHide;
    for (Use &U : Callee.uses()) {
      auto *Call = dyn_cast<CallInst>(U.getUser());
      if (!Call || !Call->isCallee(&U) || !Call->getCalledFunction() ||
          Call->getAttributes().isEmpty() || Call->hasOperandBundles() ||
          Call->isMustTailCall())
        continue;
      AttributeList Attrs = Call->getAttributes();
      auto [Entry, IsFirst] = MayHide.try_emplace(Attrs);
      if (IsFirst) {
        Entry->second = areAlikeForAllCalls(Attrs, Callee);
      } else if (Entry->second) {
        Hidden.emplace_back(Call, Attrs);
        Call->setAttributes({});
      }
    }
  }
  bool Broken = verifyOnDeepStack(M, nullptr);
  for (auto [Call, Attrs] : Hidden)
    Call->setAttributes(Attrs);
  return !Broken;
}

void dropRepeatedTBAA(Module &M) {
  DenseSet<const MDNode *> Seen;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (isa<LoadInst, StoreInst>(I))
        if (const MDNode *Tag = I.getMetadata(LLVMContext::MD_tbaa);
            Tag && !Seen.insert(Tag).second)
          I.setMetadata(LLVMContext::MD_tbaa, nullptr);
}

} // namespace spirv_bridge
