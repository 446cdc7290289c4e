// Lowers the atomics that have no instruction, mostly to a loop that compares
// and exchanges the 32-bit or 64-bit word around the value.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Passes.h"
#include "Support/AddressSpaces.h"
#include "Support/LLVMVersions.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using enum spv::Extension;

/// What the four atomic instructions have in common.
struct Atomic {
  Value *Pointer;
  Type *Ty;
  Align Alignment;
  AtomicOrdering Ordering;
  SyncScope::ID Scope;
};

Atomic describe(const Instruction &I) {
  auto From = [](auto &Inst, Type *Ty, AtomicOrdering Ordering) {
    return Atomic{
        const_cast<Value *>(Inst.getPointerOperand()), Ty, Inst.getAlign(),
        Ordering == AtomicOrdering::Unordered ? AtomicOrdering::Monotonic
                                              : Ordering,
        Inst.getSyncScopeID()};
  };
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return From(*Load, I.getType(), Load->getOrdering());
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return From(*Store, I.getOperand(0)->getType(), Store->getOrdering());
  if (auto *RMW = dyn_cast<AtomicRMWInst>(&I))
    return From(*RMW, I.getType(), RMW->getOrdering());
  auto &Swap = cast<AtomicCmpXchgInst>(I);
  return From(Swap, I.getOperand(1)->getType(), Swap.getMergedOrdering());
}

bool hasInstruction(AtomicRMWInst::BinOp Op, Type *Ty,
                    const WriteOptions &Opts) {
  if (auto *Vector = dyn_cast<FixedVectorType>(Ty))
    return Opts.allows(SPV_NV_shader_atomic_fp16_vector) &&
           Vector->getElementType()->isHalfTy() &&
           is_contained({2U, 4U}, Vector->getNumElements()) &&
           is_contained(
               {AtomicRMWInst::FAdd, AtomicRMWInst::FMin, AtomicRMWInst::FMax},
               Op);
  if (!Ty->isIntegerTy() && !Ty->isFloatingPointTy())
    return false;
  unsigned Bits = Ty->getScalarSizeInBits();
  bool Short = Opts.allows(SPV_INTEL_16bit_atomics);
  if ((Bits != 16 && Bits != 32 && Bits != 64) ||
      (Ty->isBFloatTy() && !Opts.allows(SPV_KHR_bfloat16)))
    return false;
  switch (Op) {
  case AtomicRMWInst::FAdd:
    if (Ty->isHalfTy())
      return Opts.allows(SPV_EXT_shader_atomic_float16_add);
    return Opts.allows(SPV_EXT_shader_atomic_float_add) && (Bits > 16 || Short);
  case AtomicRMWInst::FMin:
  case AtomicRMWInst::FMax:
    return Opts.allows(SPV_EXT_shader_atomic_float_min_max) &&
           (!Ty->isBFloatTy() || Short);
  case AtomicRMWInst::Xchg:
  case AtomicRMWInst::Add:
  case AtomicRMWInst::Sub:
  case AtomicRMWInst::And:
  case AtomicRMWInst::Or:
  case AtomicRMWInst::Xor:
  case AtomicRMWInst::Max:
  case AtomicRMWInst::Min:
  case AtomicRMWInst::UMax:
  case AtomicRMWInst::UMin:
    return Bits > 16 || Short;
  default:
    return false;
  }
}

/// Makes a variable a whole number of words, so that none reaches beyond it.
void padToWords(Value *Object, Rebuilder &R) {
  auto Padded = [&](Type *Ty) -> StructType * {
    uint64_t Missing = offsetToAlignment(R.DL.getTypeAllocSize(Ty), Align(4));
    return Missing ? StructType::get(Ty, ArrayType::get(R.getInt8Ty(), Missing))
                   : nullptr;
  };
  if (auto *GV = dyn_cast<GlobalVariable>(Object); GV && GV->hasInitializer()) {
    GV->setAlignment(std::max(GV->getPointerAlignment(R.DL), Align(4)));
    Constant *Old = GV->getInitializer();
    if (StructType *Ty = Padded(GV->getValueType()))
      replaceInitializer(
          *GV,
          isa<UndefValue>(Old)
              ? UndefValue::get(Ty)
              : ConstantStruct::get(
                    Ty, Old, Constant::getNullValue(Ty->getElementType(1))));
  } else if (auto *Alloca = dyn_cast<AllocaInst>(Object)) {
    Alloca->setAlignment(std::max(Alloca->getAlign(), Align(4)));
    if (StructType *Ty = Padded(Alloca->getAllocatedType()))
      Alloca->setAllocatedType(Ty);
  }
}

/// The integer in memory that holds the value of an atomic.
class Word {
public:
  Word(const Atomic &A, Rebuilder &R) : A(A), R(R), Address(A.Pointer) {
    Field = R.getIntNTy(R.DL.getTypeSizeInBits(A.Ty));
    Ty = hasInstruction(AtomicRMWInst::Xchg, Field, R.Opts) ? Field
                                                            : R.getInt32Ty();
    if (isWhole())
      return;
    padToWords(getUnderlyingObject(Address), R);
    Type *Index = R.DL.getIndexType(Address->getType());
    Value *Offset = A.Alignment >= 4
                        ? R.constant(Index, 0)
                        : R.CreateAnd(R.CreatePtrToInt(Address, Index), 3);
    Address = R.CreatePtrAdd(Address, R.CreateNeg(Offset));
    Shift = R.CreateShl(R.CreateZExtOrTrunc(Offset, Ty), 3);
  }

  bool isWhole() const { return Ty == Field; }
  Align alignment() const { return Align(Ty->getBitWidth() / 8); }

  Value *toBits(Value *V) { return R.CreateBitOrPointerCast(V, Field); }
  Value *extract(Value *Bits) {
    if (!isWhole())
      Bits = R.CreateTrunc(R.CreateLShr(Bits, Shift), Field);
    return R.CreateBitOrPointerCast(Bits, A.Ty);
  }
  Value *insert(Value *Old, Value *V) {
    if (isWhole())
      return toBits(V);
    Value *Mask = R.CreateShl(R.constant(Ty, Field->getBitMask()), Shift);
    Value *Others = R.CreateAnd(Old, R.CreateNot(Mask));
    return R.CreateOr(Others, R.CreateShl(R.CreateZExt(toBits(V), Ty), Shift));
  }

  Value *load(AtomicOrdering Ordering) {
    LoadInst *Load = R.CreateAlignedLoad(Ty, Address, alignment());
    Load->setAtomic(Ordering, A.Scope);
    return Load;
  }

  Value *compareExchange(Value *Expected, Value *New) {
    return R.CreateAtomicCmpXchg(
        Address, Expected, New, alignment(), A.Ordering,
        AtomicCmpXchgInst::getStrongestFailureOrdering(A.Ordering), A.Scope);
  }

  /// Replaces the value by what Compute makes of it, and returns the old one.
  Value *update(function_ref<Value *(Value *)> Compute) {
    Value *Old, *Seen = load(AtomicOrdering::Monotonic);
    R.repeat(Seen, [&] {
      Old = extract(Seen);
      Value *Outcome = compareExchange(Seen, insert(Seen, Compute(Old)));
      Seen = R.CreateExtractValue(Outcome, 0);
      return R.CreateNot(R.CreateExtractValue(Outcome, 1));
    });
    return Old;
  }

  Value *exchange(Value *New) {
    if (!isWhole())
      return update([&](Value *) { return New; });
    return extract(R.CreateAtomicRMW(AtomicRMWInst::Xchg, Address, toBits(New),
                                     alignment(), A.Ordering, A.Scope));
  }

private:
  const Atomic &A;
  Rebuilder &R;
  Value *Address, *Shift = nullptr;
  IntegerType *Field, *Ty;
};

Value *lowerCompareExchange(AtomicCmpXchgInst &Swap, Word &Memory,
                            Rebuilder &R) {
  Value *Expected = Swap.getCompareOperand(), *New = Swap.getNewValOperand();
  Value *Old;
  if (Memory.isWhole()) {
    Value *Bits = Memory.toBits(Expected);
    Old = Memory.extract(R.CreateExtractValue(
        Memory.compareExchange(Bits, Memory.toBits(New)), 0));
  } else {
    Old = Memory.update([&](Value *Seen) {
      return R.CreateSelect(R.CreateICmpEQ(Seen, Expected), New, Seen);
    });
  }
  return R.pair(Swap.getType(), Old, R.CreateICmpEQ(Old, Expected));
}

/// No other work-item can see private memory.
Value *lowerPrivate(Instruction &I, const Atomic &A, Rebuilder &R) {
  auto Store = [&](Value *V) {
    return R.CreateAlignedStore(V, A.Pointer, A.Alignment, I.isVolatile());
  };
  if (isa<StoreInst>(I))
    return Store(I.getOperand(0));
  Value *Old =
      R.CreateAlignedLoad(A.Ty, A.Pointer, A.Alignment, I.isVolatile());
  if (auto *RMW = dyn_cast<AtomicRMWInst>(&I))
    Store(buildAtomicRMWValue(RMW->getOperation(), R, Old, I.getOperand(1)));
  if (!isa<AtomicCmpXchgInst>(I))
    return Old;
  Value *Equal = R.CreateICmpEQ(Old, I.getOperand(1));
  Store(R.CreateSelect(Equal, I.getOperand(2), Old));
  return R.pair(I.getType(), Old, Equal);
}

} // namespace

bool isNativeAtomic(const Instruction &I, const WriteOptions &Opts) {
  Atomic A = describe(I);
  auto *RMW = dyn_cast<AtomicRMWInst>(&I);
  // Drivers look for OpenCL 1.2's functions, which only exchange a float.
  if ((!RMW || !RMW->isFloatingPointOperation()) &&
      (A.Ty->isDoubleTy() || (A.Ty->isFloatTy() && isa<LoadInst>(I))))
    return false;
  return hasInstruction(RMW ? RMW->getOperation() : AtomicRMWInst::Xchg, A.Ty,
                        Opts) &&
         A.Pointer->getType()->getPointerAddressSpace() != addrspace::Constant;
}

Value *lowerAtomic(Instruction &I, Rebuilder &R) {
  Atomic A = describe(I);
  unsigned Space = A.Pointer->getType()->getPointerAddressSpace();
  if (Space == addrspace::Private || Space == addrspace::Constant)
    return lowerPrivate(I, A, R);
  uint64_t Size = R.DL.getTypeStoreSize(A.Ty);
  if (Size > 8)
    fail("devices have no atomic operations on " + Twine(Size * 8) + " bits");
  if (A.Alignment < Size)
    fail("an atomic operation on " + toString(*A.Ty) + " must be aligned to " +
         Twine(Size) + " bytes");

  auto *RMW = dyn_cast<AtomicRMWInst>(&I);
  if (RMW && RMW->getOperation() == AtomicRMWInst::FSub &&
      hasInstruction(AtomicRMWInst::FAdd, A.Ty, R.Opts)) {
    RMW->setOperation(AtomicRMWInst::FAdd);
    I.setOperand(1, R.Insert(UnaryOperator::CreateFNeg(I.getOperand(1))));
    return &I;
  }

  Word Memory(A, R);
  if (isa<LoadInst>(I))
    return Memory.extract(Memory.load(A.Ordering));
  if (isa<StoreInst>(I))
    return Memory.exchange(I.getOperand(0));
  if (!RMW)
    return lowerCompareExchange(cast<AtomicCmpXchgInst>(I), Memory, R);
  if (RMW->getOperation() == AtomicRMWInst::Xchg)
    return Memory.exchange(I.getOperand(1));
  return Memory.update([&](Value *Old) {
    return buildAtomicRMWValue(RMW->getOperation(), R, Old, I.getOperand(1));
  });
}

} // namespace spirv_bridge
