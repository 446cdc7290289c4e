// Restores atomic functions, barriers and fences.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/MemoryModel.h"
#include "Restore/Families.h"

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
  if (R.Opcode == Op::AtomicFlagTestAndSet || R.Opcode == Op::AtomicFlagClear)
    return R.B.getInt32Ty();
  Type *Ty = R.Opcode == Op::AtomicStore ? R.arg(3)->getType() : R.resultType();
  R.require(Ty->isSingleValueType() && !Ty->isTargetExtTy());
  return Ty;
}

/// OpenCL 1.2 has neither orders nor scopes, and only updates.
Value *restoreLegacyAtomic(Restoration &R, const OperationRow *Operation) {
  Type *Held = objectType(R), *Ty = Held;
  // No function moves a double.
  if (!Operation && Ty->isDoubleTy())
    Ty = R.B.getInt64Ty();
  StringRef Name = Operation ? StringRef(Operation->Name) : "xchg";
  Operands Args = {R.pointer(0).pointingTo(Ty)};
  Args[0].Param.IsVolatile = true;
  if (comparesFirst(R.Opcode)) {
    Name = "cmpxchg";
    Args.append({R.arg(5), R.arg(4)});
  } else if (R.Opcode == Op::AtomicLoad) {
    Name = "add";
    Args.push_back(Constant::getNullValue(Ty));
  } else if (R.size() > 3) {
    Args.push_back(R.arg(3));
  } else if (!Operation) {
    Args.push_back(R.word(R.Opcode == Op::AtomicFlagTestAndSet));
  }
  for (Operand &Arg : Args) {
    if (Arg.V->getType() == Held && Held != Ty)
      Arg = R.B.CreateBitCast(Arg.V, Ty);
    Arg.Param.IsUnsigned =
        Operation && Operation->Atomic.needsUnsigned(R.Opcode);
  }
  Value *Old =
      R.call((Ty->isIntegerTy(64) ? "atom_" : "atomic_") + Name, Ty, Args);
  return R.Opcode == Op::AtomicFlagTestAndSet ? R.B.CreateIsNotNull(Old)
                                              : R.B.CreateBitCast(Old, Held);
}

Value *restoreCompareExchange(Restoration &R, Operand Object) {
  Type *Ty = R.resultType();
  Value *Variable = R.temporary(Ty, "expected");
  R.B.CreateStore(R.number(5), Variable);
  Value *Expected = R.toGeneric(Variable);
  R.call("atomic_compare_exchange_strong_explicit", R.B.getInt1Ty(),
         {Object, Operand(Expected).pointingTo(Ty), R.arg(4), orderAt(R, 2),
          orderAt(R, 3), scopeAt(R, 1)});
  return R.B.CreateLoad(Ty, Expected, "original");
}

} // namespace

Value *restoreAtomic(Restoration &R, const OperationRow *Operation) {
  if (R.isOpenCL12())
    return restoreLegacyAtomic(R, Operation);
  Type *Ty = objectType(R);
  bool IsUnsigned = Operation && Operation->Atomic.needsUnsigned(R.Opcode);
  Operands Args = {Operand(R.toGeneric(R.pointer(0).V))
                       .pointingTo(Ty)
                       .asUnsigned(IsUnsigned)};
  Args[0].Param.IsVolatile = Args[0].Param.IsAtomic = true;
  if (comparesFirst(R.Opcode))
    return restoreCompareExchange(R, Args[0]);

  StringRef Name =
      Operation ? StringRef(Operation->Name) : R.Rows[0]->Name.drop_back();
  if (R.size() > 3) {
    Args.push_back(R.operand(3).asUnsigned(IsUnsigned));
  } else if (Operation) {
    R.require(Ty->isIntegerTy());
    Name = R.Opcode == Op::AtomicIIncrement ? "add" : "sub";
    Args.push_back(ConstantInt::get(Ty, 1));
  }
  Args.append({orderAt(R, 2), scopeAt(R, 1)});
  return R.call((Operation ? "atomic_fetch_" : "") + Name + "_explicit",
                R.resultType(), Args);
}

Value *restoreBarrier(Restoration &R) {
  const BuiltinRow *Row = R.rowForScope();
  if (!Row)
    return nullptr;
  if (R.isOpenCL12())
    return R.call(Row->Name == "work_group_barrier" ? "barrier"
                                                    : Row->Name.data(),
                  R.resultType(), flagsAt(R, 2));
  return R.call(Row->Name, R.resultType(), {flagsAt(R, 2), scopeAt(R, 1)});
}

Value *restoreFence(Restoration &R) {
  if (R.isOpenCL12() && !R.Opts.OpenCL20Fences)
    return R.call("mem_fence", R.resultType(), flagsAt(R, 1));
  Operand Scope = scopeAt(R, 0);
  return R.call("atomic_work_item_fence", R.resultType(),
                {flagsAt(R, 1), orderAt(R, 1), Scope});
}

} // namespace spirv_bridge
