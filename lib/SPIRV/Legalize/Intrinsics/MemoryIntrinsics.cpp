// Lowers the intrinsics that copy, fill or address memory, masked or not.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Intrinsics/Intrinsics.h"
#include "Support/AddressSpaces.h"
#include "Support/LLVMVersions.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// Runs Body for each index below Count, which is not zero.
void forEachIndex(Value *Count, bool Backwards,
                  function_ref<void(Value *)> Body, Rebuilder &R) {
  Constant *One = R.constant(Count->getType(), 1);
  Value *Index = Backwards ? Count : R.constant(Count->getType(), 0);
  R.repeat(Index, [&] {
    if (Backwards) {
      Index = R.CreateSub(Index, One);
      Body(Index);
      return R.CreateIsNotNull(Index);
    }
    Body(Index);
    Index = R.CreateAdd(Index, One);
    return R.CreateICmpULT(Index, Count);
  });
}

void unlessZero(Value *Count, function_ref<void()> Body, Rebuilder &R) {
  R.branch(
      R.CreateIsNull(Count), [] { return nullptr; },
      [&] { return Body(), nullptr; });
}

/// A length is unsigned, but an index is not.
Value *asIndex(Value *Length, Value *Pointer, Rebuilder &R) {
  return R.CreateZExtOrTrunc(Length, R.DL.getIndexType(Pointer->getType()));
}

/// How a loop steps through the memory of an intrinsic.
struct Units {
  Units(AnyMemIntrinsic &Call, Rebuilder &R) : Call(Call), R(R) {
    uint64_t Bytes = 1;
    if (unsigned Element = atomicElementSize(Call)) {
      Bytes = Element;
    } else if (auto *Length = dyn_cast<ConstantInt>(Call.getLength())) {
      Bytes = MinAlign(Length->getLimitedValue(),
                       MinAlign(8, Call.getDestAlign().valueOrOne().value()));
      if (auto *Transfer = dyn_cast<AnyMemTransferInst>(&Call))
        Bytes =
            MinAlign(Bytes, Transfer->getSourceAlign().valueOrOne().value());
    }
    Alignment = Align(Bytes);
    Ty = R.getIntNTy(Bytes * 8);
    Count = R.shiftBy(asIndex(Call.getLength(), Call.getRawDest(), R),
                      -int64_t(Log2(Alignment)));
  }

  Value *load(Value *Index) {
    LoadInst *Load = R.CreateAlignedLoad(
        Ty, R.CreateInBoundsGEP(Ty, Call.getArgOperand(1), Index), Alignment,
        Call.isVolatile());
    Load->setAtomic(ordering());
    return Load;
  }
  void store(Value *V, Value *Index) {
    R.CreateAlignedStore(V, R.CreateInBoundsGEP(Ty, Call.getRawDest(), Index),
                         Alignment, Call.isVolatile())
        ->setAtomic(ordering());
  }
  AtomicOrdering ordering() const {
    return atomicElementSize(Call) ? AtomicOrdering::Unordered
                                   : AtomicOrdering::NotAtomic;
  }

  AnyMemIntrinsic &Call;
  Rebuilder &R;
  IntegerType *Ty;
  Align Alignment;
  Value *Count;
};

/// Null if the two cannot overlap.
Value *startsBefore(Value *A, Value *B, Rebuilder &R) {
  unsigned SpaceA = A->getType()->getPointerAddressSpace();
  unsigned SpaceB = B->getType()->getPointerAddressSpace();
  if (SpaceA != SpaceB) {
    auto Never = [](unsigned Space) { return Space == addrspace::Constant; };
    if (Never(SpaceA) || Never(SpaceB))
      return nullptr;
    A = R.CreateAddrSpaceCast(A, R.getPtrTy(addrspace::Generic));
    B = R.CreateAddrSpaceCast(B, R.getPtrTy(addrspace::Generic));
  }
  Type *Int = R.DL.getIntPtrType(A->getType());
  A = R.CreatePtrToInt(A, Int);
  return R.CreateICmpULT(A, R.CreatePtrToInt(B, Int));
}

void copyInLoop(AnyMemTransferInst &Call, Rebuilder &R) {
  Units Memory(Call, R);
  auto Copy = [&](bool Backwards) {
    forEachIndex(
        Memory.Count, Backwards,
        [&](Value *Index) { Memory.store(Memory.load(Index), Index); }, R);
    return nullptr;
  };
  unlessZero(
      Memory.Count,
      [&] {
        Value *Backwards =
            isa<AnyMemMoveInst>(Call)
                ? startsBefore(Call.getRawSource(), Call.getRawDest(), R)
                : nullptr;
        R.branch(
            Backwards ? Backwards : R.getFalse(), [&] { return Copy(true); },
            [&] { return Copy(false); });
      },
      R);
}

bool areDisjointSpaces(unsigned A, unsigned B) {
  return A != B && (A == addrspace::Constant || B == addrspace::Constant ||
                    (A < addrspace::Generic && B < addrspace::Generic));
}

Value *lowerTransfer(AnyMemTransferInst &Call, Rebuilder &R) {
  constexpr uint64_t MaxBuffered = 256;
  Value *To = Call.getRawDest(), *From = Call.getRawSource();
  Value *Length = Call.getLength();
  bool Standard = isStandardWidth(Length->getType()->getIntegerBitWidth());
  if (Call.getIntrinsicID() == Intrinsic::memcpy && Standard)
    return &Call;
  auto *Known = dyn_cast<ConstantInt>(Length);
  if (!atomicElementSize(Call) &&
      (isa<MemCpyInst>(Call) ||
       areDisjointSpaces(Call.getDestAddressSpace(),
                         Call.getSourceAddressSpace())))
    return R.CreateMemCpy(To, Call.getDestAlign(), From, Call.getSourceAlign(),
                          Standard ? Length : asIndex(Length, To, R),
                          Call.isVolatile());
  if (atomicElementSize(Call) || !Known || Known->uge(MaxBuffered + 1)) {
    copyInLoop(Call, R);
    return R.nothing();
  }
  MaybeAlign Alignment = Call.getSourceAlign();
  AllocaInst *Buffer = R.temporary(
      ArrayType::get(R.getInt8Ty(), Known->getZExtValue()), Alignment);
  R.CreateLifetimeStart(Buffer);
  R.CreateMemCpy(Buffer, Alignment, From, Alignment, Length, Call.isVolatile());
  R.CreateMemCpy(To, Call.getDestAlign(), Buffer, Alignment, Length,
                 Call.isVolatile());
  return R.CreateLifetimeEnd(Buffer);
}

Value *lowerFill(AnyMemSetInst &Call, Rebuilder &R) {
  constexpr uint64_t MaxUnrolled = 16;
  if (Call.getIntrinsicID() == Intrinsic::memset && !Call.isVolatile() &&
      !isa<ConstantInt>(Call.getLength()))
    return outline(
        Call, "spirv.",
        [&](ArrayRef<Value *> Args) {
          Value *Count = asIndex(Args[2], Args[0], R);
          unlessZero(
              Count,
              [&] {
                forEachIndex(
                    Count, /*Backwards=*/false,
                    [&](Value *Index) {
                      R.CreateStore(Args[1],
                                    R.CreateInBoundsPtrAdd(Args[0], Index));
                    },
                    R);
              },
              R);
          return R.nothing();
        },
        R);

  Units Memory(Call, R);
  Value *Pattern = R.CreateZExt(Call.getValue(), Memory.Ty);
  if (Memory.Alignment > 1)
    Pattern = R.CreateMul(Pattern, R.getInt(APInt::getSplat(
                                       Memory.Ty->getBitWidth(), APInt(8, 1))));
  auto Store = [&](Value *Index) { Memory.store(Pattern, Index); };
  if (auto *Count = dyn_cast<ConstantInt>(Memory.Count);
      Count && !Count->uge(MaxUnrolled + 1))
    for (uint64_t Index = 0; Index < Count->getZExtValue(); ++Index)
      Store(R.constant(Count->getType(), Index));
  else
    unlessZero(
        Memory.Count, [&] { forEachIndex(Memory.Count, false, Store, R); }, R);
  return R.nothing();
}

Value *lowerPatternFill(IntrinsicInst &Call, Rebuilder &R) {
  Value *Start = Call.getArgOperand(0), *Pattern = Call.getArgOperand(1);
  Type *Ty = Pattern->getType();
  Align Alignment = commonAlignment(Call.getParamAlign(0).valueOrOne(),
                                    R.DL.getTypeAllocSize(Ty));
  Value *Count = asIndex(Call.getArgOperand(2), Start, R);
  bool IsVolatile = cast<ConstantInt>(Call.getArgOperand(3))->isOne();
  unlessZero(
      Count,
      [&] {
        forEachIndex(
            Count, /*Backwards=*/false,
            [&](Value *Index) {
              R.CreateAlignedStore(Pattern,
                                   R.CreateInBoundsGEP(Ty, Start, Index),
                                   Alignment, IsVolatile);
            },
            R);
      },
      R);
  return R.nothing();
}

/// One access for each lane, each behind a branch.
class MaskedAccess : MaskedOperands {
public:
  enum Addressing { Consecutive, Packed, Scattered };

  MaskedAccess(IntrinsicInst &Call, bool Stores, Addressing Kind, Rebuilder &R)
      : MaskedOperands(Call), R(R), Kind(Kind), Stores(Stores),
        Ty(Data->getType()) {}

  Value *lower() {
    Type *Element = Ty->getScalarType();
    uint64_t Bits = R.DL.getTypeSizeInBits(Element);
    if (Kind == Consecutive && Bits % 8)
      return lowerWithinBytes();
    uint64_t Stride =
        Kind == Consecutive ? Bits / 8 : R.DL.getTypeAllocSize(Element);
    if (Kind != Scattered)
      Alignment = commonAlignment(Alignment, Stride);

    Values Lanes;
    R.checkLanes(Ty);
    for (unsigned Index = 0; Index < lanesOf(Ty); ++Index) {
      Value *Active = R.lane(Mask, Index), *Own = R.lane(Data, Index);
      Value *Address = Kind == Scattered ? R.lane(Pointer, Index)
                       : Kind == Packed  ? Pointer
                                         : R.offsetBy(Pointer, Index * Stride);
      Lanes.push_back(R.branch(
          Active, [&] { return access(Address, Own); },
          [&] { return Stores ? nullptr : Own; }));
      if (Kind == Packed)
        Pointer = R.choose(Active, R.offsetBy(Pointer, Stride), Pointer);
    }
    return Stores
               ? R.nothing()
               : R.fromLanes(Ty, [&](unsigned Index) { return Lanes[Index]; });
  }

private:
  Value *access(Value *Address, Value *V) {
    if (!Stores)
      return R.CreateAlignedLoad(V->getType(), Address, Alignment);
    R.CreateAlignedStore(V, Address, Alignment);
    return nullptr;
  }

  /// Lanes that share bytes have no addresses of their own.
  Value *lowerWithinBytes() {
    Value *Result = R.branch(
        R.CreateOrReduce(Mask),
        [&] {
          Value *Old = R.CreateAlignedLoad(Ty, Pointer, Alignment);
          return Stores ? access(Pointer, R.CreateSelect(Mask, Data, Old))
                        : R.CreateSelect(Mask, Old, Data);
        },
        [&] { return Stores ? nullptr : Data; });
    return Stores ? R.nothing() : Result;
  }

  Rebuilder &R;
  Addressing Kind;
  bool Stores;
  Type *Ty;
};

Value *lowerHistogram(IntrinsicInst &Call, Intrinsic::ID Combine,
                      Rebuilder &R) {
  Value *Buckets = Call.getArgOperand(0), *Amount = Call.getArgOperand(1);
  for (unsigned Index = 0; Index < lanesOf(Buckets->getType()); ++Index)
    R.when(R.lane(Call.getArgOperand(2), Index), [&] {
      Value *Bucket = R.lane(Buckets, Index);
      Value *Old = R.CreateLoad(Amount->getType(), Bucket);
      R.CreateStore(Combine ? R.intrinsic(Combine, {Old, Amount})
                            : R.CreateAdd(Old, Amount),
                    Bucket);
    });
  return R.nothing();
}

/// Steps from the pointer, so that the result still points into its object.
Value *maskPointer(Value *Pointer, Value *Mask, Rebuilder &R) {
  Value *Address = R.CreatePtrToInt(Pointer, Mask->getType());
  return R.CreatePtrAdd(Pointer,
                        R.CreateSub(R.CreateAnd(Address, Mask), Address));
}

} // namespace

Value *lowerMemoryIntrinsic(IntrinsicInst &Call, Rebuilder &R) {
  if (auto *Bytes = dyn_cast<AnyMemIntrinsic>(&Call)) {
    auto *Length = dyn_cast<ConstantData>(Bytes->getLength());
    if (Length && (Length->isNullValue() || isa<UndefValue>(Length)))
      return R.nothing();
    if (auto *Fill = dyn_cast<AnyMemSetInst>(&Call))
      return lowerFill(*Fill, R);
    return lowerTransfer(cast<AnyMemTransferInst>(Call), R);
  }
  Intrinsic::ID ID = Call.getIntrinsicID();
  auto Masked = [&](MaskedAccess::Addressing Kind) {
    return MaskedAccess(Call, Call.getType()->isVoidTy(), Kind, R).lower();
  };
  switch (ID) {
  case Intrinsic::experimental_memset_pattern:
    return lowerPatternFill(Call, R);
  case Intrinsic::masked_load:
  case Intrinsic::masked_store:
    return Masked(MaskedAccess::Consecutive);
  case Intrinsic::masked_expandload:
  case Intrinsic::masked_compressstore:
    return Masked(MaskedAccess::Packed);
  case Intrinsic::masked_gather:
  case Intrinsic::masked_scatter: {
    Type *Data = ID == Intrinsic::masked_gather ? Call.getType()
                                                : Call.getOperand(0)->getType();
    bool Native = R.Types.isLegalSignature(Call.getFunctionType()) &&
                  R.Types.hasPortableLayout(Data->getScalarType());
    return Native ? &Call : Masked(MaskedAccess::Scattered);
  }
  case Intrinsic::experimental_vector_histogram_add:
    return lowerHistogram(Call, Intrinsic::not_intrinsic, R);
  case Intrinsic::experimental_vector_histogram_uadd_sat:
    return lowerHistogram(Call, Intrinsic::uadd_sat, R);
  case Intrinsic::experimental_vector_histogram_umax:
    return lowerHistogram(Call, Intrinsic::umax, R);
  case Intrinsic::experimental_vector_histogram_umin:
    return lowerHistogram(Call, Intrinsic::umin, R);
  case Intrinsic::ptrmask:
    return maskPointer(Call.getArgOperand(0), Call.getArgOperand(1), R);
  case Intrinsic::load_relative: {
    Value *Table = Call.getArgOperand(0);
    Value *Entry = R.CreatePtrAdd(Table, Call.getArgOperand(1));
    return R.CreatePtrAdd(Table, R.CreateLoad(R.getInt32Ty(), Entry));
  }
  default:
    return nullptr;
  }
}

} // namespace spirv_bridge
