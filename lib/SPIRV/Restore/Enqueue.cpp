// Restores ND-ranges, and the functions that enqueue a block or ask about one.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Restore/Families.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// The address of an argument that SPIR-V may have by value.
Value *inMemory(Restoration &R, unsigned Index) {
  Value *V = R.arg(Index);
  if (V->getType()->isPointerTy())
    return V;
  Value *Copy = R.temporary(V->getType());
  R.B.CreateStore(V, Copy);
  return Copy;
}

/// The kernel at Index and the block literal after it.
void addBlock(Restoration &R, unsigned Index, Operands &Args) {
  Args.append(
      {R.toGeneric(R.pointer(Index).V), R.toGeneric(R.pointer(Index + 1).V)});
}

/// A size is an integer by the specification, and an address in practice.
Value *localSizes(Restoration &R, unsigned First) {
  Type *Ty = ArrayType::get(R.sizeType(), R.size() - First);
  Value *Array = R.temporary(Ty, "block_sizes");
  for (auto [Index, Given] : enumerate(R.operands(First))) {
    Value *Size = Given.V;
    if (Size->getType()->isPointerTy())
      Size = R.B.CreateLoad(R.sizeType(), Size);
    R.require(Size->getType()->isIntegerTy());
    R.B.CreateStore(R.B.CreateZExtOrTrunc(Size, R.sizeType()),
                    R.B.CreateConstGEP2_32(Ty, Array, 0, Index));
  }
  return Array;
}

} // namespace

Value *restoreNDRange(Restoration &R) {
  StringRef Shape = unmangledName(R.Callee.getName()).take_back(2);
  SmallVector<Value *, 4> Args = {nullptr};
  SmallVector<ParamType, 3> Params;
  // OpenCL C has the offset first.
  for (unsigned Index : {2, 0, 1}) {
    Operand Size =
        Shape == "1D"
            ? R.integer(Index)
            : Operand(inMemory(R, Index)).pointingTo(R.sizeType()).asConst();
    Args.push_back(Size.V);
    Params.push_back(Size.asUnsigned().Param);
  }
  return resultInMemory(R, [&](Operand Address) {
    Args[0] = Address.V;
    auto *Ty = FunctionType::get(
        R.B.getVoidTy(),
        map_to_vector(Args, [](Value *Arg) { return Arg->getType(); }), false);
    Function *F = declareFunction(
        R.module(), mangle(("ndrange_" + Shape).str(), Params), Ty);
    F->addParamAttr(
        0, Attribute::getWithStructRetType(R.B.getContext(), R.resultType()));
    callFunction(R.B, F, Args);
  });
}

Value *restoreEnqueue(Restoration &R) {
  constexpr unsigned Invoke = 6, FirstLocalSize = 10;
  bool HasEvents = R.constant(3) != 0U || !isa<ConstantPointerNull>(R.arg(5));
  bool HasSizes = R.size() > FirstLocalSize;
  Operands Args = {R.arg(0), R.arg(1), inMemory(R, 2)};
  if (HasEvents)
    Args.append(
        {R.arg(3), R.toGeneric(R.pointer(4).V), R.toGeneric(R.pointer(5).V)});
  addBlock(R, Invoke, Args);
  if (HasSizes)
    Args.append(
        {R.word(R.size() - FirstLocalSize), localSizes(R, FirstLocalSize)});
  return R.call(R.Rows[2 * HasEvents + HasSizes]->Name, R.resultType(), Args);
}

Value *restoreKernelQuery(Restoration &R) {
  Operands Args;
  if (R.Rows[0]->paramLetter(2))
    Args.push_back(inMemory(R, 0));
  addBlock(R, Args.size(), Args);
  return R.call(R.Rows[0]->Name, R.resultType(), Args);
}

} // namespace spirv_bridge
