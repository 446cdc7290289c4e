// Building, taking apart and copying vectors, arrays and structures.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Builtins.h"
#include "Reader/ModuleReader.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/ConstantFold.h"
#include "llvm/IR/TypedPointerType.h"

#include <numeric>

using namespace llvm;

namespace spirv_bridge {
namespace {

uint64_t sizeOf(Type *Composite) {
  if (auto *Vector = dyn_cast<FixedVectorType>(Composite))
    return Vector->getNumElements();
  if (Composite->isArrayTy())
    return Composite->getArrayNumElements();
  if (!Composite->isStructTy())
    fail("expected a composite type, not " + toString(*Composite));
  return Composite->getStructNumElements();
}

Type *memberType(Type *Composite, uint64_t Index) {
  if (Index >= sizeOf(Composite))
    fail("index " + Twine(Index) + " is past the end of the composite");
  return Composite->getContainedType(Composite->isStructTy() ? Index : 0);
}

FixedVectorType *vectorType(Type *Ty) {
  auto *Vector = dyn_cast<FixedVectorType>(Ty);
  if (!Vector)
    fail("expected a vector, not " + toString(*Ty));
  return Vector;
}

/// The indices into a composite, split as IR needs them.
struct Path {
  /// Into arrays and structures.
  SmallVector<unsigned, 4> Members;
  /// Into the vector at the end of those.
  std::optional<unsigned> Component;
  Type *Leaf;

  Path(Type *Composite, std::span<const Word> Indices) : Leaf(Composite) {
    for (Word Index : Indices) {
      if (Leaf->isVectorTy())
        Component = Index;
      else
        Members.push_back(Index);
      Leaf = memberType(Leaf, Index);
    }
  }
};

Constant *constantComposite(Type *Ty, ArrayRef<Value *> Members) {
  auto Constants =
      map_to_vector(Members, [](Value *V) { return cast<Constant>(V); });
  if (auto *Array = dyn_cast<ArrayType>(Ty))
    return ConstantArray::get(Array, Constants);
  if (auto *Struct = dyn_cast<StructType>(Ty))
    return ConstantStruct::get(Struct, Constants);
  return ConstantVector::get(Constants);
}

} // namespace

/// For any instruction that lists or replicates constituents. The result is a
/// constant if they all are.
Value *ModuleReader::construct(spv::Instruction Inst) {
  Type *Ty = type(Inst[1]);
  uint64_t Size = sizeOf(Ty);
  SmallVector<Value *> Members;
  for (Id Constituent : constituents(Inst, 3)) {
    Value *V = value(Constituent);
    if (!Ty->isVectorTy() || !V->getType()->isVectorTy()) {
      Members.push_back(V);
      continue;
    }
    uint64_t Length = sizeOf(V->getType());
    spend(Length);
    for (unsigned Index = 0; Index < Length; ++Index)
      Members.push_back(isa<Constant>(V)
                            ? ConstantExpr::getExtractElement(cast<Constant>(V),
                                                              B.getInt32(Index))
                            : B.CreateExtractElement(V, B.getInt32(Index)));
  }
  if (Members.size() == 1 &&
      is_contained({Op::CompositeConstructReplicateEXT,
                    Op::ConstantCompositeReplicateEXT,
                    Op::SpecConstantCompositeReplicateEXT},
                   Inst.opcode())) {
    spend(Size);
    Members.resize(Size, Members[0]);
  }
  if (Members.size() != Size)
    fail("the composite has " + Twine(Size) + " members, not " +
         Twine(Members.size()));
  for (auto [Index, Member] : enumerate(Members))
    expectType(Member, memberType(Ty, Index));

  if (all_of(Members, IsaPred<Constant>))
    return constantComposite(Ty, Members);
  Value *Result = PoisonValue::get(Ty);
  for (auto [Index, Member] : enumerate(Members))
    Result = Ty->isVectorTy()
                 ? B.CreateInsertElement(Result, Member, B.getInt32(Index))
                 : B.CreateInsertValue(Result, Member, Index);
  return Result;
}

Value *ModuleReader::readExtract(spv::Instruction Inst) {
  Value *V = value(Inst[3]);
  Path To(V->getType(), Inst.from(4));
  if (!To.Members.empty())
    V = B.CreateExtractValue(V, To.Members);
  return To.Component ? B.CreateExtractElement(V, B.getInt32(*To.Component))
                      : V;
}

Value *ModuleReader::readInsert(spv::Instruction Inst) {
  Value *Composite = value(Inst[4]);
  Path To(Composite->getType(), Inst.from(5));
  Value *V = operand(Inst[3], To.Leaf);
  // Folding copies the composite, so it is only for small ones.
  constexpr unsigned MaxFolded = 16;
  if (isa<ConstantData>(V) && isa<ConstantData, ConstantAggregate>(Composite) &&
      To.Members.size() == 1 && !To.Component &&
      sizeOf(Composite->getType()) <= MaxFolded)
    if (Constant *Folded = ConstantFoldInsertValueInstruction(
            cast<Constant>(Composite), cast<Constant>(V), To.Members))
      return Folded;
  if (To.Component) {
    Value *Vector = To.Members.empty()
                        ? Composite
                        : B.CreateExtractValue(Composite, To.Members);
    V = B.CreateInsertElement(Vector, V, B.getInt32(*To.Component));
  }
  return To.Members.empty() ? V : B.CreateInsertValue(Composite, V, To.Members);
}

Value *ModuleReader::readShuffle(spv::Instruction Inst) {
  Value *First = value(Inst[3]), *Second = value(Inst[4]);
  unsigned FirstSize = vectorType(First->getType())->getNumElements();
  unsigned SecondSize = vectorType(Second->getType())->getNumElements();
  // IR wants both vectors to have one length.
  unsigned Size = std::max(FirstSize, SecondSize);
  if (FirstSize != SecondSize) {
    spend(Size);
    SmallVector<int> Widen(Size, PoisonMaskElem);
    std::iota(Widen.begin(), Widen.begin() + std::min(FirstSize, SecondSize),
              0);
    Value *&Shorter = FirstSize < SecondSize ? First : Second;
    Shorter = B.CreateShuffleVector(Shorter, Widen);
  }
  expectType(Second, First->getType());

  SmallVector<int> Mask;
  for (Word Component : Inst.from(5)) {
    if (Component == ~0u)
      Mask.push_back(PoisonMaskElem);
    else if (Component < FirstSize + SecondSize)
      Mask.push_back(Component +
                     (Component < FirstSize ? 0 : Size - FirstSize));
    else
      fail("component " + Twine(Component) + " is past both vectors");
  }
  if (Mask.empty())
    fail("the shuffle has no components");
  return B.CreateShuffleVector(First, Second, Mask);
}

/// Fails unless the types match logically.
bool ModuleReader::haveSameLayout(Type *First, Type *Second) {
  if (First == Second)
    return true;
  if (!First->isAggregateType() || First->getTypeID() != Second->getTypeID() ||
      sizeOf(First) != sizeOf(Second))
    fail("the types do not match logically");
  bool Same = First->isArrayTy() || cast<StructType>(First)->isPacked() ==
                                        cast<StructType>(Second)->isPacked();
  spend(First->getNumContainedTypes());
  for (auto [Left, Right] : zip(First->subtypes(), Second->subtypes()))
    Same &= haveSameLayout(Left, Right);
  return Same;
}

Value *ModuleReader::copyLogical(Value *V, Type *To) {
  if (V->getType() == To)
    return V;
  // Through memory the code does not grow with the length of an array.
  if (haveSameLayout(V->getType(), To) && To->isSized()) {
    AllocaInst *Copy = temporary(V->getType());
    B.CreateAlignedStore(V, Copy, Copy->getAlign());
    return B.CreateAlignedLoad(To, Copy, Copy->getAlign());
  }
  spend(sizeOf(To));
  Value *Result = PoisonValue::get(To);
  for (unsigned Index = 0; Index < sizeOf(To); ++Index)
    Result = B.CreateInsertValue(
        Result,
        copyLogical(B.CreateExtractValue(V, Index), memberType(To, Index)),
        Index);
  return Result;
}

/// A builtin's name cannot give the size of a structure or an array, so a run
/// of them is copied as bytes.
Value *ModuleReader::readAsyncCopy(spv::Instruction Inst) {
  Id Element = pointeeOf(typeIdOf(Inst[4]));
  auto *Stride = dyn_cast_or_null<ConstantInt>(findValue(Inst[7]));
  if (!Element || !type(Element)->isAggregateType() || !Stride ||
      !Stride->isOne())
    return readAsBuiltin(Inst);
  Value *Count = integerOperand(Inst[6]);
  APInt Size(64, M.getDataLayout().getTypeAllocSize(sizedType(Element)));
  Value *Bytes = B.CreateMul(
      Count,
      B.getInt(Size.zextOrTrunc(Count->getType()->getIntegerBitWidth())));
  SmallVector<Value *> Args = {
      value(Inst[3]), pointerOperand(Inst[4]), pointerOperand(Inst[5]), Bytes,
      Stride,         value(Inst[8])};
  auto Params = map_to_vector(Args, [&](Value *Arg) -> Type * {
    Type *Ty = Arg->getType();
    return Ty->isPointerTy() ? TypedPointerType::get(
                                   B.getInt8Ty(), Ty->getPointerAddressSpace())
                             : Ty;
  });
  return callBuiltin({Op::GroupAsyncCopy}, Inst[1], Args, Params);
}

Value *ModuleReader::readComposite(spv::Instruction Inst) {
  auto IsOpaque = [&](Id Type) { return type(Type)->isTargetExtTy(); };
  switch (Inst.opcode()) {
  case Op::CompositeConstruct:
  case Op::CompositeConstructReplicateEXT:
    return IsOpaque(Inst[1]) ? readAsBuiltin(Inst) : construct(Inst);
  case Op::CompositeExtract:
    return IsOpaque(typeIdOf(Inst[3])) ? readAsBuiltin(Inst)
                                       : readExtract(Inst);
  case Op::CompositeInsert:
    return IsOpaque(Inst[1]) ? readAsBuiltin(Inst) : readInsert(Inst);
  case Op::VectorExtractDynamic: {
    if (IsOpaque(typeIdOf(Inst[3])))
      return readAsBuiltin(Inst);
    Value *Vector = value(Inst[3]);
    vectorType(Vector->getType());
    return B.CreateExtractElement(Vector, integerOperand(Inst[4]));
  }
  case Op::VectorInsertDynamic: {
    if (IsOpaque(Inst[1]))
      return readAsBuiltin(Inst);
    Value *Vector = value(Inst[3]);
    Value *Component =
        operand(Inst[4], vectorType(Vector->getType())->getElementType());
    return B.CreateInsertElement(Vector, Component, integerOperand(Inst[5]));
  }
  case Op::VectorShuffle:
    return readShuffle(Inst);
  case Op::CopyObject:
    return value(Inst[3]);
  case Op::CopyLogical:
    return copyLogical(value(Inst[3]), type(Inst[1]));
  default:
    return nullptr;
  }
}

} // namespace spirv_bridge
