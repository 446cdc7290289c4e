// Removes freeze, which SPIR-V lacks. A driver turns SPIR-V back into IR in
// which poison spreads again, so the computation of the frozen value is made to
// yield none: it loses its wrap flags, undefined operands and oversize shifts.
//
// That leaves what comes from memory, from a call or from a caller. Where the
// driver might find that to be undefined, the value passes through a volatile
// variable, which no optimiser sees through.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Passes.h"
#include "Support/AddressSpaces.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

bool takesPointer(const CallInst &Call) {
  return any_of(Call.args(), [](const Value *Arg) {
    return Arg->getType()->isPtrOrPtrVectorTy();
  });
}

/// Whether I computes from its operands alone.
bool isPure(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallInst>(&I))
    return Call->getCalledFunction() &&
           isBuiltinOrIntrinsic(*Call->getCalledFunction()) &&
           !takesPointer(*Call);
  return !isa<AllocaInst>(I) && !I.mayReadOrWriteMemory();
}

bool mayWriteArguments(const Instruction &I) {
  if (!I.mayWriteToMemory() || I.isLifetimeStartOrEnd() || isPure(I))
    return false;
  const auto *Store = dyn_cast<StoreInst>(&I);
  return !Store ||
         (Store->getPointerAddressSpace() != addrspace::Local &&
          !isa<AllocaInst>(getUnderlyingObject(Store->getPointerOperand())));
}

/// The loads that see what the host left in memory, which is never undefined.
SmallPtrSet<Instruction *, 16> findFirstLoads(Function &F) {
  SmallPtrSet<Instruction *, 16> Loads;
  if (!isKernel(F) || !F.use_empty())
    return Loads;
  SmallSetVector<BasicBlock *, 16> AfterWrite;
  for (BasicBlock &BB : F)
    if (any_of(BB, mayWriteArguments))
      AfterWrite.insert(succ_begin(&BB), succ_end(&BB));
  for (size_t Next = 0; Next < AfterWrite.size(); ++Next)
    AfterWrite.insert(succ_begin(AfterWrite[Next]), succ_end(AfterWrite[Next]));

  for (BasicBlock &BB : F)
    if (!AfterWrite.contains(&BB))
      for (Instruction &I :
           make_range(BB.begin(), find_if(BB, mayWriteArguments)))
        if (auto *Load = dyn_cast<LoadInst>(&I)) {
          const Value *Object = getUnderlyingObject(Load->getPointerOperand());
          if (Load->getPointerAddressSpace() != addrspace::Local &&
              (isa<Argument>(Object) ||
               (Load->getPointerAddressSpace() == addrspace::Global &&
                !isa<GlobalVariable>(Object))))
            Loads.insert(Load);
        }
  return Loads;
}

class Freezer {
public:
  Freezer(Function &F, Work Freezes, Rebuilder &R)
      : R(R), Freezes(Freezes), FirstLoads(findFirstLoads(F)) {}

  void run() {
    Sources.insert(Freezes.begin(), Freezes.end());
    for (size_t Next = 0; Next < Sources.size(); ++Next)
      tame(*Sources[Next]);
    for (size_t Next = 0; Next < Doubtful.size(); ++Next)
      for (User *U : Doubtful[Next]->users())
        if (auto *I = cast<Instruction>(U);
            Sources.contains(I) && isPure(*I) && !isa<FreezeInst>(I))
          Doubtful.insert(I);

    for (Instruction *Freeze : Freezes) {
      Value *X = Freeze->getOperand(0);
      Freeze->setName("");
      R.SetInsertPoint(Freeze);
      R.replace(*Freeze, Doubtful.contains(X) ? throughMemory(X) : X);
    }
  }

private:
  bool hasNullValue(Type *Ty) {
    R.spend(1);
    if (auto *Opaque = dyn_cast<TargetExtType>(Ty))
      return Opaque->hasProperty(TargetExtType::HasZeroInit);
    return all_of(Ty->subtypes(),
                  [&](Type *Part) { return hasNullValue(Part); });
  }

  /// C with zero for whatever is undefined in it.
  Constant *defined(Constant *C) {
    Type *Ty = C->getType();
    if (isa<UndefValue>(C) && hasNullValue(Ty))
      return Constant::getNullValue(Ty);
    if (!isa<ConstantAggregate>(C))
      return C;
    R.spend(C->getNumOperands());
    SmallVector<Constant *> Members;
    for (Value *Member : C->operands())
      Members.push_back(defined(cast<Constant>(Member)));
    return withMembers(Ty, Members);
  }

  void limitShift(Instruction &Shift) {
    Value *Amount = Shift.getOperand(1);
    Type *Ty = Shift.getType();
    unsigned Bits = Ty->getScalarSizeInBits();
    R.SetInsertPoint(&Shift);
    Constant *Most = R.constant(Ty, Bits - 1);
    Shift.setOperand(
        1, isPowerOf2_32(Bits)
               ? R.CreateAnd(Amount, Most)
               : R.CreateSelect(R.CreateICmpULT(Amount, Most), Amount, Most));
  }

  bool isDefined(Instruction &I) const {
    if (auto *Call = dyn_cast<CallInst>(&I))
      return Call->hasRetAttr(Attribute::NoUndef);
    return isa<AllocaInst>(I) || I.isVolatile() || FirstLoads.contains(&I) ||
           I.hasMetadata(LLVMContext::MD_noundef) ||
           (isa<LoadInst>(I) &&
            getLoadStoreAddressSpace(&I) == addrspace::Input);
  }

  /// Makes I yield no poison of its own, or else notes that it may.
  void tame(Instruction &I) {
    if (!isPure(I)) {
      if (!isDefined(I))
        Doubtful.insert(&I);
      return;
    }
    I.dropPoisonGeneratingAnnotations();
    for (Use &Operand : I.operands())
      if (auto *Source = dyn_cast<Instruction>(Operand))
        Sources.insert(Source);
      else if (auto *C = dyn_cast<Constant>(Operand))
        Operand = defined(C);
      else if (auto *Arg = dyn_cast<Argument>(Operand);
               Arg && !Arg->hasAttribute(Attribute::NoUndef) &&
               !isKernel(*Arg->getParent()))
        Doubtful.insert(Arg);

    if (I.isShift()) {
      limitShift(I);
    } else if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I)) {
      SmallVector<int> Mask(Shuffle->getShuffleMask());
      std::ranges::replace(Mask, PoisonMaskElem, 0);
      Shuffle->setShuffleMask(Mask);
    } else if (isa<FPToSIInst, FPToUIInst, ExtractElementInst,
                   InsertElementInst>(I) &&
               canCreatePoison(cast<Operator>(&I))) {
      Doubtful.insert(&I);
    }
  }

  Value *throughMemory(Value *X) {
    Type *Ty = X->getType(), *Stored = Ty;
    // Drivers want to see where an image or a sampler comes from.
    if (Ty->isTargetExtTy())
      return X;
    // Poison in one lane must not reach another that shares its byte.
    if (Ty->isIntOrIntVectorTy())
      Stored =
          Ty->getWithNewBitWidth(standardWidthFor(Ty->getScalarSizeInBits()));
    AllocaInst *&Slot = Slots[Stored];
    if (!Slot)
      Slot = R.temporary(Stored);
    R.CreateStore(R.CreateZExt(X, Stored), Slot, /*isVolatile=*/true);
    return R.CreateTrunc(R.CreateLoad(Stored, Slot, /*isVolatile=*/true), Ty);
  }

  Rebuilder &R;
  Work Freezes;
  SmallPtrSet<Instruction *, 16> FirstLoads;
  /// The freezes and what they are computed from.
  SmallSetVector<Instruction *, 16> Sources;
  /// What a driver might find to be undefined.
  SmallSetVector<Value *, 16> Doubtful;
  SmallDenseMap<Type *, AllocaInst *> Slots;
};

} // namespace

void lowerFreezes(Function &F, Work Found, Rebuilder &R) {
  Freezer(F, Found, R).run();
}

} // namespace spirv_bridge
