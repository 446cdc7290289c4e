// Gives allocas a type with a portable layout and, where that keeps their
// meaning, a constant size and a place in the entry block. The others need
// SPV_INTEL_variable_length_array.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Builtins.h"
#include "Legalize/Passes.h"
#include "Support/AddressSpaces.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// An alloca in a cycle yields new memory each time round. One variable can
/// serve all rounds unless a pointer from one of them is used in a later one.
class Rounds {
public:
  explicit Rounds(Function &F) : Dominators(F) {
    unsigned Number = 0;
    for (auto Component = scc_begin(&F); !Component.isAtEnd(); ++Component)
      if (++Number, Component.hasCycle())
        for (BasicBlock *BB : *Component)
          Cycles[BB] = Number;
  }

  bool mayOverlap(AllocaInst &Alloca) {
    if (!Cycles.contains(Alloca.getParent()) ||
        any_of(Alloca.users(), IsaPred<LifetimeIntrinsic>))
      return false;
    SmallSetVector<Value *, 16> Pointers;
    Pointers.insert(&Alloca);
    for (size_t Next = 0; Next < Pointers.size(); ++Next)
      for (Use &U : Pointers[Next]->uses())
        if (!follow(U, Alloca, Pointers))
          return true;
    return false;
  }

private:
  /// Adds what may hold the pointer after U. False if it may outlive a round.
  bool follow(Use &U, AllocaInst &Alloca, SmallSetVector<Value *, 16> &Found) {
    auto *I = cast<Instruction>(U.getUser());
    BasicBlock *Home = Alloca.getParent();
    if (isa<LoadInst, CmpInst, ReturnInst>(I))
      return true;
    if (isa<StoreInst>(I))
      return U.getOperandNo() == StoreInst::getPointerOperandIndex();
    if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
      return U.getOperandNo() == 0;
    if (isa<PHINode>(I) && Cycles.lookup(I->getParent()) == Cycles[Home] &&
        !Dominators.properlyDominates(Home, I->getParent()))
      return false;
    if (auto *Call = dyn_cast<CallInst>(I)) {
      if (!Call->isArgOperand(&U) || Call->doesNotCapture(U.getOperandNo()))
        return true;
      Function *Callee = Call->getCalledFunction();
      if (!Callee)
        return false;
      if (!isBuiltinOrIntrinsic(*Callee)) {
        if (Callee->isDeclaration() || Callee->isVarArg())
          return false;
        Found.insert(Callee->getArg(U.getOperandNo()));
      }
      if (!I->getType()->isPointerTy() && !I->getType()->isAggregateType())
        return true;
    }
    Found.insert(I);
    return true;
  }

  DominatorTree Dominators;
  DenseMap<BasicBlock *, unsigned> Cycles;
};

void moveToPrivateSpace(AllocaInst &Alloca, Rebuilder &R) {
  if (Alloca.getAddressSpace() != addrspace::Generic)
    return moveWithPointers(Alloca, R);
  Type *Generic = Alloca.getType();
  Alloca.mutateType(R.getPtrTy());
  for (User *U : make_early_inc_range(Alloca.users()))
    if (auto *Marker = dyn_cast<LifetimeIntrinsic>(U))
      Marker->eraseFromParent();
  R.SetInsertPoint(Alloca.getNextNode());
  Value *Cast = R.CreateAddrSpaceCast(&Alloca, Generic);
  for (Use &U : make_early_inc_range(Alloca.uses()))
    if (U.getUser() != Cast)
      U = Cast;
}

bool isSpecConstant(const Value *V) {
  const auto *Call = dyn_cast<CallInst>(V);
  if (!Call || !Call->getCalledFunction())
    return false;
  auto Builtin = classifyBuiltin(Call->getCalledFunction()->getName());
  return Builtin && Builtin->Opcode == spv::Op::SpecConstant;
}

/// The count as a legal integer; as its upper bound, if it must be constant.
Value *legalCount(AllocaInst &Alloca, Rebuilder &R) {
  constexpr uint64_t MaxBoundedBytes = 1 << 16;
  Value *Count = Alloca.getArraySize();
  if (!isa<ConstantInt>(Count) && !isSpecConstant(Count) &&
      !R.Opts.allows(spv::Extension::SPV_INTEL_variable_length_array)) {
    APInt Bound = APIntOps::umin(
        computeKnownBits(Count, R.DL).getMaxValue(),
        computeConstantRange(Count, /*ForSigned=*/false).getUnsignedMax());
    uint64_t Size = R.DL.getTypeAllocSize(Alloca.getAllocatedType());
    if (Bound.ule(MaxBoundedBytes / std::max<uint64_t>(Size, 1)))
      Count = R.getInt(Bound);
  }
  if (auto *Known = dyn_cast<ConstantInt>(Count); Known && Known->isZero())
    return R.getInt32(1);
  if (isStandardWidth(Count->getType()->getIntegerBitWidth()))
    return Count;
  return R.CreateZExtOrTrunc(Count, R.getIntPtrTy(R.DL));
}

} // namespace

void lowerAllocas(Function &F, Work Found, Rebuilder &R) {
  std::optional<Rounds> Loops;
  BasicBlock &Entry = F.getEntryBlock();
  for (Instruction *I : Found) {
    auto &Alloca = cast<AllocaInst>(*I);
    if (Alloca.getAddressSpace())
      moveToPrivateSpace(Alloca, R);
    R.SetInsertPoint(I);
    Alloca.setAllocatedType(R.Types.storageOf(Alloca.getAllocatedType()));
    Alloca.setOperand(0, legalCount(Alloca, R));
    if (I->getParent() == &Entry || !isa<ConstantInt>(Alloca.getArraySize()))
      continue;
    if (!Loops)
      Loops.emplace(F);
    if (!Loops->mayOverlap(Alloca)) {
      I->moveBefore(Entry, Entry.begin());
      I->dropLocation();
    }
  }
}

void promoteAllocas(Function &F, Rebuilder &R) {
  if (!R.Opts.PromoteAllocas)
    return;
  std::optional<DominatorTree> Dominators;
  // Promoting a slot that holds a pointer can make another promotable.
  for (;;) {
    SmallVector<AllocaInst *> Promotable;
    for (Instruction &I : F.getEntryBlock())
      if (auto *Alloca = dyn_cast<AllocaInst>(&I);
          Alloca && isAllocaPromotable(Alloca))
        Promotable.push_back(Alloca);
    if (Promotable.empty())
      return;
    if (!Dominators)
      Dominators.emplace(F);
    PromoteMemToReg(Promotable, *Dominators);
  }
}

} // namespace spirv_bridge
