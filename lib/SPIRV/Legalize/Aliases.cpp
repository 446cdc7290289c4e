// Replaces each alias by what it names. An exported alias of a function stays
// callable, as a function that calls the other.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Passes.h"

using namespace llvm;

namespace spirv_bridge {

static void forward(GlobalAlias &Alias, Function &Target, Rebuilder &R) {
  Function *Thunk =
      Function::Create(Target.getFunctionType(), Alias.getLinkage(),
                       Target.getAddressSpace(), "", &R.M);
  Thunk->takeName(&Alias);
  Thunk->setCallingConv(Target.getCallingConv());
  Thunk->setAttributes(Target.getAttributes());
  Thunk->copyMetadata(&Target, 0);
  Thunk->setSubprogram(nullptr);
  IRBuilder<> B(BasicBlock::Create(R.getContext(), "", Thunk));
  CallInst *Call =
      B.CreateCall(&Target, Values(make_pointer_range(Thunk->args())));
  Call->setCallingConv(Target.getCallingConv());
  Call->setAttributes(
      Target.getAttributes().removeFnAttributes(R.getContext()));
  if (Call->getType()->isVoidTy())
    B.CreateRetVoid();
  else
    B.CreateRet(Call);
}

void resolveAliases(Rebuilder &R) {
  for (GlobalIFunc &Indirect : R.M.ifuncs())
    fail(Indirect, "an ifunc needs a dynamic linker, which devices lack");
  for (GlobalAlias &Alias : make_early_inc_range(R.M.aliases())) {
    Alias.replaceAllUsesWith(Alias.getAliasee());
    auto *Target =
        dyn_cast<Function>(Alias.getAliasee()->stripPointerCastsAndAliases());
    if (Target && !Alias.isDiscardableIfUnused() && !Target->isVarArg())
      forward(Alias, *Target, R);
    Alias.eraseFromParent();
  }
}

} // namespace spirv_bridge
