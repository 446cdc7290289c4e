// Replaces each alias by what it names. An exported alias of a function stays
// callable, as a function that calls the other. A variable has one name in
// SPIR-V, so an alias can be exported only in place of a variable that is not.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Legalize.h"
#include "Legalize/Linking/Linkage.h"
#include "Legalize/Passes.h"

using namespace llvm;

namespace spirv_bridge {

static Function &forward(GlobalAlias &Alias, Function &Target, Rebuilder &R) {
  Function *Thunk =
      Function::Create(Target.getFunctionType(), Alias.getLinkage(),
                       Target.getAddressSpace(), "", &R.M);
  Thunk->takeName(&Alias);
  Thunk->setCallingConv(Target.getCallingConv());
  Thunk->setAttributes(Target.getAttributes());
  Thunk->copyMetadata(&Target, 0);
  Thunk->setSubprogram(nullptr);
  IRBuilder<> B(BasicBlock::Create(R.getContext(), "", Thunk));
  returnCallOf(Target, Values(make_pointer_range(Thunk->args())), B);
  return *Thunk;
}

static void keepExport(GlobalAlias &Alias, Rebuilder &R) {
  Value *Target = Alias.getAliasee()->stripPointerCasts();
  if (auto *F = dyn_cast<Function>(Target); F && !F->isVarArg()) {
    forward(Alias, *F, R);
    return;
  }
  auto *Object = dyn_cast<GlobalObject>(Target);
  if (!Object || !Object->hasLocalLinkage() ||
      Object->getType() != Alias.getType())
    return withdrawExport(Alias,
                          "SPIR-V has no second name for a variable, and none "
                          "for a part of one",
                          R);
  Object->takeName(&Alias);
  Object->setLinkage(Alias.getLinkage());
  Object->setVisibility(Alias.getVisibility());
}

/// The linker may give the uses of a weak alias another definition.
static void keepReplaceable(GlobalAlias &Alias, Rebuilder &R) {
  auto *F =
      dyn_cast<Function>(Alias.getAliasee()->stripPointerCastsAndAliases());
  if (!F || F->isVarArg()) {
    if (!Alias.use_empty())
      fail(Alias, "SPIR-V has no second name that the linker can replace, "
                  "except for a function that is not variadic");
    return;
  }
  Alias.replaceAllUsesWith(
      ConstantExpr::getPointerCast(&forward(Alias, *F, R), Alias.getType()));
  Alias.eraseFromParent();
}

void shortenAliasChains(Module &M) {
  for (GlobalAlias &First : M.aliases()) {
    SmallSetVector<GlobalAlias *, 4> Chain;
    Constant *End = &First;
    // A cycle is left to checkAliasDepth, and a link that may be replaced to
    // LLVM's verifier.
    for (auto *Link = &First;
         Link && (Link == &First || !Link->isInterposable());
         Link = dyn_cast_or_null<GlobalAlias>(End)) {
      if (!Chain.insert(Link))
        return;
      End = Link->getAliasee();
    }
    for (GlobalAlias *Link : drop_end(Chain))
      Link->setAliasee(End);
  }
}

void checkAliasDepth(const Module &M) {
  constexpr unsigned MaxSteps = 1 << 24;
  unsigned Steps = 0;
  for (const GlobalAlias &Alias : M.aliases()) {
    SmallVector<const Value *> Pending = {Alias.getAliasee()};
    while (!Pending.empty()) {
      const Value *Part = Pending.pop_back_val();
      if (Part == &Alias)
        fail(Alias, "invalid LLVM IR: aliases form a cycle");
      if (!isa_and_nonnull<GlobalAlias, ConstantExpr>(Part))
        continue;
      if (++Steps > MaxSteps)
        fail(Alias, "following the aliases takes more than " + Twine(MaxSteps) +
                        " steps");
      append_range(Pending, cast<User>(Part)->operand_values());
    }
  }
}

void resolveAliases(Rebuilder &R) {
  for (GlobalIFunc &Indirect : R.M.ifuncs())
    fail(Indirect, "an ifunc needs a dynamic linker, which devices lack");
  shortenAliasChains(R.M);
  for (GlobalAlias &Alias : make_early_inc_range(R.M.aliases()))
    if (comesFromOutside(Alias, R.Opts))
      keepReplaceable(Alias, R);
  for (GlobalAlias &Alias : R.M.aliases())
    Alias.replaceAllUsesWith(Alias.getAliasee());
  for (GlobalAlias &Alias : make_early_inc_range(R.M.aliases())) {
    if (!Alias.isDiscardableIfUnused())
      keepExport(Alias, R);
    Alias.eraseFromParent();
  }
}

} // namespace spirv_bridge
