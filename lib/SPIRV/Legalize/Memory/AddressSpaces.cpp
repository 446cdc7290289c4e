// Moves variables out of an address space that cannot hold them, and lowers
// the casts between address spaces that SPIR-V lacks.
//
// Private memory has no variables outside functions. If the pointers into such
// variables never mix with others, they follow the variables to the constant or
// global space. Otherwise every private pointer of the module becomes generic.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/AddressSpaces.h"
#include "Builtins/Mangling.h"
#include "Legalize/Intrinsics/Intrinsics.h"
#include "Support/LLVMVersions.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/TypedPointerType.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using Variables = SmallVector<GlobalVariable *>;

bool isGlobal(unsigned Space) {
  return Space == addrspace::Global || Space == addrspace::GlobalDevice ||
         Space == addrspace::GlobalHost;
}

/// Erases variables that only each other and the compiler's lists still name.
void erase(const Variables &Old) {
  for (GlobalVariable *GV : Old)
    GV->setInitializer(nullptr);
  for (GlobalVariable *GV : Old) {
    GV->removeDeadConstantUsers();
    GV->replaceAllUsesWith(Constant::getNullValue(GV->getType()));
    GV->eraseFromParent();
  }
}

bool callsBuiltin(const User *U) {
  const auto *Call = dyn_cast<CallInst>(U);
  return Call && Call->getCalledFunction() &&
         isBuiltinOrIntrinsic(*Call->getCalledFunction());
}

/// Even a store that is never made is invalid in the constant address space.
bool mayWriteThrough(const Use &U) {
  if (isa<MemTransferInst>(U.getUser()))
    return U.getOperandNo() == 0;
  if (const auto *Call = dyn_cast<CallInst>(U.getUser())) {
    if (Call->onlyReadsMemory() || Call->onlyReadsMemory(U.getOperandNo()))
      return false;
    StringRef Name = Call->getCalledOperand()->getName();
    return !Name.contains("ocl_printf") && !Name.contains("ocl_vload");
  }
  return isa<StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(U.getUser()) ||
         cast<Instruction>(U.getUser())->isAtomic();
}

/// The pointers that are derived from some variables.
class Derived {
public:
  /// False if they mix with other pointers.
  template <typename Range> bool collect(const Range &Roots) {
    Pointers.insert(Roots.begin(), Roots.end());
    for (size_t Next = 0; Next < Pointers.size(); ++Next)
      for (Use &U : Pointers[Next]->uses())
        if (!follow(U))
          return false;
    return all_of(Users, [&](Instruction *I) {
      return !isa<PHINode, SelectInst, ICmpInst>(I) ||
             all_of(I->operands(), [&](Value *V) {
               return isa<ConstantData>(V) || !V->getType()->isPointerTy() ||
                      Pointers.contains(V);
             });
    });
  }

  void move(const Variables &Roots, Rebuilder &R) {
    bool ReadOnly = !MayBeWritten && all_of(Roots, [](GlobalVariable *GV) {
      return GV->isConstant() && GV->hasLocalLinkage();
    });
    unsigned Space = ReadOnly ? addrspace::Constant : addrspace::Global;

    for (GlobalVariable *GV : Roots) {
      GlobalVariable *Moved = &copyToSpace(*GV, Space);
      for (Use &U : make_early_inc_range(GV->uses()))
        if (isa<Instruction>(U.getUser()))
          U = Moved;
    }
    retype(R.getPtrTy(), R.getPtrTy(Space), R);
    erase(Roots);
  }

  void retype(Type *Old, Type *New, Rebuilder &R) {
    for (Value *V : Pointers)
      if (isa<Instruction>(V))
        V->mutateType(New);
    for (Instruction *I : Users) {
      if (auto *Call = dyn_cast<CallInst>(I)) {
        redeclare(*Call, R);
      } else if (isa<AddrSpaceCastInst>(I) && I->getType() == New) {
        R.replace(*I, I->getOperand(0));
      } else if (isa<PHINode, SelectInst, ICmpInst>(I)) {
        for (Use &Operand : I->operands())
          if (Operand->getType() == Old)
            Operand = Constant::getNullValue(New);
      }
    }
  }

private:
  bool follow(Use &U) {
    auto *I = dyn_cast<Instruction>(U.getUser());
    if (!I)
      return isListedOnly(U.getUser());
    Users.insert(I);
    MayBeWritten |= isa<AddrSpaceCastInst>(I) || mayWriteThrough(U);
    if (isa<GetElementPtrInst, PHINode, SelectInst, BitCastInst>(I)) {
      Pointers.insert(I);
      return I->getType()->isPointerTy();
    }
    if (isa<StoreInst>(I))
      return U.getOperandNo() == StoreInst::getPointerOperandIndex();
    if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
      return U.getOperandNo() == 0;
    if (callsBuiltin(I))
      return !I->getType()->isPointerTy();
    return isa<LoadInst, ICmpInst, AddrSpaceCastInst>(I);
  }

  SmallSetVector<Value *, 16> Pointers;
  SmallSetVector<Instruction *, 16> Users;
  bool MayBeWritten = false;
};

} // namespace

GlobalVariable &copyToSpace(GlobalVariable &Old, unsigned Space) {
  auto *New = new GlobalVariable(
      *Old.getParent(), Old.getValueType(), Old.isConstant(), Old.getLinkage(),
      Old.hasInitializer() ? Old.getInitializer() : nullptr, "", &Old,
      Old.getThreadLocalMode(), Space);
  New->copyAttributesFrom(&Old);
  New->takeName(&Old);
  New->copyMetadata(&Old, 0);
  return *New;
}

void redeclare(CallInst &Call, Rebuilder &R) {
  auto &Old = *cast<Function>(Call.getCalledOperand());
  SmallVector<Type *> Params;
  for (Value *Arg :
       make_range(Call.arg_begin(), Call.arg_begin() + Old.arg_size()))
    Params.push_back(Arg->getType());
  auto *Ty = FunctionType::get(Call.getType(), Params, Old.isVarArg());
  Call.mutateFunctionType(Old.getFunctionType());
  Call.mutateType(Ty->getReturnType());
  if (Ty == Old.getFunctionType())
    return;
  if (Intrinsic::ID ID = Old.getIntrinsicID()) {
    SmallVector<Type *> Overloads;
    if (Intrinsic::getIntrinsicSignature(ID, Ty, Overloads))
      return Call.setCalledFunction(
          Intrinsic::getOrInsertDeclaration(&R.M, ID, Overloads));
    // It exists for address space 0 alone, but what it lowers to does not.
    R.SetInsertPoint(&Call);
    if (Value *New = lowerMemoryIntrinsic(cast<IntrinsicInst>(Call), R))
      return R.replace(Call, New);
    fail(Call, "'" + Old.getName() +
                   "' cannot take the address of a "
                   "variable that is in the wrong address space");
  }
  SmallVector<ParamType, 4> Mangled = demangleParams(Old);
  for (auto [Param, New] : zip(Mangled, Params))
    if (auto *Typed = dyn_cast<TypedPointerType>(Param.Ty))
      Param.Ty = TypedPointerType::get(Typed->getElementType(),
                                       New->getPointerAddressSpace());
    else
      Param.Ty = New;
  Call.setCalledFunction(declareFunction(
      R.M, mangle(unmangledName(Old.getName()), Mangled, Old.isVarArg()), Ty));
}

void movePrivateVariables(Rebuilder &R) {
  Variables Misplaced;
  for (GlobalVariable &GV : R.M.globals())
    if (GV.getAddressSpace() == addrspace::Private && !isCompilerData(GV) &&
        !staysInRegisters(GV, R.Opts))
      Misplaced.push_back(&GV);
  if (Misplaced.empty())
    return;
  expandAllExpressions(R);
  if (Derived Pointers; Pointers.collect(Misplaced))
    Pointers.move(Misplaced, R);
  else
    changeSpace(addrspace::Private, addrspace::Generic, Misplaced, R);
}

void moveWithPointers(Instruction &Address, Rebuilder &R) {
  Derived Pointers;
  if (!Pointers.collect(std::array{&Address}))
    fail(Address,
         "an alloca or a thread-local variable is private memory, so a "
         "pointer to it cannot be passed on in address space " +
             Twine(Address.getType()->getPointerAddressSpace()));
  Pointers.retype(Address.getType(), R.getPtrTy(), R);
}

void moveConstantVariables(Rebuilder &R) {
  expandAllExpressions(R);
  Variables Moved;
  for (GlobalVariable &GV : R.M.globals())
    if (GV.getAddressSpace() == addrspace::Constant && !isCompilerData(GV))
      Moved.push_back(&GV);
  changeSpace(addrspace::Constant, addrspace::Global, Moved, R);
}

bool hasCast(unsigned From, unsigned To) {
  auto EitherIs = [&](unsigned Space) { return From == Space || To == Space; };
  return (EitherIs(addrspace::Generic) && !EitherIs(addrspace::Constant)) ||
         (isGlobal(From) && isGlobal(To)) || EitherIs(addrspace::CodeSection);
}

Value *lowerAddressSpaceCast(Instruction &I, Rebuilder &R) {
  Value *Pointer = I.getOperand(0);
  if (isa<ConstantData>(Pointer))
    return Constant::getNullValue(I.getType());
  unsigned From = Pointer->getType()->getPointerAddressSpace();
  unsigned To = I.getType()->getPointerAddressSpace();
  if (hasCast(From, To))
    return &I;

  // The optimiser merges two casts through the generic space, in code that the
  // program guards with a test of where the pointer points. A table of virtual
  // functions holds them as global pointers.
  auto IsInGeneric = [](unsigned Space) {
    return isGlobal(Space) || Space == addrspace::Private ||
           Space == addrspace::Local;
  };
  if (IsInGeneric(From) && IsInGeneric(To) &&
      (isa<Function>(Pointer) || !I.getParent()->isEntryBlock() ||
       any_of(I.users(), IsaPred<SelectInst, PHINode>))) {
    I.setOperand(0, R.convert(Instruction::AddrSpaceCast, Pointer,
                              I.getType()->getWithNewType(
                                  R.getPtrTy(addrspace::Generic))));
    return &I;
  }
  fail("a pointer cannot be cast from address space " + Twine(From) + " to " +
       Twine(To) +
       ": only private, local and global pointers can be cast, "
       "and only to and from the generic space");
}

} // namespace spirv_bridge
