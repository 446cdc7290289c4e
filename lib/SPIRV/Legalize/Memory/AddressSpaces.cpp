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
#include "llvm/IR/InstIterator.h"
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

GlobalVariable *copyTo(GlobalVariable &Old, unsigned Space, Type *Ty) {
  auto *New = new GlobalVariable(*Old.getParent(), Ty, Old.isConstant(),
                                 Old.getLinkage(), nullptr, "", &Old,
                                 Old.getThreadLocalMode(), Space);
  New->copyAttributesFrom(&Old);
  return New;
}

GlobalVariable *moveTo(GlobalVariable &Old, unsigned Space, Type *Ty) {
  GlobalVariable *New = copyTo(Old, Space, Ty);
  New->takeName(&Old);
  New->copyMetadata(&Old, 0);
  return New;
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
    bool ReadOnly = !IsCast && all_of(Roots, [](GlobalVariable *GV) {
      return GV->isConstant() && GV->hasLocalLinkage();
    });
    unsigned Space = ReadOnly ? addrspace::Constant : addrspace::Global;

    for (GlobalVariable *GV : Roots) {
      GlobalVariable *Moved = moveTo(*GV, Space, GV->getValueType());
      if (GV->hasInitializer())
        Moved->setInitializer(GV->getInitializer());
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
    IsCast |= isa<AddrSpaceCastInst>(I);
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
  bool IsCast = false;
};

/// Retypes all pointers into one address space. Pointers have the same size in
/// each, so the types that only describe memory can stay.
class SpaceChange {
public:
  SpaceChange(unsigned From, unsigned To, Rebuilder &R)
      : From(R.getPtrTy(From)), To(R.getPtrTy(To)), R(R) {}

  /// Moved are the variables that go to the global address space.
  void run(const Variables &Moved) {
    for (GlobalVariable *GV : Moved)
      Constants[GV] = ConstantExpr::getPointerCast(
          NewVariables[GV] =
              moveTo(*GV, addrspace::Global, map(GV->getValueType())),
          To);
    for (Function &F : make_early_inc_range(R.M))
      if (!isBuiltinOrIntrinsic(F) && !(F.isDeclaration() && F.use_empty()))
        retypeSignature(F);
    for (GlobalVariable &GV : R.M.globals())
      if (GV.hasInitializer() && !isCompilerData(GV)) {
        GlobalVariable *Moved = NewVariables.lookup(&GV);
        Initializers.emplace_back(Moved ? Moved : &GV,
                                  map(GV.getInitializer()));
      }
    for (auto [GV, Initializer] : Initializers)
      replaceInitializer(*GV, Initializer);
    for (Function &F : R.M) {
      SmallVector<Instruction *> Body(make_pointer_range(instructions(F)));
      for (Instruction *I : Body)
        retype(*I);
      // What stays private is cast before any call takes its type.
      for (Argument &Arg : F.args())
        if (Arg.hasByValAttr() && !F.isDeclaration())
          castUses(Arg, F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      for (Instruction *I : Body)
        if (isa<AllocaInst>(I))
          castUses(*I, std::next(I->getIterator()));
      for (Instruction *I : Body)
        repair(*I);
    }
    erase(Moved);
  }

private:
  Type *map(Type *Ty) {
    if (Ty == From)
      return To;
    if (!Ty->isAggregateType())
      return Ty->getScalarType() == From ? Ty->getWithNewType(To) : Ty;
    if (Type *Known = Types.lookup(Ty))
      return Known;
    SmallVector<Type *> Members;
    for (Type *Member : Ty->subtypes())
      Members.push_back(map(Member));
    Type *New = Ty;
    if (!equal(Members, Ty->subtypes()))
      New = Ty->isArrayTy() ? static_cast<Type *>(
                                  ArrayType::get(Members[0], countMembers(Ty)))
                            : StructType::get(R.getContext(), Members,
                                              cast<StructType>(Ty)->isPacked());
    return Types[Ty] = New;
  }

  Constant *map(Constant *C) {
    if (Constant *Known = Constants.lookup(C))
      return Known;
    Type *Ty = map(C->getType());
    if (isa<GlobalValue>(C))
      return ConstantExpr::getPointerCast(C, Ty);
    if (isa<ConstantData>(C))
      return Ty == C->getType()   ? C
             : isa<UndefValue>(C) ? UndefValue::get(Ty)
                                  : Constant::getNullValue(Ty);
    SmallVector<Constant *> Operands;
    for (Value *Operand : C->operands())
      Operands.push_back(map(cast<Constant>(Operand)));
    auto *Expression = dyn_cast<ConstantExpr>(C);
    if (!Expression && !isa<ConstantAggregate>(C))
      return C;
    return Constants[C] = !Expression ? withMembers(Ty, Operands)
                          : isa<AddrSpaceCastOperator>(C)
                              ? ConstantExpr::getPointerCast(Operands[0], Ty)
                              : Expression->getWithOperands(Operands, Ty);
  }

  void warnOfInterface(const Function &F) {
    if (!std::exchange(HasWarned, true))
      R.Opts.warn(locate(
          F, "its pointers into address space " +
                 Twine(From->getAddressSpace()) + " now lead into space " +
                 Twine(To->getAddressSpace()) +
                 ", as do all that may point to this module's variables; "
                 "modules that are linked with it must agree, or else put the "
                 "variables in address space 1"));
  }

  /// A copy that is passed by value stays private.
  void retypeSignature(Function &F) {
    SmallVector<Type *> Params;
    for (Argument &Arg : F.args())
      Params.push_back(Arg.hasByValAttr() ? Arg.getType() : map(Arg.getType()));
    auto *Ty = FunctionType::get(map(F.getReturnType()), Params, F.isVarArg());
    if (Ty == F.getFunctionType())
      return;
    if (F.isDeclaration() || (IsLibrary && !F.isDiscardableIfUnused()))
      warnOfInterface(F);
    for (auto [Old, New] : zip(F.args(), moveToSignature(F, Ty)->args())) {
      Old.mutateType(New.getType());
      Old.replaceAllUsesWith(&New);
    }
    F.eraseFromParent();
  }

  void retype(Instruction &I) {
    auto *Call = dyn_cast<CallInst>(&I);
    for (Use &Operand : I.operands()) {
      auto *C = dyn_cast<Constant>(Operand);
      // Builtins take functions, and printf its format, as they are.
      if (C && !(Call && (Call->isCallee(&Operand) ||
                          (callsBuiltin(Call) && !NewVariables.contains(C) &&
                           !isa<ConstantData>(C)))))
        Operand = map(C);
    }
    if (!isa<AllocaInst>(I))
      I.mutateType(map(I.getType()));
  }

  void castUses(Value &V, BasicBlock::const_iterator Position) {
    if (V.getType() != From)
      return;
    auto *Cast = new AddrSpaceCastInst(
        &V, To, "", const_cast<Instruction &>(*Position).getIterator());
    for (Use &U : make_early_inc_range(V.uses()))
      if (U.getUser() != Cast && !isa<LifetimeIntrinsic>(U.getUser()))
        U = Cast;
  }

  void repair(Instruction &I) {
    R.SetInsertPoint(&I);
    if (auto *Call = dyn_cast<CallInst>(&I))
      repair(*Call);
    else if (isa<AddrSpaceCastInst>(I) &&
             I.getType() == I.getOperand(0)->getType())
      R.replace(I, I.getOperand(0));
  }

  void repair(CallInst &Call) {
    Function *Callee = dyn_cast<Function>(Call.getCalledOperand());
    if (Callee && isBuiltinOrIntrinsic(*Callee))
      return redeclare(Call, R);
    SmallVector<Type *> Params;
    for (Use &Arg : make_range(Call.arg_begin(),
                               Call.arg_begin() +
                                   Call.getFunctionType()->getNumParams())) {
      Type *Copied = Call.getParamByValType(Arg.getOperandNo());
      if (Copied && Arg->getType() == To && From->getAddressSpace() == 0) {
        AllocaInst *Copy =
            R.temporary(Copied, Call.getParamAlign(Arg.getOperandNo()));
        R.CreateMemCpy(Copy, Copy->getAlign(), Arg, Align(1),
                       R.DL.getTypeAllocSize(Copied));
        Arg = Copy;
      }
      Params.push_back(Arg->getType());
    }
    Call.mutateFunctionType(FunctionType::get(
        Call.getType(), Params, Call.getFunctionType()->isVarArg()));
  }

  PointerType *From, *To;
  Rebuilder &R;
  const bool IsLibrary = none_of(R.M, isKernel);
  bool HasWarned = false;
  DenseMap<Type *, Type *> Types;
  DenseMap<Constant *, Constant *> Constants;
  DenseMap<Constant *, GlobalVariable *> NewVariables;
  SmallVector<std::pair<GlobalVariable *, Constant *>> Initializers;
};

} // namespace

void redeclare(CallInst &Call, Rebuilder &R) {
  Function &Old = *Call.getCalledFunction();
  SmallVector<Type *> Params;
  for (Value *Arg :
       make_range(Call.arg_begin(), Call.arg_begin() + Old.arg_size()))
    Params.push_back(Arg->getType());
  auto *Ty = FunctionType::get(Call.getType(), Params, Old.isVarArg());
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
    SpaceChange(addrspace::Private, addrspace::Generic, R).run(Misplaced);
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
  for (GlobalVariable &GV : R.M.globals()) {
    GV.removeDeadConstantUsers();
    if (GV.getAddressSpace() == addrspace::Constant && !isCompilerData(GV) &&
        !all_of(GV.users(), callsBuiltin))
      Moved.push_back(&GV);
  }
  SpaceChange(addrspace::Constant, addrspace::Global, R).run(Moved);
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
