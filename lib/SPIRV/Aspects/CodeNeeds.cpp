// Applies the rules of Binary/Needs.h to LLVM types and instructions, and adds
// the aspects that metadata gives to types.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Aspects/CodeNeeds.h"
#include "Aspects/HWThreadQueries.h"
#include "Binary/Needs.h"
#include "Binary/Opcodes.h"
#include "Builtins/Builtins.h"
#include "Builtins/Mangling.h"

#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// Of anything but an aggregate.
needs::Values kindsOf(const Type *Ty) {
  if (auto *Opaque = dyn_cast<TargetExtType>(Ty)) {
    if (is_contained({"spirv.Image", "spirv.SignedImage", "spirv.SampledImage",
                      "spirv.Sampler"},
                     Opaque->getName()))
      return needs::ImageOrSampler;
    return any_of(Opaque->type_params(), std::mem_fn(&Type::isDoubleTy))
               ? needs::Double
               : 0;
  }
  if (Ty->getScalarType()->isHalfTy())
    return needs::Half;
  return Ty->getScalarType()->isDoubleTy() ? needs::Double : 0;
}

void addUse(AspectList &Needs, needs::Values Kinds, needs::Use How) {
  if (Kinds)
    for (const needs::Rule &Each : needs::Rules)
      if (Each.applies(Kinds, How))
        addAspect(Needs, Each.Aspect);
}

bool is64Bits(const DataLayout &Layout, Type *Ty) {
  return (Ty->isIntOrPtrTy() || Ty->isDoubleTy()) &&
         Layout.getTypeSizeInBits(Ty) == 64;
}

bool computes(const Instruction &I) {
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return Update->isFloatingPointOperation();
  return isa<BinaryOperator, UnaryOperator, CmpInst, CastInst>(I) &&
         !isa<BitCastInst>(I);
}

needs::Use useOfCalling(const Function &Declaration) {
  // These become loads, stores and shuffles.
  static constexpr StringLiteral MovingIntrinsics[] = {
      "llvm.masked.",
      "llvm.vp.load.",
      "llvm.vp.store.",
      "llvm.vp.gather.",
      "llvm.vp.scatter.",
      "llvm.vp.select.",
      "llvm.vp.merge.",
      "llvm.vector.insert.",
      "llvm.vector.extract.",
      "llvm.vector.reverse.",
      "llvm.vector.splice.",
      "llvm.vector.interleave",
      "llvm.vector.deinterleave",
      "llvm.experimental.vector.compress.",
      "llvm.experimental.vp.strided.",
      "llvm.matrix.transpose.",
      "llvm.matrix.column.major.",
      "llvm.ssa.copy.",
      "llvm.is.constant.",
      "llvm.fake.use"};
  StringRef Name = Declaration.getName();
  if (Declaration.isIntrinsic())
    return any_of(MovingIntrinsics,
                  [&](StringRef Start) { return Name.starts_with(Start); })
               ? needs::Use::Move
               : needs::Use::Compute;
  Name = unmangledName(Name);
  std::optional<spv::Op> Opcode;
  if (Name.consume_front("__spirv_"))
    Opcode = spv::parse<spv::Op>(Name.split('_').first);
  return Opcode ? needs::useOf(*Opcode) : needs::Use::Compute;
}

/// Null for a fence.
Type *atomicValueType(const Instruction &I) {
  if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
    return Exchange->getNewValOperand()->getType();
  return I.getAccessType();
}

bool isAtomicBuiltin(StringRef Symbol) {
  if (std::optional<SPIRVBuiltin> Builtin = classifyBuiltin(Symbol))
    return spv::isAtomic(Builtin->Opcode);
  StringRef Name = unmangledName(Symbol);
  return Name.starts_with("atom_") ||
         (Name.starts_with("atomic_") && Name != "atomic_init");
}

} // namespace

void addAspect(AspectList &List, Aspect New) {
  if (!is_contained(List, New))
    List.push_back(New);
}

void addAspects(AspectList &List, const spv::AspectMarks &Marks) {
  for (const spv::AspectMark &Mark : Marks)
    if (Mark.Number >= 0 && !isHWThreadAspect(Aspect(Mark.Number)))
      addAspect(List, Aspect(Mark.Number));
}

bool listsAspect(const spv::AspectMarks &Marks, Aspect Which) {
  return any_of(Marks, [&](const spv::AspectMark &Mark) {
    return Aspect(Mark.Number) == Which;
  });
}

CodeNeeds::CodeNeeds(const Module &M)
    : Layout(M.getDataLayout()), Tagged(readTypeMarks(M)) {}

void CodeNeeds::addType(AspectList &Needs, Type *Ty) {
  if (Ty->isAggregateType()) {
    for (Aspect Each : needsOfAggregate(Ty))
      addAspect(Needs, Each);
  } else {
    addUse(Needs, kindsOf(Ty), needs::Use::Move);
  }
}

const AspectList &CodeNeeds::needsOfAggregate(Type *Aggregate) {
  if (auto Known = Aggregates.find(Aggregate); Known != Aggregates.end())
    return Known->second;
  // Members first, without recursion: the input decides how deep types nest.
  SmallVector<Type *> Stack{Aggregate};
  while (!Stack.empty()) {
    Type *Ty = Stack.back();
    size_t Height = Stack.size();
    if (Aggregates.contains(Ty)) {
      Stack.pop_back();
      continue;
    }
    for (Type *Member : Ty->subtypes())
      if (Member->isAggregateType() && !Aggregates.contains(Member))
        Stack.push_back(Member);
    if (Stack.size() > Height)
      continue;
    AspectList Needs;
    for (Type *Member : Ty->subtypes())
      addType(Needs, Member);
    if (auto *Struct = dyn_cast<StructType>(Ty); Struct && Struct->hasName())
      if (auto Marks = Tagged.find(Struct->getName()); Marks != Tagged.end())
        addAspects(Needs, Marks->second);
    Aggregates[Ty] = std::move(Needs);
  }
  return Aggregates[Aggregate];
}

const AspectList &CodeNeeds::needsOfCalling(const Function &Declaration) {
  auto [Entry, IsNew] = Declarations.try_emplace(&Declaration);
  AspectList &Needs = Entry->second;
  if (!IsNew)
    return Needs;
  if (auto Query = hwThreadQuery(Declaration))
    addHWThreadAspects(Needs, *Query);
  FunctionType *Signature = Declaration.getFunctionType();
  needs::Values Kinds = 0;
  for (Type *Ty : Signature->subtypes())
    Kinds |= kindsOf(Ty);
  auto IsWideValue = [&](Type *Ty) {
    return !Ty->isPointerTy() && is64Bits(Layout, Ty);
  };
  if (isAtomicBuiltin(Declaration.getName()) &&
      (is64Bits(Layout, Signature->getReturnType()) ||
       any_of(Signature->params(), IsWideValue)))
    Kinds |= needs::WideAtomic;
  if (Kinds)
    addUse(Needs, Kinds, useOfCalling(Declaration));
  return Needs;
}

void CodeNeeds::addSignature(AspectList &Needs, const Function &F) {
  for (Type *Ty : F.getFunctionType()->subtypes())
    addType(Needs, Ty);
}

void CodeNeeds::addGlobal(AspectList &Needs, const Value &Operand) {
  if (auto *Address = dyn_cast<GEPOperator>(&Operand))
    addType(Needs, Address->getSourceElementType());
  auto *Variable = dyn_cast<GlobalVariable>(Operand.stripInBoundsOffsets());
  if (!Variable)
    return;
  addType(Needs, Variable->getValueType());
  if (auto Query = hwThreadQuery(*Variable))
    addHWThreadAspects(Needs, *Query);
}

void CodeNeeds::addInstruction(AspectList &Needs, const Instruction &I) {
  addType(Needs, I.getType());
  // Any other operand was examined where it was defined.
  for (const Value *Operand : I.operands()) {
    if (isa<GlobalVariable, ConstantExpr>(Operand))
      addGlobal(Needs, *Operand);
    if (isa<Constant>(Operand))
      addType(Needs, Operand->getType());
  }
  if (auto *Call = dyn_cast<CallBase>(&I)) {
    if (const Function *Callee = Call->getCalledFunction();
        Callee && Callee->isDeclaration())
      for (Aspect Each : needsOfCalling(*Callee))
        addAspect(Needs, Each);
    return;
  }
  if (auto *Variable = dyn_cast<AllocaInst>(&I))
    addType(Needs, Variable->getAllocatedType());
  else if (auto *Address = dyn_cast<GetElementPtrInst>(&I))
    addType(Needs, Address->getSourceElementType());
  if (computes(I))
    addUse(Needs, kindsOf(I.getType()) | kindsOf(I.getOperand(0)->getType()),
           needs::Use::Compute);
  if (Type *Ty = I.isAtomic() ? atomicValueType(I) : nullptr;
      Ty && is64Bits(Layout, Ty))
    addUse(Needs, needs::WideAtomic, needs::Use::Move);
}

} // namespace spirv_bridge
