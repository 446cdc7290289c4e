// Allocas, loads, stores, copies and address computations.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Writer/ModuleWriter.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace spirv_bridge {

using spv::MemoryAccess;

void ModuleWriter::writeAlloca(const AllocaInst &Alloca) {
  Type *Pointer = typeOf(&Alloca);
  Type *Held = UntypedPointers ? Alloca.getAllocatedType() : pointeeOf(Pointer);
  auto DecorateAlignment = [&](Id Target) {
    B.decorate(Target, spv::Decoration::Alignment, Alloca.getAlign().value());
  };
  type(Pointer);
  const Value *Count = Alloca.getArraySize();
  bool IsSpecialized = Known.isCallOf(Count, Op::SpecConstant);
  if (!Alloca.isStaticAlloca() && !IsSpecialized) {
    B.require(spv::Extension::SPV_INTEL_variable_length_array,
              "an alloca of variable size");
    if (pointeeOf(Pointer))
      define(Alloca, Op::VariableLengthArrayINTEL, id(Count));
    else
      define(Alloca, Op::UntypedVariableLengthArrayINTEL,
             Words{type(Held), id(Count)});
  } else if (Alloca.isArrayAllocation()) {
    // SPIR-V has no empty arrays.
    if (!IsSpecialized && cast<ConstantInt>(Count)->isZero())
      Count = ConstantInt::get(SizeType, 1);
    Id Array =
        B.unique(Section::Types, Op::TypeArray, Words{type(Held), id(Count)});
    auto Class = spv::StorageClass::Function;
    Id Variable = B.define(
        Section::Variables, Op::Variable,
        B.unique(Section::Types, Op::TypePointer, Class, Array), Class);
    DecorateAlignment(Variable);
    define(Alloca, Op::Bitcast, Variable);
  } else {
    writeVariable(Section::Variables, id(&Alloca), Pointer, Held);
  }
  DecorateAlignment(id(&Alloca));
}

/// Pointer as an operand through which a Pointee can be accessed.
Id ModuleWriter::pointerTo(const Value *Pointer, Type *Pointee) {
  Type *Own = typeOf(Pointer);
  Type *OwnPointee = pointeeOf(Own);
  if (!OwnPointee || OwnPointee == Pointee)
    return operand(Pointer, Own);
  return operand(Pointer, UntypedPointers && !Own->isVectorTy()
                              ? Pointer->getType()
                              : pointingTo(Own, Pointee));
}

/// The type as which Held goes to or comes from memory. If Held is a pointer of
/// the wrong kind, it is cast rather than the address, which keeps the variable
/// easy to promote.
Type *ModuleWriter::accessedType(const Value *Pointer, const Value *Held) {
  Type *Own = typeOf(Held);
  if (!Held->getType()->isPtrOrPtrVectorTy())
    return Own;
  if (UntypedPointers)
    return Pointees.canonical(Held->getType());
  Type *Slot = pointeeOf(typeOf(Pointer));
  return pointeeOf(Slot) && pointingTo(Own, pointeeOf(Slot)) == Slot ? Slot
                                                                     : Own;
}

Words ModuleWriter::memoryOperands(const Instruction &I, MaybeAlign Alignment) {
  auto Mask = MemoryAccess::None;
  Words Operands = {0};
  if (I.isVolatile())
    Mask |= MemoryAccess::Volatile;
  if (Alignment) {
    Mask |= MemoryAccess::Aligned;
    Operands.push_back(std::min<uint64_t>(Alignment->value(), 1U << 31));
  }
  if (I.hasMetadataOtherThanDebugLoc()) {
    if (I.hasMetadata(LLVMContext::MD_nontemporal))
      Mask |= MemoryAccess::Nontemporal;
    if (!isa<CallInst>(I))
      Metadata->addMemoryOperands(I, Mask, Operands);
    B.require(Mask);
  }
  Operands[0] = Word(Mask);
  return Operands;
}

void ModuleWriter::writeLoad(const LoadInst &Load) {
  const Value *Pointer = Load.getPointerOperand();
  Type *Ty = accessedType(Pointer, &Load);
  Id Address = pointerTo(Pointer, Ty);
  defineAs(Load, Ty, Op::Load, Address, memoryOperands(Load, Load.getAlign()));
}

void ModuleWriter::writeStore(const StoreInst &Store) {
  const Value *Pointer = Store.getPointerOperand();
  Type *Ty = accessedType(Pointer, Store.getValueOperand());
  Id Stored = operand(Store.getValueOperand(), Ty);
  Id Address = pointerTo(Pointer, Ty);
  B.emit(Section::Body, Op::Store, Address, Stored,
         memoryOperands(Store, Store.getAlign()));
}

void ModuleWriter::writeCopy(const MemCpyInst &Copy) {
  Words Operands = {operand(Copy.getRawDest()), operand(Copy.getRawSource()),
                    id(Copy.getLength())};
  MaybeAlign To = Copy.getDestAlign(), From = Copy.getSourceAlign();
  if (To != From && Opts.allows(Version::V1_4)) {
    B.require(Version::V1_4, "a copy with two alignments");
    Operands.append(memoryOperands(Copy, To));
    Operands.append(memoryOperands(Copy, From));
  } else {
    Operands.append(
        memoryOperands(Copy, To && From ? std::min(*To, *From) : MaybeAlign()));
  }
  B.emit(Section::Body, Op::CopyMemorySized, Operands);
}

ModuleWriter::AccessChain ModuleWriter::accessChain(const GEPOperator &GEP) {
  const Value *Base = GEP.getPointerOperand();
  Type *Source = GEP.getSourceElementType();
  Type *BaseTy = typeOf(Base);
  AccessChain Chain;
  // OpSpecConstantOp takes only the typed forms.
  if (UntypedPointers && !isa<Constant>(GEP)) {
    Chain.Opcode = GEP.isInBounds() ? Op::UntypedInBoundsPtrAccessChainKHR
                                    : Op::UntypedPtrAccessChainKHR;
    Chain.Result = GEP.getType();
    // The base type may not be a pointer, and only its size counts.
    Chain.Operands.push_back(type(Source->isPointerTy() ? SizeType : Source));
  } else {
    Chain.Opcode =
        GEP.isInBounds() ? Op::InBoundsPtrAccessChain : Op::PtrAccessChain;
    Type *Element = Pointees.elementType(GEP);
    // In an array of pointers, the elements keep the base's pointee.
    if (Type *Slot = pointeeOf(BaseTy);
        Source->isPointerTy() && Slot && pointeeOf(Slot) &&
        pointingTo(Source, pointeeOf(Slot)) == Slot)
      Source = Element = Slot;
    BaseTy = pointingTo(BaseTy, Pointees.canonical(Source));
    requireAddress(BaseTy);
    Chain.Result = pointingTo(GEP.getType(), Element);
  }
  Chain.Operands.push_back(isa<Constant>(GEP)
                               ? constant(cast<Constant>(Base), BaseTy)
                               : operand(Base, BaseTy));
  for (const Value *Index : GEP.indices())
    Chain.Operands.push_back(id(Index));
  return Chain;
}

void ModuleWriter::writeAddress(const GetElementPtrInst &GEP) {
  if (!GEP.hasIndices())
    return bind(GEP, operand(GEP.getPointerOperand(), typeOf(&GEP)));
  AccessChain Chain = accessChain(cast<GEPOperator>(GEP));
  defineAs(GEP, Chain.Result, Chain.Opcode, Chain.Operands);
}

} // namespace spirv_bridge
