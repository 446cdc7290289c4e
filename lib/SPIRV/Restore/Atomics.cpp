// Restores atomic functions, barriers and fences.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/Barriers.h"
#include "Binary/Opcodes.h"
#include "Builtins/MemoryModel.h"
#include "Restore/Families.h"
#include "Support/AddressSpaces.h"
#include "Support/Failure.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::Op;

Operand scopeAt(Restoration &R, unsigned Index) {
  return Operand(toOpenCL(R.B, MemoryEnum::Scope, R.integer(Index)))
      .spelled("memory_scope");
}

Operand orderAt(Restoration &R, unsigned Index) {
  return Operand(toOpenCL(R.B, MemoryEnum::Order, R.integer(Index)))
      .spelled("memory_order");
}

Operand flagsAt(Restoration &R, unsigned Index) {
  return Operand(toOpenCL(R.B, MemoryEnum::Fence, R.integer(Index)))
      .asUnsigned();
}

bool comparesFirst(Op Opcode) {
  return Opcode == Op::AtomicCompareExchange ||
         Opcode == Op::AtomicCompareExchangeWeak;
}

/// The type of the atomic object.
Type *objectType(Restoration &R) {
  R.require(R.Opcode != Op::AtomicFlagTestAndSet ||
            R.resultType()->isIntegerTy(1));
  if (spv::isAtomicFlag(R.Opcode))
    return R.B.getInt32Ty();
  Type *Ty = R.Opcode == Op::AtomicStore ? R.arg(3)->getType() : R.resultType();
  R.require(Ty->isSingleValueType() && !Ty->isTargetExtTy());
  return Ty;
}

/// Whether the instruction only moves bits, whatever they stand for.
bool movesBits(Op Opcode) {
  return comparesFirst(Opcode) ||
         is_contained({Op::AtomicLoad, Op::AtomicStore, Op::AtomicExchange},
                      Opcode);
}

/// The operand at Index, or its bits as a Ty.
Value *bitsAt(Restoration &R, unsigned Index, Type *Ty) {
  R.require(R.arg(Index)->getType() == objectType(R));
  return R.B.CreateBitOrPointerCast(R.arg(Index), Ty);
}

/// Whether the scope at Index may reach beyond the work-group, as no barrier or
/// fence of OpenCL 1.2 does.
bool mayLeaveGroup(Restoration &R, unsigned Index) {
  using enum spv::Scope;
  std::optional<uint64_t> Known = R.constant(Index);
  return !Known ||
         !is_contained({Workgroup, Subgroup, Invocation}, spv::Scope(*Known));
}

/// Whether the semantics at Index may have any of these bits.
bool mayHave(Restoration &R, unsigned Index, spv::MemorySemantics Bits) {
  std::optional<uint64_t> Known = R.constant(Index);
  return !Known || hasAny(spv::MemorySemantics(*Known), Bits);
}

bool mayOrderMemory(Restoration &R, unsigned Index) {
  using enum spv::MemorySemantics;
  return mayHave(R, Index,
                 WorkgroupMemory | CrossWorkgroupMemory | ImageMemory);
}

/// The memory scope is at First, and the semantics follow it. What OpenCL 1.2
/// lacks, a device that can run the module has from 2.0.
Value *fence(Restoration &R, unsigned First) {
  bool NeedsMore =
      mayOrderMemory(R, First + 1) &&
      (mayLeaveGroup(R, First) ||
       mayHave(R, First + 1, spv::MemorySemantics::SequentiallyConsistent));
  if (R.isOpenCL12() && !R.Opts.OpenCL20Fences && !NeedsMore)
    return R.call("mem_fence", R.B.getVoidTy(), flagsAt(R, First + 1));
  Operand Scope = scopeAt(R, First);
  return R.call("atomic_work_item_fence", R.B.getVoidTy(),
                {flagsAt(R, First + 1), orderAt(R, First + 1), Scope});
}

/// Orders other accesses around an atomic function of OpenCL 1.2, if the
/// semantics may have one of these orders.
void fenceFor(Restoration &R, spv::MemorySemantics Order) {
  using enum spv::MemorySemantics;
  if (mayHave(R, 2, Order | AcquireRelease | SequentiallyConsistent) &&
      mayOrderMemory(R, 2))
    fence(R, 1);
}

/// OpenCL 1.2 has neither orders nor scopes, and only updates.
Value *restoreLegacyAtomic(Restoration &R, const OperationRow *Operation,
                           Type *Ty) {
  // A float can be exchanged; the rest is done on integers.
  if (!Ty->isFloatTy() || R.Opcode == Op::AtomicLoad || comparesFirst(R.Opcode))
    Ty = R.B.getIntNTy(Ty->getPrimitiveSizeInBits());
  StringRef Name = Operation ? StringRef(Operation->Name) : "xchg";
  Operands Args = {R.pointer(0).pointingTo(Ty)};
  Args[0].Param.IsVolatile = true;
  if (comparesFirst(R.Opcode)) {
    Name = "cmpxchg";
    Args.append({bitsAt(R, 5, Ty), bitsAt(R, 4, Ty)});
  } else if (R.Opcode == Op::AtomicLoad) {
    Name = "add";
    Args.push_back(Constant::getNullValue(Ty));
  } else if (R.size() > 3) {
    Args.push_back(bitsAt(R, 3, Ty));
  } else if (!Operation) {
    Args.push_back(R.word(R.Opcode == Op::AtomicFlagTestAndSet));
  }
  for (Operand &Arg : Args)
    Arg.Param.IsUnsigned =
        Operation && Operation->Atomic.needsUnsigned(R.Opcode);
  fenceFor(R, spv::MemorySemantics::Release);
  Value *Old =
      R.call((Ty->isIntegerTy(64) ? "atom_" : "atomic_") + Name, Ty, Args);
  fenceFor(R, spv::MemorySemantics::Acquire);
  return R.Opcode == Op::AtomicFlagTestAndSet ? R.B.CreateIsNotNull(Old) : Old;
}

Value *restoreCompareExchange(Restoration &R, Operand Object, Type *Ty) {
  Value *Variable = R.temporary(Ty, "expected");
  R.B.CreateStore(bitsAt(R, 5, Ty), Variable);
  Value *Expected = R.toGeneric(Variable);
  R.call("atomic_compare_exchange_strong_explicit", R.B.getInt1Ty(),
         {Object, Operand(Expected).pointingTo(Ty), bitsAt(R, 4, Ty),
          orderAt(R, 2), orderAt(R, 3), scopeAt(R, 1)});
  return R.B.CreateLoad(Ty, Expected, "original");
}

Value *restoreExplicitAtomic(Restoration &R, const OperationRow *Operation,
                             Type *Ty) {
  bool IsUnsigned = Operation && Operation->Atomic.needsUnsigned(R.Opcode);
  Operands Args = {Operand(R.toGeneric(R.pointer(0).V))
                       .pointingTo(Ty)
                       .asUnsigned(IsUnsigned)};
  Args[0].Param.IsVolatile = Args[0].Param.IsAtomic = true;
  if (comparesFirst(R.Opcode))
    return restoreCompareExchange(R, Args[0], Ty);

  StringRef Name =
      Operation ? StringRef(Operation->Name) : R.Rows[0]->Name.drop_back();
  if (R.size() > 3) {
    Args.push_back(Operand(bitsAt(R, 3, Ty)).asUnsigned(IsUnsigned));
  } else if (Operation) {
    R.require(Ty->isIntegerTy());
    Name = R.Opcode == Op::AtomicIIncrement ? "add" : "sub";
    Args.push_back(ConstantInt::get(Ty, 1));
  }
  Args.append({orderAt(R, 2), scopeAt(R, 1)});
  return R.call((Operation ? "atomic_fetch_" : "") + Name + "_explicit",
                R.resultType()->isPointerTy() ? Ty : R.resultType(), Args);
}

} // namespace

Value *restoreAtomic(Restoration &R, const OperationRow *Operation) {
  Type *Held = objectType(R), *Ty = Held;
  if (Held->isPointerTy() && movesBits(R.Opcode))
    Ty = R.sizeType();
  unsigned Space = R.addressSpace(0);
  bool IsWord = (Ty->isIntegerTy() || Ty->isFloatingPointTy()) &&
                Ty->getPrimitiveSizeInBits() >= 32;
  if ((!IsWord && (!Ty->isHalfTy() || comparesFirst(R.Opcode))) ||
      Space == addrspace::Constant)
    return nullptr;

  // What OpenCL 1.2 lacks, a device that can run the module has from 2.0. The
  // older functions are not atomic towards the host or other devices.
  std::optional<uint64_t> Scope = R.constant(1);
  bool StaysOnDevice = Space == addrspace::Local ||
                       (Scope && *Scope != spv::Word(spv::Scope::CrossDevice));
  bool IsLegacy = R.isOpenCL12() && IsWord && StaysOnDevice &&
                  (Ty->isIntegerTy() || movesBits(R.Opcode)) &&
                  (Space == addrspace::Global || Space == addrspace::Local);
  Value *Result = IsLegacy ? restoreLegacyAtomic(R, Operation, Ty)
                           : restoreExplicitAtomic(R, Operation, Ty);
  return R.resultType() == Held ? R.B.CreateBitOrPointerCast(Result, Held)
                                : Result;
}

Value *restoreBarrier(Restoration &R) {
  const BuiltinRow *Row = R.rowForScope();
  if (!Row && R.Opcode != Op::ControlBarrier)
    return nullptr;
  if (R.constant(0) == spv::Word(spv::Scope::Invocation))
    return fence(R, 1);
  if (!Row) {
    if (std::optional<uint64_t> Execution = R.constant(0);
        !Execution || spv::waitsBeyondWorkGroup(*Execution, R.constant(2)))
      return nullptr;
    Row = R.Rows[0];
    assert(Row->Scope == spv::Scope::Workgroup);
  }
  if (R.isOpenCL12() && !(mayLeaveGroup(R, 1) && mayOrderMemory(R, 2)))
    return R.call(Row->Name == "work_group_barrier" ? "barrier"
                                                    : Row->Name.data(),
                  R.resultType(), flagsAt(R, 2));
  return R.call(Row->Name, R.resultType(), {flagsAt(R, 2), scopeAt(R, 1)});
}

Value *restoreFence(Restoration &R) { return fence(R, 0); }

} // namespace spirv_bridge
