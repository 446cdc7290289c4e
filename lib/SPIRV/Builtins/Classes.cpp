// Finds the structures that a module's variables and addresses mention.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Classes.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

StringRef withoutKeyword(StringRef Name) {
  for (StringRef Keyword : {"struct.", "class.", "union."})
    if (Name.consume_front(Keyword))
      break;
  return Name;
}

bool haveSameLayout(Type *A, Type *B, const DataLayout &Layout) {
  return A->isSized() && B->isSized() &&
         Layout.getTypeAllocSize(A) == Layout.getTypeAllocSize(B) &&
         Layout.getABITypeAlign(A) == Layout.getABITypeAlign(B);
}

} // namespace

StringRef baseName(const StructType &Ty) {
  StringRef Name = Ty.hasName() ? Ty.getName() : "";
  for (;;) {
    auto [Stem, Number] = Name.rsplit('.');
    if (Stem.empty() || Number.empty() || !all_of(Number, isDigit))
      return Name;
    Name = Stem;
  }
}

Type *numberClass(LLVMContext &Context, StringRef Name) {
  Name = withoutKeyword(Name);
  if (Name == "std::byte")
    return Type::getInt8Ty(Context);
  if (!Name.consume_front("sycl::_V1::") && !Name.consume_front("cl::sycl::"))
    return nullptr;
  // SYCL's matrices hold bfloat16 as its bits, and tf32 as float.
  return StringSwitch<Type *>(Name)
      .Case("detail::half_impl::half", Type::getHalfTy(Context))
      .Case("ext::oneapi::bfloat16", Type::getInt16Ty(Context))
      .Case("ext::oneapi::experimental::bfloat16", Type::getInt16Ty(Context))
      .Case("ext::oneapi::experimental::matrix::precision::tf32",
            Type::getFloatTy(Context))
      .Default(nullptr);
}

void ModuleClasses::search() {
  SetVector<Type *> Aggregates;
  auto Add = [&](Type *Ty) {
    if (Ty && Ty->isAggregateType())
      Aggregates.insert(Ty);
  };
  for (const GlobalVariable &GV : M.globals())
    Add(GV.getValueType());
  for (const Function &F : M) {
    for (Type *Part : F.getFunctionType()->subtypes())
      Add(Part);
    for (const Argument &A : F.args())
      if (A.getType()->isPointerTy())
        Add(A.getPointeeInMemoryValueType());
    for (const Instruction &I : instructions(F)) {
      if (const auto *GEP = dyn_cast<GetElementPtrInst>(&I))
        Add(GEP->getSourceElementType());
      else if (const auto *Variable = dyn_cast<AllocaInst>(&I))
        Add(Variable->getAllocatedType());
      else
        Add(isa<StoreInst>(I) ? I.getOperand(0)->getType() : I.getType());
    }
  }
  for (size_t Next = 0; Next < Aggregates.size(); ++Next) {
    for (Type *Member : Aggregates[Next]->subtypes())
      Add(Member);
    auto *Struct = dyn_cast<StructType>(Aggregates[Next]);
    if (!Struct || !Struct->hasName())
      continue;
    auto [Slot, IsNew] =
        Classes.try_emplace(withoutKeyword(baseName(*Struct)), Struct);
    if (!IsNew && Slot->second &&
        !haveSameLayout(Slot->second, Struct, M.getDataLayout()))
      Slot->second = nullptr;
  }
}

StructType *ModuleClasses::find(StringRef Name) {
  if (!std::exchange(HasSearched, true))
    search();
  return Classes.lookup(withoutKeyword(Name));
}

StructType *ModuleClasses::findOrDeclare(StringRef Name) {
  if (StructType *Found = find(Name))
    return Found;
  return Classes[withoutKeyword(Name)] =
             StructType::create(M.getContext(), Name);
}

} // namespace spirv_bridge
