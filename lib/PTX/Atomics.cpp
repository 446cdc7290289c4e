// Atomics, fences and barriers. An atomic is a relaxed access between fences,
// which PTX's memory model makes as strong as an ordered access. A scope or an
// order that is known only at run time is taken to be the strongest.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lowering.h"
#include "Support/AddressSpaces.h"

#include "llvm/Transforms/Utils/LowerAtomic.h"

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
  /// PTX's instruction up to the width, if it has one.
  StringLiteral InPTX = "";
};
constexpr Update Updates[] = {
    {Op::AtomicExchange, AtomicRMWInst::Xchg, "exch.b"},
    {Op::AtomicFlagTestAndSet, AtomicRMWInst::Xchg, "exch.b"},
    {Op::AtomicIIncrement, AtomicRMWInst::Add, "add.u"},
    {Op::AtomicIDecrement, AtomicRMWInst::Add, "add.u"},
    {Op::AtomicIAdd, AtomicRMWInst::Add, "add.u"},
    {Op::AtomicISub, AtomicRMWInst::Add, "add.u"},
    {Op::AtomicSMin, AtomicRMWInst::Min, "min.s"},
    {Op::AtomicUMin, AtomicRMWInst::UMin, "min.u"},
    {Op::AtomicSMax, AtomicRMWInst::Max, "max.s"},
    {Op::AtomicUMax, AtomicRMWInst::UMax, "max.u"},
    {Op::AtomicAnd, AtomicRMWInst::And, "and.b"},
    {Op::AtomicOr, AtomicRMWInst::Or, "or.b"},
    {Op::AtomicXor, AtomicRMWInst::Xor, "xor.b"},
    {Op::AtomicFAddEXT, AtomicRMWInst::FAdd, "add.f"},
    {Op::AtomicFMinEXT, AtomicRMWInst::FMin},
    {Op::AtomicFMaxEXT, AtomicRMWInst::FMax},
};

class Access {
public:
  explicit Access(Lowering &L)
      : L(L), B(L.B), Address(L.pointer(0)), Among(scopeOf(L, 1)),
        ScopeID(B.getContext().getOrInsertSyncScopeID(Among.InLLVM)),
        IsPrivate(Address->getType()->getPointerAddressSpace() ==
                  addrspace::Private) {}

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

  static constexpr AtomicOrdering Relaxed = AtomicOrdering::Monotonic;
  Lowering &L;
  Builder &B;
  Value *Address;
  const Scope &Among;
  SyncScope::ID ScopeID;
  /// PTX has no atomics there, and no other work-item can look.
  bool IsPrivate;
};

Value *Access::load() {
  LoadInst *Load = B.CreateAlignedLoad(L.Result, Address, alignment(L.Result));
  if (!IsPrivate)
    Load->setAtomic(Relaxed, ScopeID);
  return Load;
}

Value *Access::store(Value *V) {
  StoreInst *Store = B.CreateAlignedStore(V, Address, alignment(V->getType()));
  if (!IsPrivate)
    Store->setAtomic(Relaxed, ScopeID);
  return Store;
}

Value *Access::compareExchange() {
  Value *New = L.integer(4), *Expected = L.integer(5);
  if (!IsPrivate)
    return B.CreateExtractValue(
        B.CreateAtomicCmpXchg(Address, Expected, New, alignment(L.Result),
                              Relaxed, Relaxed, ScopeID),
        0);
  Value *Old = load();
  store(B.CreateSelect(B.CreateICmpEQ(Old, Expected), New, Old));
  return Old;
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
  Value *Operand = operandOf(Row), *Old = nullptr;
  Type *Ty = Operand->getType();
  Align Size = alignment(Ty);
  if (IsPrivate) {
    Old = B.CreateLoad(Ty, Address);
    B.CreateStore(buildAtomicRMWValue(Row.Operation, B, Old, Operand), Address);
  } else if (&Among == &System && !Row.InPTX.empty() && Size >= 4 &&
             !Ty->isVectorTy()) {
    // LLVM gives the updates that PTX has the device's scope, whatever is said.
    Old = B.effect(
        "atom.relaxed.sys." + Row.InPTX + Twine(Size.value() * 8) +
            " $0, [$1], $2;",
        Ty,
        {B.CreateAddrSpaceCast(Address, B.getPtrTy(addrspace::Generic)),
         Operand});
  } else {
    Old = B.CreateAtomicRMW(Row.Operation, Address, Operand, Size, Relaxed,
                            ScopeID);
  }
  return Row.Opcode == Op::AtomicFlagTestAndSet ? B.CreateIsNotNull(Old) : Old;
}

Value *ordered(Lowering &L, function_ref<Value *(Access)> Perform) {
  Order How = orderOf(L, 2);
  if (L.Opcode == Op::AtomicCompareExchange)
    How.Acquires |= orderOf(L, 3).Acquires;
  if (How.Releases)
    fence(L.B, scopeOf(L, 1), How.IsSequential);
  Value *Result = Perform(Access(L));
  if (How.Acquires && !L.Result->isVoidTy())
    fence(L.B, scopeOf(L, 1), /*IsSequential=*/false);
  return Result;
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
  auto Is = [&](spv::Scope Wanted) {
    return B.CreateICmpEQ(B.CreateZExtOrTrunc(L.integer(0), B.getInt32Ty()),
                          B.getInt32(spv::Word(Wanted)));
  };
  B.when(Is(spv::Scope::Workgroup), [&] { B.blockBarrier(); });
  B.when(Is(spv::Scope::Subgroup), [&] { B.warpBarrier(); });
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
    // OpenCL C 1.2's mem_fence comes without an order from some producers.
    if (L.constant(1) != 0)
      fence(L.B, scopeOf(L, 0), orderOf(L, 1).IsSequential);
    return L.done();
  case Op::AtomicLoad:
    return ordered(L, [](Access A) { return A.load(); });
  case Op::AtomicStore:
    return ordered(L, [&](Access A) { return A.store(L.arg(3)); });
  case Op::AtomicFlagClear:
    return ordered(L, [&](Access A) { return A.store(L.B.getInt32(0)); });
  case Op::AtomicCompareExchange:
    return ordered(L, [](Access A) { return A.compareExchange(); });
  default:
    for (const Update &Row : Updates)
      if (Row.Opcode == L.Opcode)
        return ordered(L, [&](Access A) { return A.update(Row); });
    return nullptr;
  }
}

} // namespace spirv_bridge::ptx
