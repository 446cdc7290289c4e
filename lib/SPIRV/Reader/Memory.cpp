// Local variables, loads, stores, copies and pointer arithmetic.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Pointees.h"
#include "Reader/ModuleReader.h"
#include "Support/Treatments.h"

#include "llvm/IR/TypedPointerType.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

Type *checkSized(Type *Ty) {
  if (!Ty->isSized())
    fail("a value of type " + toString(*Ty) + " cannot be in memory");
  return Ty;
}

} // namespace

/// The operands that start at Words, which may go on with a second set.
ModuleReader::MemoryOperands
ModuleReader::memoryOperands(std::span<const Word> Words) {
  if (Words.empty())
    return {};
  if (Words[0] != Word(spv::MemoryAccess::Aligned))
    checkTreatment(spv::OperandKind::MemoryAccess, Words[0]);
  size_t Size = 1;
  for (Word Mask = Words[0]; Mask; Mask &= Mask - 1)
    Size += spv::lookup(spv::MemoryAccess(Mask & -Mask))->operands().size();
  if (Size > Words.size())
    fail("a memory operand lacks its parameter");
  MemoryOperands Operands{Words.first(Size)};
  if (Operands.has(spv::MemoryAccess::Aligned))
    Operands.Alignment = alignment(Words[1]);
  return Operands;
}

Instruction *ModuleReader::annotate(Instruction *I,
                                    const MemoryOperands &Operands) {
  using enum spv::MemoryAccess;
  if (Operands.has(Nontemporal) && isa<LoadInst, StoreInst>(I))
    I->setMetadata(
        LLVMContext::MD_nontemporal,
        MDNode::get(Context, ConstantAsMetadata::get(B.getInt32(1))));
  if (Operands.has(AliasScopeINTELMask | NoAliasINTELMask))
    Metadata->readMemoryOperands(*I, Operands.Words);
  return I;
}

AllocaInst *ModuleReader::temporary(Type *Ty) {
  BasicBlock &Entry = B.GetInsertBlock()->getParent()->getEntryBlock();
  return new AllocaInst(Ty, /*AddrSpace=*/0, "", Entry.begin());
}

Value *ModuleReader::readVariable(spv::Instruction Inst) {
  Type *Ty;
  Value *Count = nullptr;
  Id Initializer = 0;
  if (Inst.opcode() == Op::VariableLengthArrayINTEL) {
    Ty = sizedType(dataTypeOf(Inst));
    Count = integerOperand(Inst[3]);
  } else if (Inst.opcode() == Op::UntypedVariableLengthArrayINTEL) {
    Ty = sizedType(Inst[3]);
    Count = integerOperand(Inst[4]);
  } else {
    Ty = sizedType(dataTypeOf(Inst));
    Initializer = initializerOf(Inst);
  }
  AllocaInst *Variable = B.CreateAlloca(Ty, Count);
  if (MaybeAlign Alignment = alignmentOf(Inst[2]))
    Variable->setAlignment(*Alignment);
  if (Initializer)
    B.CreateAlignedStore(
        operand(Initializer, Ty), Variable,
        std::min(Variable->getAlign(), M.getDataLayout().getABITypeAlign(Ty)));
  return Variable;
}

Value *ModuleReader::readCopy(spv::Instruction Inst) {
  Value *Target = pointerOperand(Inst[1]), *Source = pointerOperand(Inst[2]);
  bool IsSized = Inst.opcode() == Op::CopyMemorySized;
  Value *Size;
  if (IsSized) {
    Size = integerOperand(Inst[3]);
  } else {
    Id Pointee = pointeeOf(typeIdOf(Inst[1]));
    if (!Pointee && !(Pointee = pointeeOf(typeIdOf(Inst[2]))))
      fail("one of the pointers must have a pointee type");
    Size = B.getInt64(M.getDataLayout().getTypeStoreSize(sizedType(Pointee)));
  }
  // One set of operands is for both pointers.
  std::span<const Word> Words = Inst.from(3 + IsSized);
  MemoryOperands To = memoryOperands(Words), From = To;
  if (To.Words.size() < Words.size())
    From = memoryOperands(Words.subspan(To.Words.size()));
  bool IsVolatile = To.has(spv::MemoryAccess::Volatile) ||
                    From.has(spv::MemoryAccess::Volatile);
  return annotate(B.CreateMemCpy(Target, To.Alignment, Source, From.Alignment,
                                 Size, IsVolatile),
                  To);
}

Value *ModuleReader::readGatherScatter(spv::Instruction Inst) {
  bool IsGather = Inst.opcode() == Op::MaskedGatherINTEL;
  unsigned First = IsGather ? 3 : 2;
  Value *Pointers = value(Inst[First]), *Data = value(Inst[IsGather ? 6 : 1]);
  auto *Shape = dyn_cast<FixedVectorType>(Pointers->getType());
  if (!Shape || !Shape->isPtrOrPtrVectorTy())
    fail("expected a vector of pointers");
  Value *Mask = operand(Inst[First + 2], Shape->getWithNewType(B.getInt1Ty()));
  Type *Element = Data->getType()->getScalarType();
  if (!Element->isIntOrPtrTy() && !Element->isFloatingPointTy())
    fail("a vector cannot hold " + toString(*Element));
  // The extension fills with a scalar; producers also give a whole vector.
  if (IsGather && Data->getType() == Element) {
    spend(Shape->getNumElements());
    Data = B.CreateVectorSplat(Shape->getNumElements(), Data);
  }
  expectType(Data, Shape->getWithNewType(Element));
  Align Alignment = alignment(Inst[First + 1])
                        .value_or(M.getDataLayout().getABITypeAlign(Element));
  if (IsGather)
    return B.CreateMaskedGather(Data->getType(), Pointers, Alignment, Mask,
                                Data);
  return B.CreateMaskedScatter(Data, Pointers, Alignment, Mask);
}

/// IR has markers only for whole variables.
void ModuleReader::readLifetime(spv::Instruction Inst) {
  // Unreachable code can have a cycle of casts.
  constexpr unsigned MaxCasts = 8;
  Value *Pointer = pointerOperand(Inst[1]);
  for (unsigned Casts = 0;
       Casts < MaxCasts && isa<BitCastInst, AddrSpaceCastInst>(Pointer);
       ++Casts)
    Pointer = cast<CastInst>(Pointer)->getOperand(0);
  auto *Variable = dyn_cast<AllocaInst>(Pointer);
  std::optional<TypeSize> Size;
  if (Variable && Inst[2] && !Variable->isArrayAllocation())
    Size = Variable->getAllocationSize(M.getDataLayout());
  if (!Variable || (Size && Inst[2] < Size->getFixedValue()))
    Body.HasPartialLifetime = true;
  else
    Body.Lifetimes.push_back(Inst.opcode() == Op::LifetimeStart
                                 ? B.CreateLifetimeStart(Variable)
                                 : B.CreateLifetimeEnd(Variable));
}

Value *ModuleReader::readMemory(spv::Instruction Inst) {
  switch (Inst.opcode()) {
  case Op::Variable:
  case Op::UntypedVariableKHR:
  case Op::VariableLengthArrayINTEL:
  case Op::UntypedVariableLengthArrayINTEL:
    return readVariable(Inst);
  case Op::Load: {
    Type *Ty = sizedType(Inst[1]);
    // A sampler is computed, so its variable cannot hold it from the start.
    if (Ty->isTargetExtTy())
      if (spv::Instruction Variable = definition(Inst[3]);
          Variable.opcode() == Op::Variable && !slot(Inst[3]).IsInFunction)
        if (Id Initializer = initializerOf(Variable);
            Initializer && !findValue(Initializer))
          return value(Initializer);
    MemoryOperands Operands = memoryOperands(Inst.from(4));
    return annotate(
        B.CreateAlignedLoad(Ty, pointerOperand(Inst[3]), Operands.Alignment,
                            Operands.has(spv::MemoryAccess::Volatile)),
        Operands);
  }
  case Op::Store: {
    Value *Object = value(Inst[2]);
    checkSized(Object->getType());
    MemoryOperands Operands = memoryOperands(Inst.from(3));
    return annotate(B.CreateAlignedStore(
                        Object, pointerOperand(Inst[1]), Operands.Alignment,
                        Operands.has(spv::MemoryAccess::Volatile)),
                    Operands);
  }
  case Op::CopyMemory:
  case Op::CopyMemorySized:
    return readCopy(Inst);
  case Op::MaskedGatherINTEL:
  case Op::MaskedScatterINTEL:
    return readGatherScatter(Inst);
  case Op::SaveMemoryINTEL:
    return B.CreateStackSave();
  case Op::RestoreMemoryINTEL:
    return B.CreateStackRestore(pointerOperand(Inst[1]));
  case Op::SizeOf: {
    Type *Ty = type(Inst[1]);
    if (!Ty->isIntegerTy(32))
      fail("the result must be a 32-bit integer");
    Type *Pointee = sizedType(pointeeOf(typeIdOf(Inst[3])));
    return B.getInt32(M.getDataLayout().getTypeAllocSize(Pointee));
  }
  case Op::PtrDiff: {
    Value *Left = pointerOperand(Inst[3]);
    Value *Right = operand(Inst[4], Left->getType());
    Id Pointee = pointeeOf(typeIdOf(Inst[3]));
    Value *Difference = B.CreatePtrDiff(
        Pointee ? sizedType(Pointee) : B.getInt8Ty(), Left, Right);
    return resize(Difference, type(Inst[1]), Instruction::SExt,
                  Instruction::Trunc);
  }
  default:
    return nullptr;
  }
}

Value *ModuleReader::readAccessChain(spv::Instruction Inst) {
  struct Form {
    Op Opcode;
    bool IsInBounds, HasElement, IsUntyped;
  };
  static constexpr Form Forms[] = {
      {Op::InBoundsPtrAccessChain, true, true, false},
      {Op::PtrAccessChain, false, true, false},
      {Op::InBoundsAccessChain, true, false, false},
      {Op::AccessChain, false, false, false},
      {Op::UntypedInBoundsPtrAccessChainKHR, true, true, true},
      {Op::UntypedPtrAccessChainKHR, false, true, true},
      {Op::UntypedInBoundsAccessChainKHR, true, false, true},
      {Op::UntypedAccessChainKHR, false, false, true},
  };
  const Form *Chain = std::ranges::find(Forms, Inst.opcode(), &Form::Opcode);
  if (Chain == std::end(Forms))
    return nullptr;

  Id BaseName = Inst[3 + Chain->IsUntyped];
  Value *Base = value(BaseName);
  Id Pointee = Chain->IsUntyped ? Inst[3] : pointeeOf(typeIdOf(BaseName));
  if (!Pointee || !Base->getType()->isPtrOrPtrVectorTy())
    fail("the base must be a pointer whose pointee type is known");
  Type *Source = type(Pointee)->isVoidTy() ? B.getInt8Ty() : sizedType(Pointee);

  SmallVector<Value *, 4> Indices;
  if (!Chain->HasElement)
    Indices.push_back(B.getInt32(0));
  Type *Ty = Source, *Shape = Base->getType();
  auto Address = [&] {
    return B.CreateGEP(Source, Base, Indices, "",
                       Chain->IsInBounds ? GEPNoWrapFlags::inBounds()
                                         : GEPNoWrapFlags::none());
  };
  std::span<const Word> Names = Inst.from(4 + Chain->IsUntyped);
  for (const Id &Name : Names) {
    Value *Index = value(Name);
    Type *IndexType = Index->getType();
    if (!Shape->isVectorTy())
      Shape = IndexType;
    if (!IndexType->isIntOrIntVectorTy() ||
        (IndexType->isVectorTy() &&
         IndexType != Shape->getWithNewType(IndexType->getScalarType())))
      fail("id " + Twine(Name) + " cannot be an index");
    if (!Indices.empty()) {
      // The layout of a cooperative matrix is the device's secret.
      if (asMatrix(Ty) && &Name == &Names.back() && !Shape->isVectorTy()) {
        bool IsWhole = Indices.size() == 1 && !Chain->HasElement;
        return callBuiltin({Op::AccessChain}, Inst[1],
                           {IsWhole ? Base : Address(), Index},
                           {TypedPointerType::get(
                                Ty, Base->getType()->getPointerAddressSpace()),
                            IndexType});
      }
      if (auto *Struct = dyn_cast<StructType>(Ty)) {
        auto *Member = dyn_cast<Constant>(Index);
        if (Member && IndexType->isVectorTy())
          Member = Member->getSplatValue();
        auto *Number = dyn_cast_or_null<ConstantInt>(Member);
        if (!Number || Number->uge(Struct->getNumElements()))
          fail("id " + Twine(Name) + " is not the index of a member");
        Index = ConstantInt::get(IndexType->getWithNewBitWidth(32),
                                 Number->getZExtValue());
      }
      if (!(Ty = GetElementPtrInst::getTypeAtIndex(Ty, Index)))
        fail("the access chain has too many indices");
    }
    Indices.push_back(Index);
  }
  return Address();
}

} // namespace spirv_bridge
