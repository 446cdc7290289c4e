// A hardware thread is a slot that a warp holds from its start to its end.
//
// PTX's %smid and %warpid name the warp's place, but a warp that is pre-empted
// may resume elsewhere, while a new one starts in its old place. So the place
// only says which slot to ask for. The warp claims that with an atomic, and if
// it is held, takes one of as many spare slots.
//
// The next holder must see what the last one wrote. Warps on one multiprocessor
// share its cache, so a slot that stays there needs no fence of the device's
// scope, which would take as long as a short kernel does. A warp that ends
// elsewhere, or has a spare slot, does fence, and leaves a mark that makes the
// next holder fence too.
//
// Neighbouring ids go to different multiprocessors. Warps that share a cache
// are slow to update words of one line: the example would take 1.7 times as
// long.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Passes.h"
#include "Support/AddressSpaces.h"
#include "Warps/Lanes.h"
#include "Warps/Warps.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

/// A claim counts its holder's lanes that have not ended, and may have this.
constexpr unsigned Fenced = 1 << 8;
/// Room for 512 multiprocessors of 64 warps.
constexpr unsigned MaxPlaces = 1 << 15;
/// There is a spare slot for every warp that can run, so a search this long
/// means that a kernel has overwritten the claims.
constexpr unsigned MaxProbes = 1 << 24;

Value *countPlaces(Builder &B) {
  Value *Processors = B.special("nsmid");
  return B.CreateNUWMul(Processors, B.special("nwarpid"));
}

/// A warp keeps its slot's number in the low bits of a word, and then its id.
constexpr unsigned SlotBits = 16;
static_assert(2 * MaxPlaces <= 1 << SlotBits);

class Slots {
public:
  Slots(GlobalVariable &Claims, Instruction &Before)
      : Claims(Claims), B(&Before),
        Device(B.getContext().getOrInsertSyncScopeID("device")) {}

  /// Gives the slot and the id.
  std::pair<Value *, Value *> claim();
  void release(Value *Slot);

private:
  /// Unlike Builder::special, this reads it anew each time.
  Value *read(StringRef Register) {
    return B.effect("mov.u32 $0, %" + Register + ";", B.getInt32Ty());
  }
  /// Only a branch keeps the assembler from reading the register too early, so
  /// this must follow one that depends on what has to come first.
  Value *isElsewhere(Value *Slot) {
    Value *Warps = B.special("nwarpid");
    return B.CreateICmpUGE(B.CreateSub(Slot, B.CreateMul(read("smid"), Warps)),
                           Warps);
  }
  Value *claimOf(Value *Slot) {
    return B.CreateInBoundsGEP(B.getInt32Ty(), &Claims, Slot);
  }
  Value *replace(Value *Slot, Value *Expected, Value *New) {
    return B.CreateExtractValue(B.CreateAtomicCmpXchg(claimOf(Slot), Expected,
                                                      New, Align(4), Relaxed,
                                                      Relaxed, Device),
                                1);
  }
  /// Unlike `atom`, this does not hold up the warp's end.
  void modify(StringRef Operation, Value *Slot, Value *Operand) {
    B.effect("red.relaxed.gpu.global." + Operation + " [$0], $1;",
             B.getVoidTy(), {claimOf(Slot), Operand});
  }
  void fence(StringRef Scope) {
    B.effect("fence.acq_rel." + Scope + ";", B.getVoidTy());
  }
  Value *claimPlace(Value *Count);
  Value *search(Value *Place, Value *Count);

  static constexpr AtomicOrdering Relaxed = AtomicOrdering::Monotonic;
  GlobalVariable &Claims;
  Builder B;
  SyncScope::ID Device;
};

/// Takes the place's slot if it is free but marked, and otherwise a spare one.
Value *Slots::search(Value *Place, Value *Count) {
  Type *Word = B.getInt32Ty();
  AllocaInst *Probes = B.temporary(Word);
  B.CreateStore(B.getInt32(0), Probes);
  Value *Places = countPlaces(B), *Slot = nullptr;
  B.doWhile([&] {
    Value *Probe = B.CreateLoad(Word, Probes);
    B.CreateStore(B.CreateAdd(Probe, B.getInt32(1)), Probes);
    B.when(B.CreateICmpEQ(Probe, B.getInt32(MaxProbes)),
           [&] { B.CreateIntrinsic(Intrinsic::trap, {}); });
    Value *IsSpare = B.CreateIsNotNull(Probe);
    Value *Spare = B.CreateURem(B.CreateAdd(Place, Probe), Places);
    Slot = B.CreateSelect(IsSpare, B.CreateAdd(Places, Spare), Place);
    Value *Free = B.CreateSelect(IsSpare, B.getInt32(0), B.getInt32(Fenced));
    return B.CreateNot(replace(Slot, Free, Count));
  });
  fence("gpu");
  return Slot;
}

Value *Slots::claimPlace(Value *Count) {
  B.when(B.CreateICmpUGT(countPlaces(B), B.getInt32(MaxPlaces)),
         [&] { B.CreateIntrinsic(Intrinsic::trap, {}); });
  Value *Processor = read("smid"), *Warp = read("warpid");
  Value *Place =
      B.CreateAdd(B.CreateMul(Processor, B.special("nwarpid")), Warp);
  Value *Id = B.CreateAdd(B.CreateMul(Warp, B.special("nsmid")), Processor);
  auto Pack = [&](Value *Slot, Value *Named) {
    return B.CreateOr(B.CreateShl(Named, SlotBits), Slot);
  };
  Value *IsTaken = replace(Place, B.getInt32(0), Count);
  Value *IsLost = B.choose(
      IsTaken,
      [&] {
        // A warp that has just moved may not see the last holder's writes.
        Value *HasMoved = isElsewhere(Place);
        B.when(HasMoved, [&] { modify("add.u32", Place, B.CreateNeg(Count)); });
        return HasMoved;
      },
      [&] { return B.getTrue(); });
  return B.choose(
      IsLost,
      [&] {
        Value *Slot = search(Place, Count);
        return Pack(Slot,
                    B.CreateSelect(B.CreateICmpEQ(Slot, Place), Id, Slot));
      },
      [&] { return Pack(Place, Id); });
}

std::pair<Value *, Value *> Slots::claim() {
  Lanes Warp = Lanes::wholeWarp(B);
  Value *Count =
      B.CreateUnaryIntrinsic(Intrinsic::ctpop, Warp.ballot(B.getTrue()));
  Value *Held = B.choose(
      B.CreateIsNull(Warp.lane()), [&] { return claimPlace(Count); },
      [&] { return B.getInt32(0); });
  Warp.barrier();
  Held = markUniform(Warp.shuffle(Shuffle::From, Held, 0U));
  Value *Slot = B.CreateAnd(Held, maskTrailingOnes<uint32_t>(SlotBits));
  return {Slot, B.CreateLShr(Held, SlotBits)};
}

/// Lanes end whenever they like, and the last one frees the slot.
void Slots::release(Value *Slot) {
  Lanes Ending(B, WarpSize, B.call("llvm.nvvm.activemask", B.getInt32Ty()));
  Ending.barrier();
  fence("cta");
  B.when(B.CreateIsNull(B.CreateAnd(Ending.Mask, Ending.bitsBelow())), [&] {
    B.when(isElsewhere(Slot), [&] {
      fence("gpu");
      B.when(B.CreateICmpULT(Slot, countPlaces(B)),
             [&] { modify("or.b32", Slot, B.getInt32(Fenced)); });
    });
    modify("add.u32", Slot,
           B.CreateNeg(B.CreateUnaryIntrinsic(Intrinsic::ctpop, Ending.Mask)));
  });
}

/// Gives the id.
Value *holdSlot(Function &Kernel, GlobalVariable &Claims) {
  BasicBlock &Entry = Kernel.front();
  // The claim ends the entry block, where variables have to stay.
  for (Instruction &I : make_early_inc_range(Entry))
    if (auto *Variable = dyn_cast<AllocaInst>(&I);
        Variable && Variable->isStaticAlloca() && Variable != &Entry.front())
      Variable->moveBefore(Entry.begin());
  auto [Slot, Id] = Slots(Claims, *Entry.getFirstNonPHIOrDbgOrAlloca()).claim();
  for (BasicBlock *Block : to_vector(make_pointer_range(Kernel)))
    if (isa<ReturnInst>(Block->getTerminator()))
      Slots(Claims, *Block->getTerminator()).release(Slot);
  return Id;
}

} // namespace

Value *countSlots(Builder &B) { return B.CreateShl(countPlaces(B), 1); }

void claimHardwareThreads(Module &M) {
  Function *Getter = M.getFunction(SlotGetter);
  if (!Getter)
    return;
  Type *Table =
      ArrayType::get(Getter->getReturnType(), 2 * uint64_t(MaxPlaces));
  auto *Claims =
      new GlobalVariable(M, Table, false, GlobalValue::InternalLinkage,
                         Constant::getNullValue(Table), "spirv.claims", nullptr,
                         GlobalValue::NotThreadLocal, addrspace::Global);
  Claims->setAlignment(Align(128));

  MapVector<Function *, Value *> Held = passHiddenParameter(
      functionsThatReach(*Getter), Getter->getReturnType(), [&](Function &F) {
        return isKernel(F) ? holdSlot(F, *Claims) : nullptr;
      });
  for (CallInst *Call : callsOf(*Getter)) {
    Call->replaceAllUsesWith(Held[Call->getFunction()]);
    Call->eraseFromParent();
  }
  Getter->eraseFromParent();
}

} // namespace spirv_bridge::ptx
