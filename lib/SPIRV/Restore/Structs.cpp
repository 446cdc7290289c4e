// Restores the instructions that return a struct, which compilers do in memory.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "IR/Expansions.h"
#include "Restore/Families.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// The store that follows the call and is its only use.
StoreInst *soleStore(const Restoration &R) {
  auto *Store = dyn_cast_or_null<StoreInst>(R.Call->getNextNode());
  return Store && Store->isSimple() && R.Call->hasOneUse() &&
                 Store->getValueOperand() == R.Call
             ? Store
             : nullptr;
}

/// The type of both operands, and of both members of the result.
Type *halfOfPair(const Restoration &R) {
  Type *Ty = R.arg(0)->getType();
  R.require(R.arg(1)->getType() == Ty && isPairOf(R.resultType(), Ty));
  return Ty;
}

} // namespace

Value *resultInMemory(Restoration &R,
                      function_ref<void(Operand Address)> Fill) {
  Type *Ty = R.resultType();
  R.require(Ty->isStructTy() && Ty->isSized());
  StoreInst *Store = soleStore(R);
  Value *Address = Store ? Store->getPointerOperand() : R.temporary(Ty);
  Fill(Operand(Address).pointingTo(Ty));
  if (!Store)
    return R.B.CreateLoad(Ty, Address);
  Store->eraseFromParent();
  return PoisonValue::get(Ty);
}

Value *restoreStructResult(Restoration &R) {
  // A task may return anything.
  if (R.Opcode == spv::Op::TaskSequenceGetINTEL &&
      !R.resultType()->isStructTy())
    return nullptr;
  // The new declaration has the same name.
  R.Callee.setName("");
  Operands Args = R.operands();
  return resultInMemory(R, [&](Operand Address) {
    Args.insert(Args.begin(), Address);
    R.spirv(R.Builtin, R.B.getVoidTy(), Args);
  });
}

Value *restoreCarry(Restoration &R) {
  halfOfPair(R);
  return withCarry(R.B, R.Opcode, R.resultType(), R.arg(0), R.arg(1));
}

Value *restoreWideProduct(Restoration &R) {
  Type *Ty = halfOfPair(R);
  bool IsUnsigned = R.Opcode == spv::Op::UMulExtended;
  Value *Low = R.B.CreateMul(R.arg(0), R.arg(1));
  return makePair(R.B, R.resultType(), Low,
                  R.call("mul_hi", Ty,
                         {R.operand(0).asUnsigned(IsUnsigned),
                          R.operand(1).asUnsigned(IsUnsigned)}));
}

} // namespace spirv_bridge
