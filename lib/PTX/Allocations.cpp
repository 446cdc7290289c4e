// Tells the optimiser what `restrict` would, in a form whose launches pass the
// starts of different allocations. Sums then stay in registers, loads pass
// stores, and what nothing writes is read through the read-only cache.
//
// Only an access at or above its pointer counts. The start of one allocation
// may be the end of another, which a program may pass and count back from.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Accesses.h"
#include "Builder.h"
#include "Support/AddressSpaces.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

/// The pointer that the address lies at or above, or null.
Value *startOf(Value *Address, ScalarEvolution &Evolution) {
  const SCEV *Whole = Evolution.getSCEV(Address);
  const auto *Base = dyn_cast<SCEVUnknown>(Evolution.getPointerBase(Whole));
  if (!Base ||
      !Evolution.isKnownNonNegative(Evolution.removePointerBase(Whole)))
    return nullptr;
  auto *Cast = dyn_cast<AddrSpaceCastInst>(Base->getValue());
  return Cast ? startOf(Cast->getPointerOperand(), Evolution)
              : Base->getValue();
}

/// An atomic or a volatile load counts too, as it may tell of another's write.
bool mayChangeGlobalMemory(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallInst>(&I);
      Call && (isBarrierOrFence(I) || Call->onlyAccessesInaccessibleMemory() ||
               I.isLifetimeStartOrEnd()))
    return false;
  const auto *Store = dyn_cast<StoreInst>(&I);
  if (!Store)
    return I.mayWriteToMemory();
  const Value *Object = getUnderlyingObject(Store->getPointerOperand());
  return !isa<AllocaInst>(Object) &&
         Object->getType()->getPointerAddressSpace() != addrspace::Local;
}

void addScopes(Instruction &I, unsigned Kind, ArrayRef<Metadata *> Scopes) {
  I.setMetadata(Kind, MDNode::concatenate(I.getMetadata(Kind),
                                          MDNode::get(I.getContext(), Scopes)));
}

} // namespace

bool separateAllocations(Function &Kernel,
                         const DenseMap<Value *, unsigned> &Starts) {
  TargetLibraryInfoImpl Known(Kernel.getParent()->getTargetTriple());
  TargetLibraryInfo Library(Known);
  AssumptionCache Assumptions(Kernel);
  DominatorTree Dominators(Kernel);
  LoopInfo Loops(Dominators);
  ScalarEvolution Evolution(Kernel, Library, Assumptions, Dominators, Loops);

  MapVector<unsigned, SmallVector<Instruction *>> Accesses;
  bool HasOtherWrites = false;
  for (Instruction &I : instructions(Kernel)) {
    Value *Address = getLoadStorePointerOperand(&I);
    auto Found = Address && !I.isVolatile() && !I.isAtomic()
                     ? Starts.find(startOf(Address, Evolution))
                     : Starts.end();
    if (Found != Starts.end())
      Accesses[Found->second].push_back(&I);
    else
      HasOtherWrites |= mayChangeGlobalMemory(I);
  }
  if (Accesses.size() < 2)
    return false;

  MDBuilder Nodes(Kernel.getContext());
  MDNode *Domain = Nodes.createAnonymousAliasScopeDomain();
  SmallVector<Metadata *> Scopes;
  while (Scopes.size() < Accesses.size())
    Scopes.push_back(Nodes.createAnonymousAliasScope(Domain));
  for (auto [Own, All] : zip(Scopes, make_second_range(Accesses))) {
    SmallVector<Metadata *> Others = Scopes;
    erase(Others, Own);
    bool IsConstant = !HasOtherWrites && none_of(All, IsaPred<StoreInst>);
    for (Instruction *I : All) {
      addScopes(*I, LLVMContext::MD_alias_scope, Own);
      addScopes(*I, LLVMContext::MD_noalias, Others);
      if (IsConstant)
        I->setMetadata(LLVMContext::MD_invariant_load,
                       MDNode::get(I->getContext(), {}));
    }
  }
  return true;
}

} // namespace spirv_bridge::ptx
