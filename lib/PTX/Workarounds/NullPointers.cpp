// null-pointers. In SPIR-V a null pointer stays null when it changes its
// address space. In LLVM 22's NVPTX it does not: PTX adds the base of the
// shared or the local window to it like to any other address, and may place a
// variable at shared address 0. Few such casts outlive the optimiser, and only
// those are guarded.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builder.h"
#include "Passes.h"
#include "Support/AddressSpaces.h"
#include "Workarounds/Workarounds.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

bool isShared(const Value *V) {
  return V->getType()->isPtrOrPtrVectorTy() &&
         V->getType()->getPointerAddressSpace() == addrspace::Local;
}

void guard(AddrSpaceCastInst &Cast) {
  // In integers, or the back end's inference of address spaces would undo it.
  IRBuilder<> B(Cast.getNextNode());
  Type *Address = Cast.getType()->getWithNewType(B.getInt64Ty());
  Value *Moved = B.CreatePtrToInt(&Cast, Address);
  Value *Guarded =
      B.CreateIntToPtr(B.CreateSelect(B.CreateIsNull(Cast.getPointerOperand()),
                                      Constant::getNullValue(Address), Moved),
                       Cast.getType());
  Cast.replaceUsesWithIf(Guarded, [&](Use &U) { return U.getUser() != Moved; });
}

/// The back end would move a choice between such a constant and a pointer into
/// that pointer's address space, and cast the result back. With an offset from
/// such a constant, it leaves the choice without an operand, and crashes.
void hideConstantPointers(Instruction &I) {
  Type *Ty = I.getType();
  if (!Ty->isPtrOrPtrVectorTy() || Ty->getPointerAddressSpace() != GenericSpace)
    return;
  // A phi that names one block twice must have one value for it.
  SmallDenseMap<Value *, Value *> Hidden;
  for (Use &Operand : I.operands()) {
    auto *Known = dyn_cast<Constant>(Operand);
    if (!Known || Known->getType() != Ty || isa<UndefValue>(Known) ||
        isa<GlobalValue>(getUnderlyingObject(Known)))
      continue;
    Value *&Copy = Hidden[Known];
    Builder B(&*I.getFunction()->front().getFirstNonPHIOrDbgOrAlloca());
    if (!Copy)
      Copy = B.eachLane(Known, [&](ArrayRef<Value *> Lane) {
        return B.pure("mov.b64 $0, $1;", Lane[0]->getType(), Lane);
      });
    Operand = Copy;
  }
}

void moveOffZero(GlobalVariable &Old) {
  Module &M = *Old.getParent();
  Align Alignment = M.getDataLayout().getPreferredAlign(&Old);
  IRBuilder<> B(M.getContext());
  Type *Ty = StructType::get(ArrayType::get(B.getInt8Ty(), Alignment.value()),
                             Old.getValueType());
  auto *New = new GlobalVariable(M, Ty, false, Old.getLinkage(),
                                 PoisonValue::get(Ty), "", &Old,
                                 GlobalValue::NotThreadLocal, addrspace::Local);
  New->setAlignment(Alignment);
  New->takeName(&Old);
  Old.replaceAllUsesWith(B.CreateStructGEP(Ty, New, 1));
  Old.eraseFromParent();
}

} // namespace

void preserveNullPointers(Module &M) {
  auto *Generic = PointerType::get(M.getContext(), GenericSpace);
  // An initialiser can hold no cast of null at all.
  for (unsigned Space : {addrspace::Local, addrspace::Global}) {
    auto *Named = PointerType::get(M.getContext(), Space);
    for (auto [From, To] : {std::pair(Named, Generic), {Generic, Named}})
      ConstantExpr::getAddrSpaceCast(ConstantPointerNull::get(From), To)
          ->replaceAllUsesWith(ConstantPointerNull::get(To));
  }

  bool SeesNull = false;
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      SeesNull |= (isa<ICmpInst>(I) || isa<PtrToIntInst>(I)) &&
                  isShared(I.getOperand(0));
      if (isa<SelectInst, PHINode, GetElementPtrInst>(I))
        hideConstantPointers(I);
      auto *Cast = dyn_cast<AddrSpaceCastInst>(&I);
      if (!Cast || !(isShared(Cast) || isShared(Cast->getPointerOperand())))
        continue;
      SmallVector<const Value *> Objects;
      getUnderlyingObjects(Cast, Objects, nullptr, /*MaxLookup=*/32);
      if (!all_of(Objects, IsaPred<GlobalVariable>)) {
        guard(*Cast);
        SeesNull = true;
      }
    }
  if (SeesNull)
    for (GlobalVariable &Variable : make_early_inc_range(M.globals()))
      if (isShared(&Variable) && Variable.hasInitializer())
        moveOffZero(Variable);
}

} // namespace spirv_bridge::ptx
