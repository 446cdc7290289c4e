// What PTX's atomics lack: they cannot reach private memory, and LLVM gives the
// updates that PTX has the device's scope, whatever it is told.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builder.h"
#include "Passes.h"
#include "Support/AddressSpaces.h"

#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

Value *addressOf(Instruction &Atomic) {
  return Atomic.getOperand(isa<StoreInst>(Atomic) ? 1 : 0);
}

bool isPrivate(const Value *Object) {
  const auto *Param = dyn_cast<Argument>(Object);
  return isa<AllocaInst>(Object) || (Param && Param->hasByValAttr());
}

bool isSharedOrGlobal(const Value *Object) {
  const auto *Param = dyn_cast<Argument>(Object);
  return Object->getType()->getPointerAddressSpace() != GenericSpace ||
         (Param && isKernel(*Param->getParent()) && !Param->hasByValAttr());
}

/// Whether a pointer of unknown origin may be to private memory.
bool sharesPrivateAddresses(const Module &M) {
  auto IsShared = [](const Value &V) {
    return isPrivate(&V) && PointerMayBeCaptured(&V, /*ReturnCaptures=*/true);
  };
  return any_of(M, [&](const Function &F) {
    return !F.isDeclaration() && (!isKernel(F) || any_of(F.args(), IsShared) ||
                                  any_of(instructions(F), IsShared));
  });
}

/// No other work-item can look at private memory.
void makePlain(Instruction &Atomic) {
  if (auto *Update = dyn_cast<AtomicRMWInst>(&Atomic))
    lowerAtomicRMWInst(Update);
  else if (auto *Swap = dyn_cast<AtomicCmpXchgInst>(&Atomic))
    lowerAtomicCmpXchgInst(Swap);
  else if (auto *Load = dyn_cast<LoadInst>(&Atomic))
    Load->setAtomic(AtomicOrdering::NotAtomic);
  else
    cast<StoreInst>(Atomic).setAtomic(AtomicOrdering::NotAtomic);
}

void makePlainIfPrivate(Instruction &Atomic) {
  Builder B(&Atomic);
  Value *IsPrivate =
      B.call("llvm.nvvm.isspacep.local", B.getInt1Ty(), addressOf(Atomic));
  Instruction *EndOfPlain = nullptr, *EndOfAtomic = nullptr;
  SplitBlockAndInsertIfThenElse(IsPrivate, Atomic.getIterator(), &EndOfPlain,
                                &EndOfAtomic);
  Instruction *Plain = Atomic.clone();
  Plain->insertBefore(EndOfPlain->getIterator());
  if (!Atomic.use_empty()) {
    PHINode *Result =
        PHINode::Create(Atomic.getType(), 2, "", Atomic.getIterator());
    Atomic.replaceAllUsesWith(Result);
    Result->addIncoming(Plain, EndOfPlain->getParent());
    Result->addIncoming(&Atomic, EndOfAtomic->getParent());
  }
  Atomic.moveBefore(EndOfAtomic->getIterator());
  makePlain(*Plain);
}

/// The instruction's last words, or nothing if LLVM makes a loop of it, which
/// keeps the scope.
std::string operationInPTX(const AtomicRMWInst &Update, unsigned Arch) {
  using enum AtomicRMWInst::BinOp;
  constexpr std::pair<AtomicRMWInst::BinOp, StringLiteral> Names[] = {
      {Xchg, "exch.b"}, {Add, "add.u"},  {Min, "min.s"}, {UMin, "min.u"},
      {Max, "max.s"},   {UMax, "max.u"}, {And, "and.b"}, {Or, "or.b"},
      {Xor, "xor.b"},   {FAdd, "add.f"}};
  Type *Ty = Update.getType();
  if (Update.getOperation() == FAdd && Ty->isHalfTy())
    return "add.noftz.f16";
  if (Update.getOperation() == FAdd && Ty->isBFloatTy())
    return Arch >= 90 ? "add.noftz.bf16" : "";
  uint64_t Bits = Update.getDataLayout().getTypeSizeInBits(Ty);
  for (auto [Operation, Name] : Names)
    if (Operation == Update.getOperation() && Bits >= 32 && !Ty->isVectorTy())
      return (Name + Twine(Bits)).str();
  return "";
}

/// LLVM would widen it too, but then lose the scope.
AtomicRMWInst &widenBitwise(AtomicRMWInst &Update) {
  Builder B(&Update);
  Value *Address = Update.getPointerOperand(), *V = Update.getValOperand();
  Value *Byte = B.CreateAnd(B.CreatePtrToInt(Address, B.getInt32Ty()), 3);
  Value *Shift = B.CreateShl(Byte, 3);
  auto Place = [&](Value *Bits) {
    return B.CreateShl(B.CreateZExt(Bits, B.getInt32Ty()), Shift);
  };
  AtomicRMWInst *Wide = B.CreateAtomicRMW(
      Update.getOperation(), B.CreatePtrAdd(Address, B.CreateNeg(Byte)),
      Update.getOperation() == AtomicRMWInst::And
          ? B.CreateNot(Place(B.CreateNot(V)))
          : Place(V),
      Align(4), Update.getOrdering());
  Update.replaceAllUsesWith(
      B.CreateTrunc(B.CreateLShr(Wide, Shift), Update.getType()));
  Update.eraseFromParent();
  return *Wide;
}

void keepSystemScope(AtomicRMWInst &Update, unsigned Arch) {
  using enum AtomicRMWInst::BinOp;
  Type *Ty = Update.getType();
  if (is_contained({And, Or, Xor}, Update.getOperation()) &&
      Ty->getPrimitiveSizeInBits() < 32)
    return keepSystemScope(widenBitwise(Update), Arch);
  std::string Operation = operationInPTX(Update, Arch);
  if (Operation.empty())
    return;
  Builder B(&Update);
  Value *Address = Update.getPointerOperand();
  const Value *Object = getUnderlyingObject(Address);
  unsigned Space = Object->getType()->getPointerAddressSpace();
  // Nothing beyond the block sees shared memory.
  if (Space == addrspace::Local)
    return;
  Type *Held = Ty->is16bitFPTy() ? B.getInt16Ty() : Ty;
  Value *Old = B.effect(Twine("atom.relaxed.sys.") +
                            (Space == addrspace::Global ? "global." : "") +
                            Operation + " $0, [$1], $2;",
                        Held,
                        {B.CreateAddrSpaceCast(Address, Object->getType()),
                         B.CreateBitCast(Update.getValOperand(), Held)});
  Update.replaceAllUsesWith(B.CreateBitCast(Old, Ty));
  Update.eraseFromParent();
}

} // namespace

void finishAtomics(Module &M, unsigned Arch) {
  SmallVector<Instruction *> Atomics;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (I.isAtomic() && !isa<FenceInst>(I))
        Atomics.push_back(&I);
  bool AnyMayBePrivate = !Atomics.empty() && sharesPrivateAddresses(M);
  for (Instruction *Atomic : Atomics) {
    SmallVector<const Value *> Objects;
    getUnderlyingObjects(addressOf(*Atomic), Objects, nullptr, /*MaxLookup=*/0);
    if (all_of(Objects, isPrivate)) {
      makePlain(*Atomic);
      continue;
    }
    if (addressOf(*Atomic)->getType()->getPointerAddressSpace() ==
            GenericSpace &&
        (any_of(Objects, isPrivate) ||
         (AnyMayBePrivate && !all_of(Objects, isSharedOrGlobal))))
      makePlainIfPrivate(*Atomic);
    if (auto *Update = dyn_cast<AtomicRMWInst>(Atomic);
        Update && Update->getSyncScopeID() == SyncScope::System)
      keepSystemScope(*Update, Arch);
  }
}

} // namespace spirv_bridge::ptx
