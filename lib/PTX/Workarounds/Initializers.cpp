// initializers, faults of LLVM 22's NVPTX printer. It starts a lone half as 0,
// leaves out the padding behind a vector of three, cuts an i65 to 64 bits,
// invents types such as `.u24`, and writes 8 bytes for the low half of an
// address. So it is shown only bytes, plain numbers and whole addresses.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/Failure.h"
#include "Workarounds/Workarounds.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Constants.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

bool isPlain(Type *Ty) {
  if (Ty->isAggregateType())
    return all_of(Ty->subtypes(), isPlain);
  return Ty->isPointerTy() || Ty->isFloatTy() || Ty->isDoubleTy() ||
         (Ty->isIntegerTy() &&
          is_contained({8U, 16U, 32U, 64U}, Ty->getIntegerBitWidth()));
}

/// All that a loader can compute: an address and an offset.
bool isAddress(const Constant *C) {
  if (!isa<ConstantExpr>(C))
    return true;
  const auto *Operation = cast<ConstantExpr>(C);
  return (C->getType()->isPointerTy() || C->getType()->isIntegerTy(64)) &&
         (Operation->isCast() || isa<GEPOperator>(C) ||
          Operation->getOpcode() == Instruction::Add) &&
         isAddress(Operation->getOperand(0)) &&
         all_of(drop_begin(C->operands()), IsaPred<ConstantInt>);
}

bool hasOnlyAddresses(const Constant *C) {
  return isa<ConstantAggregate>(C)
             ? all_of(C->operands(),
                      [](const Value *Part) {
                        return hasOnlyAddresses(cast<Constant>(Part));
                      })
             : isAddress(C);
}

/// Lists a constant's parts, with the bytes between them spelt out.
class Flattener {
public:
  explicit Flattener(const GlobalVariable &Variable)
      : Layout(Variable.getDataLayout()), Context(Variable.getContext()) {}

  Constant *flatten(Constant *Whole) {
    add(Whole, 0);
    padTo(Layout.getTypeAllocSize(Whole->getType()));
    return ConstantStruct::getAnon(Context, Parts, /*Packed=*/true);
  }

private:
  void padTo(uint64_t Offset) {
    if (Offset > End)
      Parts.push_back(Constant::getNullValue(
          ArrayType::get(Type::getInt8Ty(Context), Offset - End)));
    End = Offset;
  }

  /// For a number, or a vector of numbers that share bytes.
  Constant *bytesOf(Constant *C) const {
    Type *Integer =
        IntegerType::get(Context, Layout.getTypeSizeInBits(C->getType()));
    uint64_t Size = Layout.getTypeStoreSize(Integer);
    APInt Bits =
        ConstantFoldCastOperand(Instruction::BitCast, C, Integer, Layout)
            ->getUniqueInteger()
            .zext(Size * 8);
    SmallVector<uint8_t> Bytes(Size);
    StoreIntToMemory(Bits, Bytes.data(), Size);
    return ConstantDataArray::get(Context, Bytes);
  }

  void add(Constant *C, uint64_t Offset) {
    Type *Ty = C->getType();
    if (C->isNullValue() || isa<UndefValue>(C))
      return;
    auto *Struct = dyn_cast<StructType>(Ty);
    bool HasPlainLanes = Ty->isVectorTy() && isPlain(Ty->getScalarType());
    if (isPlain(Ty) || (!Ty->isAggregateType() && !HasPlainLanes)) {
      padTo(Offset);
      Parts.push_back(isPlain(Ty) ? C : bytesOf(C));
      End += Layout.getTypeAllocSize(Parts.back()->getType());
      return;
    }
    for (unsigned Index = 0; Constant *Part = C->getAggregateElement(Index);
         ++Index)
      add(Part,
          Offset +
              (Struct ? Layout.getStructLayout(Struct)->getElementOffset(Index)
                      : Index * Layout.getTypeAllocSize(Part->getType())));
  }

  const DataLayout &Layout;
  LLVMContext &Context;
  SmallVector<Constant *> Parts;
  uint64_t End = 0;
};

} // namespace

void flattenInitializers(Module &M) {
  for (GlobalVariable &Variable : M.globals()) {
    if (!Variable.hasInitializer())
      continue;
    Constant *Value = Variable.getInitializer();
    if (!hasOnlyAddresses(Value))
      fail(Variable, "its initialiser computes with an address; NVIDIA GPUs "
                     "take only a whole one, with an offset");
    if (isPlain(Value->getType()))
      continue;
    Variable.setAlignment(M.getDataLayout().getPreferredAlign(&Variable));
    Constant *Flat = Flattener(Variable).flatten(Value);
    Variable.replaceInitializer(
        isa<UndefValue>(Value) ? PoisonValue::get(Flat->getType()) : Flat);
  }
}

} // namespace spirv_bridge::ptx
