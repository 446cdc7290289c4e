// Lowers atomic functions, barriers and fences.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Lower.h"
#include "Builtins/MemoryModel.h"
#include "Support/AddressSpaces.h"

#include "llvm/IR/Operator.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::Op;
using Semantics = spv::MemorySemantics;

/// The memory that an atomic's order applies to.
Semantics memoryOf(Value *Pointer) {
  switch (Pointer->getType()->getPointerAddressSpace()) {
  case addrspace::Private:
    return Semantics{};
  case addrspace::Local:
    return Semantics::WorkgroupMemory;
  case addrspace::Generic:
    return Semantics::WorkgroupMemory | Semantics::CrossWorkgroupMemory;
  default:
    return Semantics::CrossWorkgroupMemory;
  }
}

/// The atomic object. The functions of OpenCL C 2.0 take a generic pointer, but
/// Intel's CPU driver has no atomic on one in a module of an older version.
Operand objectOf(OpenCLCall &L) {
  const Operand Given = L.operand(0);
  auto *Cast = dyn_cast<AddrSpaceCastOperator>(Given.V);
  if (!Cast || Cast->getDestAddressSpace() != addrspace::Generic ||
      (Cast->getSrcAddressSpace() != addrspace::Global &&
       Cast->getSrcAddressSpace() != addrspace::Local) ||
      declaresOpenCL20(*L.B.GetInsertBlock()->getModule()))
    return Given;
  return Operand(Cast->getPointerOperand()).pointingTo(Given.pointee());
}

/// An order that the call may give at Index.
Value *semanticsAt(OpenCLCall &L, unsigned Index) {
  Value *Order = Index < L.size()
                     ? toSPIRV(L.B, MemoryEnum::Order, L.arg(Index))
                     : L.word(Semantics::SequentiallyConsistent);
  return L.B.CreateOr(Order, L.word(memoryOf(L.arg(0))));
}

Value *scopeAt(OpenCLCall &L, unsigned Index, spv::Scope Default) {
  return Index < L.size() ? toSPIRV(L.B, MemoryEnum::Scope, L.arg(Index))
                          : L.word(Default);
}

/// Nop if there is no such atomic for the call's type.
Op findUpdate(const OpenCLCall &L, StringRef Operation) {
  for (const OperationRow &Row : operationRows())
    if (Row.Name == Operation)
      return Row.Atomic.choose(L.resultType()->isFloatingPointTy(),
                               L.Params[0].IsUnsigned);
  return Op::Nop;
}

/// There is no instruction that subtracts floating-point numbers.
Value *updateOperand(OpenCLCall &L, StringRef Operation) {
  return Operation == "sub" && L.resultType()->isFloatingPointTy()
             ? L.B.CreateFNeg(L.arg(1))
             : L.arg(1);
}

/// The weak instruction is deprecated, and the strong one may stand for it.
Value *lowerCompareExchange(OpenCLCall &L) {
  Type *Ty = L.B.getIntNTy(L.arg(2)->getType()->getPrimitiveSizeInBits());
  Value *Scope = scopeAt(L, 5, spv::Scope::Device);
  Value *OnSuccess = semanticsAt(L, 3), *OnFailure = semanticsAt(L, 4);
  Value *Desired = L.B.CreateBitCast(L.arg(2), Ty);
  Value *Expected = L.B.CreateLoad(Ty, L.arg(1), "exp");
  Value *Found =
      L.spirv(Op::AtomicCompareExchange, Ty,
              {objectOf(L), Scope, OnSuccess, OnFailure, Desired, Expected});
  L.B.CreateStore(Found, L.arg(1));
  return L.fromBool(L.B.CreateICmpEQ(Found, Expected));
}

} // namespace

Value *lowerLegacyAtomic(OpenCLCall &L) {
  Op Opcode = findUpdate(L, L.Ending);
  bool Compares = Opcode == Op::AtomicCompareExchange;
  bool Counts =
      Opcode == Op::AtomicIIncrement || Opcode == Op::AtomicIDecrement;
  if (Opcode == Op::Nop || L.size() != 2U + Compares - Counts)
    return nullptr;
  // These are atomic among all work-items that can see the memory.
  Semantics Memory = memoryOf(L.arg(0));
  Operands Args = {L.operand(0),
                   L.word(Memory == Semantics::WorkgroupMemory
                              ? spv::Scope::Workgroup
                              : spv::Scope::Device),
                   L.word(Memory)};
  if (Compares)
    Args.append({L.word(Memory), L.arg(2)});
  if (!Counts)
    Args.push_back(updateOperand(L, L.Ending));
  return L.spirv(Opcode, L.resultType(), Args);
}

Value *lowerAtomic(OpenCLCall &L) {
  if (L.Name == "atomic_init")
    return L.B.CreateStore(L.arg(1), L.arg(0));
  StringRef Operation = L.Ending;
  Operation.consume_back("_explicit");
  Op Opcode = Operation.empty() ? L.Row.Opcode : findUpdate(L, Operation);
  if (Opcode == Op::Nop || (L.Row.Opcode != Op::Nop && !Operation.empty()))
    return nullptr;
  if (L.Row.paramLetter(1) == 'p')
    return lowerCompareExchange(L);

  bool HasValue = L.Row.paramLetter(1) == 'n';
  Operands Args = {objectOf(L), scopeAt(L, 2 + HasValue, spv::Scope::Device),
                   semanticsAt(L, 1 + HasValue)};
  if (HasValue)
    Args.push_back(updateOperand(L, Operation));
  if (Opcode == Op::AtomicFlagTestAndSet)
    return L.fromBool(L.spirv(Opcode, L.B.getInt1Ty(), Args));
  return L.spirv(Opcode, L.resultType(), Args);
}

Value *lowerBarrier(OpenCLCall &L) {
  Value *Memory = toSPIRV(L.B, MemoryEnum::Fence, L.arg(0));
  // An order without any memory would be invalid.
  Value *Order = L.B.CreateSelect(L.B.CreateIsNull(Memory), L.word(0),
                                  L.word(*L.Row.Detail));
  return L.spirv(L.Row.Opcode, L.resultType(),
                 {L.word(*L.Row.Scope), scopeAt(L, 1, spv::Scope::Workgroup),
                  L.B.CreateOr(Memory, Order)});
}

Value *lowerFence(OpenCLCall &L) {
  Value *Memory = toSPIRV(L.B, MemoryEnum::Fence, L.arg(0));
  Value *Order = L.Row.Detail ? L.word(*L.Row.Detail)
                              : toSPIRV(L.B, MemoryEnum::Order, L.arg(1));
  return L.spirv(
      L.Row.Opcode, L.resultType(),
      {scopeAt(L, 2, spv::Scope::Workgroup), L.B.CreateOr(Memory, Order)});
}

} // namespace spirv_bridge
