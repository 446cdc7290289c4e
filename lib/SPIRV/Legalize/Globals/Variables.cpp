// Gives each global variable a type with a portable layout, and an initialiser
// that has the same bytes.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Passes.h"
#include "Support/AddressSpaces.h"
#include "Support/LLVMVersions.h"

#include "llvm/IR/Operator.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

class Initializers {
public:
  explicit Initializers(Rebuilder &R) : R(R) {}

  Constant *convertFor(const GlobalVariable &Variable, Constant *C) try {
    return convert(C);
  } catch (const Failure &Caught) {
    fail(Variable, Caught.what());
  }

private:
  /// C as a constant of its type's storage type.
  Constant *convert(Constant *C) {
    // This and the writer follow a constant by recursion.
    constexpr unsigned MaxDepth = 2048;
    Type *Storage = R.Types.storageOf(C->getType());
    if (isa<GlobalValue>(C) ||
        (Storage == C->getType() && isa<ConstantData>(C)))
      return C;
    if (Constant *Known = Converted.lookup(C))
      return Known;
    if (++Depth > MaxDepth)
      fail("its initial value is nested more than " + Twine(MaxDepth) +
           " levels deep");
    Constant *Result = convertTo(C, Storage);
    --Depth;
    return Converted[C] = Result;
  }

  Constant *convertTo(Constant *C, Type *Storage) {
    Type *Ty = C->getType();
    if (isa<UndefValue>(C))
      return UndefValue::get(Storage);
    if (C->isNullValue() || R.DL.getTypeAllocSize(Ty) == 0)
      return Constant::getNullValue(Storage);
    if (Storage == Ty)
      return convertOperands(C);
    if (isa<ConstantExpr>(C))
      refuse(Ty);
    if (Ty->isStructTy())
      return convertStruct(C, cast<StructType>(Storage));
    if (Ty->isArrayTy())
      return convertElements(C, Storage);
    if (!Storage->isStructTy())
      return asBytes(C, Storage);
    SmallVector<Constant *> Members;
    for (Type *Member : Storage->subtypes())
      Members.push_back(Members.empty() ? convertElements(C, Member)
                                        : Constant::getNullValue(Member));
    return withMembers(Storage, Members);
  }

  [[noreturn]] static void refuse(Type *Ty) {
    fail("cannot compute an initial value of type " + toString(*Ty));
  }

  Constant *convertOperands(Constant *C) {
    if (auto *GEP = dyn_cast<GEPOperator>(C);
        GEP && !R.Types.hasPortableLayout(GEP->getSourceElementType())) {
      APInt Offset(R.DL.getIndexTypeSizeInBits(C->getType()), 0);
      if (!GEP->accumulateConstantOffset(R.DL, Offset))
        refuse(C->getType());
      return ConstantExpr::getGetElementPtr(
          R.getInt8Ty(), convert(cast<Constant>(C->getOperand(0))),
          R.getInt(Offset));
    }
    if (!isa<ConstantExpr, ConstantAggregate>(C))
      return C;
    SmallVector<Constant *> Operands;
    for (Value *Operand : C->operands())
      Operands.push_back(R.Types.hasPortableLayout(Operand->getType())
                             ? convert(cast<Constant>(Operand))
                             : cast<Constant>(Operand));
    if (equal(Operands, C->operand_values()))
      return C;
    if (auto *Expression = dyn_cast<ConstantExpr>(C))
      return Expression->getWithOperands(Operands);
    return withMembers(C->getType(), Operands);
  }

  Constant *convertElements(Constant *C, Type *Array) {
    if (C->getType()->isVectorTy())
      R.checkLanes(C->getType());
    SmallVector<Constant *> Elements;
    for (uint64_t Index = 0; Index < countMembers(Array); ++Index)
      Elements.push_back(convert(C->getAggregateElement(Index)));
    return withMembers(Array, Elements);
  }

  Constant *convertStruct(Constant *C, StructType *Storage) {
    SmallVector<Constant *> Members;
    for (Type *Member : Storage->elements())
      Members.push_back(Constant::getNullValue(Member));
    const StructLayout *Layout = R.DL.getStructLayout(Storage);
    for (auto [Index, Member] : enumerate(C->getType()->subtypes()))
      if (R.DL.getTypeAllocSize(Member))
        Members[Layout->getElementContainingOffset(
            memberOffset(C->getType(), Index, R.DL))] =
            convert(C->getAggregateElement(Index));
    return withMembers(Storage, Members);
  }

  Constant *asBytes(Constant *C, Type *Storage) {
    Type *Ty = C->getType();
    uint64_t Size = R.DL.getTypeAllocSize(Ty);
    R.checkLanes(Ty);
    APInt Bits(Size * 8, 0);
    for (unsigned Index = 0; Index < lanesOf(Ty); ++Index) {
      Constant *Lane = Ty->isVectorTy() ? C->getAggregateElement(Index) : C;
      if (Ty->getScalarType()->isBFloatTy())
        Lane = cast<Constant>(R.asBits(Lane));
      if (auto *Number = dyn_cast<ConstantInt>(Lane))
        Bits.insertBits(Number->getValue(), Index * Number->getBitWidth());
      else if (!isa<UndefValue>(Lane))
        refuse(Ty);
    }
    if (!Storage->isArrayTy())
      return R.getInt(Bits);
    SmallVector<uint8_t> Bytes;
    for (uint64_t Index = 0; Index < Size; ++Index)
      Bytes.push_back(Bits.extractBitsAsZExtValue(8, Index * 8));
    return ConstantDataArray::get(R.getContext(), Bytes);
  }

  Rebuilder &R;
  unsigned Depth = 0;
  DenseMap<Constant *, Constant *> Converted;
};

} // namespace

void layOutVariables(Rebuilder &R) {
  Initializers Converter(R);
  for (GlobalVariable &GV : R.M.globals()) {
    Type *Ty = GV.getValueType();
    // Nothing here depends on the bits of a boolean that is never accessed.
    if (isCompilerData(GV) || GV.getAddressSpace() == addrspace::Input ||
        (Ty->isIntegerTy(1) && GV.use_empty()))
      continue;
    bool IsDefined = GV.hasInitializer();
    if (!Ty->isSized())
      continue;
    Constant *Old = IsDefined ? GV.getInitializer() : UndefValue::get(Ty);
    Constant *New = Converter.convertFor(GV, Old);
    if (New->getType() == Ty && (New == Old || isa<UndefValue>(Old)))
      continue;
    if (!GV.getAlign())
      GV.setAlignment(R.DL.getPreferredAlign(&GV));
    replaceInitializer(GV, New);
    if (!IsDefined)
      GV.setInitializer(nullptr);
  }
}

} // namespace spirv_bridge
