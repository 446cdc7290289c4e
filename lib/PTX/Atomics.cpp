// Atomics, fences and barriers. An atomic is a relaxed access between fences,
// which PTX's memory model makes as strong as an ordered access. A scope or an
// order that is known only at run time is taken to be the strongest.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FloatModes.h"
#include "Lowering.h"
#include "Support/AddressSpaces.h"
#include "Warps/Lanes.h"
#include "Warps/Warps.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

using spv::Op;

struct Scope {
  StringLiteral InPTX, InLLVM;
};
constexpr Scope Block{"cta", "block"}, Device{"gpu", "device"},
    System{"sys", ""};

const Scope &scopeOf(const Lowering &L, unsigned Index) {
  switch (spv::Scope(L.constant(Index).value_or(0))) {
  case spv::Scope::Workgroup:
  case spv::Scope::Subgroup:
  case spv::Scope::Invocation:
    return Block;
  case spv::Scope::Device:
    return Device;
  default:
    return System;
  }
}

struct Order {
  bool IsSequential, Releases, Acquires;
};

Order orderOf(const Lowering &L, unsigned Index) {
  using enum spv::MemorySemantics;
  auto Bits = spv::MemorySemantics(
      L.constant(Index).value_or(spv::Word(SequentiallyConsistent)));
  return {hasAny(Bits, SequentiallyConsistent),
          hasAny(Bits, Release | AcquireRelease | SequentiallyConsistent),
          hasAny(Bits, Acquire | AcquireRelease | SequentiallyConsistent)};
}

void fence(Builder &B, const Scope &Among, bool IsSequential) {
  B.effect(Twine(IsSequential ? "fence.sc." : "fence.acq_rel.") + Among.InPTX +
               ";",
           B.getVoidTy());
}

struct Update {
  Op Opcode;
  AtomicRMWInst::BinOp Operation;
};
constexpr Update Updates[] = {
    {Op::AtomicExchange, AtomicRMWInst::Xchg},
    {Op::AtomicFlagTestAndSet, AtomicRMWInst::Xchg},
    {Op::AtomicIIncrement, AtomicRMWInst::Add},
    {Op::AtomicIDecrement, AtomicRMWInst::Add},
    {Op::AtomicIAdd, AtomicRMWInst::Add},
    {Op::AtomicISub, AtomicRMWInst::Add},
    {Op::AtomicSMin, AtomicRMWInst::Min},
    {Op::AtomicUMin, AtomicRMWInst::UMin},
    {Op::AtomicSMax, AtomicRMWInst::Max},
    {Op::AtomicUMax, AtomicRMWInst::UMax},
    {Op::AtomicAnd, AtomicRMWInst::And},
    {Op::AtomicOr, AtomicRMWInst::Or},
    {Op::AtomicXor, AtomicRMWInst::Xor},
    {Op::AtomicFAddEXT, AtomicRMWInst::FAdd},
    {Op::AtomicFMinEXT, AtomicRMWInst::FMin},
    {Op::AtomicFMaxEXT, AtomicRMWInst::FMax},
};

class Access {
public:
  explicit Access(Lowering &L)
      : L(L), B(L.B), Address(L.pointer(0)),
        ScopeID(B.getContext().getOrInsertSyncScopeID(scopeOf(L, 1).InLLVM)) {}

  Value *load();
  Value *store(Value *V);
  Value *compareExchange();
  Value *update(const Update &Row);

private:
  Align alignment(Type *Ty) const {
    L.require(Ty->isIntOrPtrTy() || Ty->isFPOrFPVectorTy());
    return Align(B.module().getDataLayout().getTypeAllocSize(Ty));
  }
  Value *operandOf(const Update &Row);
  Value *modify(AtomicRMWInst::BinOp Operation, Value *Operand);
  Value *swapIfEqual(Value *Expected, Value *New);
  Value *addFloat(Value *V);
  Value *extremeOfFloats(AtomicRMWInst::BinOp Operation, Value *V);

  static constexpr AtomicOrdering Relaxed = AtomicOrdering::Monotonic;
  Lowering &L;
  Builder &B;
  Value *Address;
  SyncScope::ID ScopeID;
};

Value *Access::load() {
  LoadInst *Load = B.CreateAlignedLoad(L.Result, Address, alignment(L.Result));
  Load->setAtomic(Relaxed, ScopeID);
  return Load;
}

Value *Access::store(Value *V) {
  StoreInst *Store = B.CreateAlignedStore(V, Address, alignment(V->getType()));
  Store->setAtomic(Relaxed, ScopeID);
  return Store;
}

Value *Access::modify(AtomicRMWInst::BinOp Operation, Value *Operand) {
  return B.CreateAtomicRMW(Operation, Address, Operand,
                           alignment(Operand->getType()), Relaxed, ScopeID);
}

Value *Access::swapIfEqual(Value *Expected, Value *New) {
  return B.CreateExtractValue(B.CreateAtomicCmpXchg(Address, Expected, New,
                                                    alignment(New->getType()),
                                                    Relaxed, Relaxed, ScopeID),
                              0);
}

Value *Access::compareExchange() {
  L.require(L.integer(4)->getType() == L.integer(5)->getType());
  return swapIfEqual(L.arg(5), L.arg(4));
}

/// In global memory, PTX's addition flushes denormals. That cannot show if V is
/// too large to be changed by one, or to leave one.
Value *Access::addFloat(Value *V) {
  Type *Ty = V->getType(), *Word = B.getInt32Ty();
  auto Exactly = [&] {
    // Adding a zero, which is common, can only change a negative zero.
    Value *Old = swapIfEqual(B.getInt32(1U << 31), B.CreateBitCast(V, Word));
    AllocaInst *Seen = B.temporary(Word);
    B.CreateStore(Old, Seen);
    Value *IsDone = B.CreateOr(B.CreateICmpEQ(Old, B.getInt32(1U << 31)),
                               B.createIsFPClass(V, fcZero));
    B.when(B.CreateNot(IsDone), [&] {
      B.doWhile([&] {
        Value *Expected = B.CreateLoad(Word, Seen);
        Value *Sum = B.CreateFAdd(B.CreateBitCast(Expected, Ty), V);
        Value *Found = swapIfEqual(Expected, B.CreateBitCast(Sum, Word));
        B.CreateStore(Found, Seen);
        return B.CreateICmpNE(Found, Expected);
      });
    });
    return B.CreateBitCast(B.CreateLoad(Word, Seen), Ty);
  };
  Value *IsTiny = B.CreateFCmpOLT(B.CreateUnaryIntrinsic(Intrinsic::fabs, V),
                                  ConstantFP::get(Ty, 0x1p-101));
  return B.choose(IsTiny, Exactly,
                  [&] { return modify(AtomicRMWInst::FAdd, V); });
}

/// PTX has these only for integers. But floats are ordered as their bits are,
/// the negative ones backwards, so only a NaN needs LLVM's loop.
Value *Access::extremeOfFloats(AtomicRMWInst::BinOp Operation, Value *V) {
  using enum AtomicRMWInst::BinOp;
  Type *Ty = V->getType();
  unsigned Width = Ty->getPrimitiveSizeInBits();
  bool IsMin = Operation == FMin;
  Value *Bits = B.CreateBitCast(V, B.getIntNTy(Width));
  // The integers take NaNs of one sign for the extreme, and keep them.
  APInt Infinity =
      APFloat::getInf(Ty->getFltSemantics(), IsMin).bitcastToAPInt();
  Value *Old = B.choose(
      B.CreateFCmpUNO(V, V), [&] { return B.getInt(Infinity + 1); },
      [&] {
        return B.choose(
            B.CreateIsNeg(Bits),
            [&] { return modify(IsMin ? UMax : UMin, Bits); },
            [&] { return modify(IsMin ? Min : Max, Bits); });
      });
  Value *IsKept = IsMin ? B.CreateICmpUGT(Old, B.getInt(Infinity))
                        : B.CreateICmpSGT(Old, B.getInt(Infinity));
  return B.choose(
      IsKept, [&] { return modify(Operation, V); },
      [&] { return B.CreateBitCast(Old, Ty); });
}

Value *Access::operandOf(const Update &Row) {
  switch (Row.Opcode) {
  case Op::AtomicFlagTestAndSet:
    return B.getInt32(1);
  case Op::AtomicIIncrement:
  case Op::AtomicIDecrement:
    L.require(L.Result->isIntegerTy());
    return ConstantInt::getSigned(L.Result,
                                  Row.Opcode == Op::AtomicIIncrement ? 1 : -1);
  case Op::AtomicISub:
    return B.CreateNeg(L.integer(3));
  default:
    return L.arg(3);
  }
}

Value *Access::update(const Update &Row) {
  Value *Operand = operandOf(Row);
  Type *Ty = Operand->getType();
  if (Row.Operation == AtomicRMWInst::FAdd && Ty->isFloatTy() &&
      Address->getType()->getPointerAddressSpace() != addrspace::Local &&
      !floatModeOf(*L.Call.getFunction(), Ty).Flushes)
    return addFloat(Operand);
  if (is_contained({AtomicRMWInst::FMin, AtomicRMWInst::FMax}, Row.Operation) &&
      (Ty->isFloatTy() || Ty->isDoubleTy()))
    return extremeOfFloats(Row.Operation, Operand);
  Value *Old = modify(Row.Operation, Operand);
  return Row.Opcode == Op::AtomicFlagTestAndSet ? B.CreateIsNotNull(Old) : Old;
}

Value *ordered(Lowering &L, function_ref<Value *(Access)> Perform) {
  Order How = orderOf(L, 2);
  if (L.Opcode == Op::AtomicCompareExchange ||
      L.Opcode == Op::AtomicCompareExchangeWeak)
    How.Acquires |= orderOf(L, 3).Acquires;
  if (How.Releases)
    fence(L.B, scopeOf(L, 1), How.IsSequential);
  Value *Result = Perform(Access(L));
  if (How.Acquires && !L.Result->isVoidTy())
    fence(L.B, scopeOf(L, 1), /*IsSequential=*/false);
  return Result;
}

/// Runs Body if the scope is the wanted one. All work-items give the same.
void inScope(Lowering &L, unsigned Index, spv::Scope Wanted,
             function_ref<void()> Body) {
  Builder &B = L.B;
  if (!L.constant(Index))
    B.when(markUniform(B.CreateICmpEQ(
               B.CreateZExtOrTrunc(L.integer(Index), B.getInt32Ty()),
               B.getInt32(spv::Word(Wanted)))),
           Body);
  else if (L.constant(Index) == spv::Word(Wanted))
    Body();
}

/// SPIR-V has no barrier for a part of a sub-group. DPC++ writes a fence for
/// it, which names the sub-group's memory, and counts on lanes running in step.
Value *lowerFence(Lowering &L) {
  // OpenCL C 1.2's mem_fence comes without an order from some producers.
  if (L.constant(1) == 0)
    return L.done();
  fence(L.B, scopeOf(L, 0), orderOf(L, 1).IsSequential);
  auto Gather = [&] { Lanes(L.B, Attendance::Any).barrier(); };
  auto Semantics = spv::MemorySemantics(L.constant(1).value_or(~0U));
  if (!hasAny(Semantics, spv::MemorySemantics::SubgroupMemory))
    return L.done();
  if (wideFencesGather(*L.Call.getFunction()))
    Gather();
  else
    inScope(L, 0, spv::Scope::Subgroup, Gather);
  return L.done();
}

Value *lowerBarrier(Lowering &L) {
  Builder &B = L.B;
  std::optional<uint64_t> Execution = L.constant(0);
  if (Execution && *Execution < spv::Word(spv::Scope::Workgroup))
    L.refuse("beyond the work-group is not supported on NVIDIA GPUs");
  // The barrier itself orders memory among those who wait at it.
  const Scope &Among = scopeOf(L, 1);
  Order How = orderOf(L, 2);
  bool Fences = (How.Releases || How.Acquires) &&
                (&Among != &Block || L.constant(1) < Execution || !Execution);
  if (Fences)
    fence(B, Among, How.IsSequential);
  inScope(L, 0, spv::Scope::Workgroup, [&] { B.blockBarrier(); });
  inScope(L, 0, spv::Scope::Subgroup,
          [&] { Lanes(B, Attendance::WholeSubGroup).barrier(); });
  if (Fences)
    fence(B, Among, /*IsSequential=*/false);
  return L.done();
}

} // namespace

Value *lowerAtomic(Lowering &L) {
  switch (L.Opcode) {
  case Op::ControlBarrier:
    return lowerBarrier(L);
  case Op::MemoryBarrier:
    return lowerFence(L);
  case Op::AtomicLoad:
    return ordered(L, [](Access A) { return A.load(); });
  case Op::AtomicStore:
    return ordered(L, [&](Access A) { return A.store(L.arg(3)); });
  case Op::AtomicFlagClear:
    return ordered(L, [&](Access A) { return A.store(L.B.getInt32(0)); });
  case Op::AtomicCompareExchange:
  case Op::AtomicCompareExchangeWeak:
    return ordered(L, [](Access A) { return A.compareExchange(); });
  default:
    for (const Update &Row : Updates)
      if (Row.Opcode == L.Opcode)
        return ordered(L, [&](Access A) { return A.update(Row); });
    return nullptr;
  }
}

} // namespace spirv_bridge::ptx
