// Finds aspects in types and instructions. Types follow DPC++'s rules: arrays,
// vectors and structures are looked through, pointers are not.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Aspects/CodeNeeds.h"
#include "Aspects/HWThreadQueries.h"
#include "Builtins/Mangling.h"

#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

bool isHalf(const Type *Ty) { return Ty->getScalarType()->isHalfTy(); }

bool is64Bits(const DataLayout &Layout, Type *Ty) {
  return (Ty->isIntOrPtrTy() || Ty->isDoubleTy()) &&
         Layout.getTypeSizeInBits(Ty) == 64;
}

/// Half values that are only moved about need no fp16 hardware.
bool computesOnHalf(const Instruction &I) {
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return Update->isFloatingPointOperation() && isHalf(I.getType());
  if (!isa<BinaryOperator, UnaryOperator, CmpInst, CastInst>(I) ||
      isa<BitCastInst>(I))
    return false;
  return isHalf(I.getType()) || isHalf(I.getOperand(0)->getType());
}

/// Null for a fence.
Type *atomicValueType(const Instruction &I) {
  if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
    return Exchange->getNewValOperand()->getType();
  return I.getAccessType();
}

bool isAtomicBuiltin(StringRef Name) {
  return Name.starts_with("__spirv_Atomic") || Name.starts_with("atom_") ||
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
  } else if (Ty->getScalarType()->isDoubleTy()) {
    addAspect(Needs, Aspect::fp64);
  } else if (auto *Opaque = dyn_cast<TargetExtType>(Ty)) {
    if (is_contained({"spirv.Image", "spirv.SignedImage", "spirv.SampledImage",
                      "spirv.Sampler"},
                     Opaque->getName()))
      addAspect(Needs, Aspect::image);
    else
      for (Type *Element : Opaque->type_params())
        if (Element->isDoubleTy())
          addAspect(Needs, Aspect::fp64);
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
  if (any_of(Signature->subtypes(), isHalf))
    addAspect(Needs, Aspect::fp16);
  auto IsWideValue = [&](Type *Ty) {
    return !Ty->isPointerTy() && is64Bits(Layout, Ty);
  };
  if (isAtomicBuiltin(unmangledName(Declaration.getName())) &&
      (is64Bits(Layout, Signature->getReturnType()) ||
       any_of(Signature->params(), IsWideValue)))
    addAspect(Needs, Aspect::atomic64);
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
  if (computesOnHalf(I))
    addAspect(Needs, Aspect::fp16);
  if (Type *Ty = I.isAtomic() ? atomicValueType(I) : nullptr;
      Ty && is64Bits(Layout, Ty))
    addAspect(Needs, Aspect::atomic64);
}

} // namespace spirv_bridge
