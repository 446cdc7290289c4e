// Spares the verifier what it would check more than once, and names a fault.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/Verify.h"
#include "Support/DeepStack.h"
#include "spirv-bridge/Options.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"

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

/// False means that the verifier must see all of M to name the fault. M is
/// left as it was.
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
  bool Broken = verifyModule(M);
  for (auto [Call, Attrs] : Hidden)
    Call->setAttributes(Attrs);
  return !Broken;
}

/// Verify returns true for a fault, as LLVM's functions do.
std::optional<std::string> faultOf(function_ref<bool(raw_ostream *)> Verify) {
  std::string Report;
  raw_string_ostream OS(Report);
  if (!Verify(&OS))
    return std::nullopt;
  return Report.substr(0, Report.find('\n'));
}

} // namespace

Verdict verifyAndRepair(Module &M, const CommonOptions &Opts) {
  Verdict Found;
  std::string InDebugInfo;
  runWithStack(stackToWalk(M), [&] {
    if (isValidWithoutRepeats(M))
      return;
    auto InModule = [&] {
      return faultOf([&](raw_ostream *OS) { return verifyModule(M, OS); });
    };
    bool Broken = verifyModule(M, nullptr, &Found.DroppedDebugInfo);
    if (Found.DroppedDebugInfo) {
      if (!Broken)
        InDebugInfo = InModule().value_or("");
      StripDebugInfo(M);
    }
    if (!Broken)
      return;
    for (const Function &F : M)
      if (verifyFunction(F)) {
        Found.Where = &F;
        Found.Fault =
            faultOf([&](raw_ostream *OS) { return verifyFunction(F, OS); });
        return;
      }
    Found.Fault = InModule();
  });
  if (Found.DroppedDebugInfo && !Found.Fault)
    Opts.warn("dropping invalid debug info: " + InDebugInfo);
  return Found;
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
