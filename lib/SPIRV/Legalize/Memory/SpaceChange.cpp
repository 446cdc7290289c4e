// Turns all pointers into one address space into pointers into another, after
// variables that they may point to have moved.
//
// Other modules know nothing of this, so imports and exports keep their
// signatures, and pointers are cast on their way in and out. That cannot serve
// a pointer to a variable that has moved, nor one that crosses in memory, since
// the same address may have other bits in another space. An export that would
// pass such a pointer is withdrawn, and an import is refused.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "IR/AddressSpaces.h"
#include "Legalize/Linking/Linkage.h"
#include "Legalize/Linking/PointsTo.h"
#include "Legalize/Passes.h"
#include "Support/AddressSpaces.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// What is to stay in the old space waits in this one while that is renumbered.
constexpr unsigned Aside = 0xFFFFF0;

/// Finds the imports and exports at which another module would see the change.
class Crossings {
public:
  Crossings(PointerType *From, ArrayRef<GlobalVariable *> Moved, Rebuilder &R)
      : From(From), Moved(Moved.begin(), Moved.end()) {
    for (GlobalValue &Symbol : R.M.global_values()) {
      auto *F = dyn_cast<Function>(&Symbol);
      auto *GV = dyn_cast<GlobalVariable>(&Symbol);
      if (Symbol.isDeclaration()
              ? !Symbol.use_empty() && comesFromOutside(Symbol, R.Opts)
              : !Symbol.hasLocalLinkage() &&
                    !(F ? isKernel(*F) : isCompilerData(*GV)))
        Borders.insert({&Symbol, PointsTo::Host + 1 + Borders.size()});
    }
    if (Borders.empty())
      return;
    Pointers = PointsTo::compute(R.M, [&](const GlobalValue &Symbol) {
      auto *Found = Borders.find(const_cast<GlobalValue *>(&Symbol));
      return Found == Borders.end() ? std::nullopt
                                    : std::optional(Found->second);
    });
    if (Pointers)
      findHolders(R.M);
  }

  SmallVector<GlobalValue *> symbols() const {
    return to_vector_of<GlobalValue *>(make_first_range(Borders));
  }

  bool showsChange(GlobalValue &Symbol) {
    auto *F = dyn_cast<Function>(&Symbol);
    if (F ? any_of(F->getFunctionType()->subtypes(),
                   [&](Type *Ty) { return changes(Ty) && !canCast(Ty); })
          : changes(Symbol.getValueType()))
      return true;
    if (F && F->isDeclaration() && changes(F->getFunctionType()) &&
        !isOnlyUsedBy(callsOf(*F), *F))
      return true;
    if (!Pointers)
      return !F || any_of(F->getFunctionType()->subtypes(), [](Type *Ty) {
        return Ty->isPtrOrPtrVectorTy() || Ty->isAggregateType();
      });

    bool SendsPointers =
        F &&
        (F->isDeclaration() ? is_contained(F->getFunctionType()->params(), From)
                            : F->getReturnType() == From);
    PointsTo::Targets Reached = Pointers->reachedFrom(Borders[&Symbol]);
    return isHolder(Reached) || any_of(Reached.Objects, [&](Value *Object) {
             auto *Callee = dyn_cast<Function>(Object);
             return Callee ? changes(Callee->getFunctionType())
                           : SendsPointers && Moved.contains(Object);
           });
  }

private:
  bool canCast(Type *Ty) const {
    return Ty == From && From->getAddressSpace() == addrspace::Private;
  }

  bool changes(Type *Ty) {
    if (Ty->getNumContainedTypes() == 0 || Ty->isTargetExtTy())
      return Ty == From;
    if (auto Known = Changing.find(Ty); Known != Changing.end())
      return Known->second;
    bool Result =
        any_of(Ty->subtypes(), [&](Type *Part) { return changes(Part); });
    return Changing[Ty] = Result;
  }

  bool isHolder(const PointsTo::Targets &Memory) const {
    return any_of(Memory.Objects,
                  [&](Value *V) { return Holders.Objects.contains(V); }) ||
           any_of(Memory.Borders, [&](unsigned Each) {
             return Holders.Borders.contains(Each);
           });
  }

  /// Returns whether any is new.
  bool addHolders(const PointsTo::Targets &Memory) {
    bool HasNewObjects = Holders.Objects.set_union(Memory.Objects);
    return Holders.Borders.set_union(Memory.Borders) || HasNewObjects;
  }

  void findHolders(Module &M) {
    for (GlobalVariable &GV : M.globals())
      if (changes(GV.getValueType()))
        Holders.Objects.insert(&GV);
    SmallVector<std::array<PointsTo::Targets, 2>, 0> Copies;
    for (Function &F : M)
      for (Instruction &I : instructions(F)) {
        auto TargetsOf = [&](unsigned Operand) {
          return Pointers->targetsOf(*I.getOperand(Operand));
        };
        auto *Call = dyn_cast<CallInst>(&I);
        if (isa<AnyMemTransferInst>(I))
          Copies.push_back({TargetsOf(0), TargetsOf(1)});
        else if (isa<StoreInst>(I) && changes(I.getOperand(0)->getType()))
          addHolders(TargetsOf(1));
        else if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(I) &&
                 changes(I.getType()))
          addHolders(TargetsOf(0));
        else if (Call && Call->isIndirectCall() &&
                 changes(Call->getFunctionType()))
          Holders.Borders.set_union(
              Pointers->targetsOf(*Call->getCalledOperand()).Borders);
      }
    for (bool Grows = true; std::exchange(Grows, false);)
      for (auto &[Destination, Source] : Copies)
        if (isHolder(Destination) || isHolder(Source)) {
          Grows |= addHolders(Destination);
          Grows |= addHolders(Source);
        }
  }

  PointerType *From;
  SmallPtrSet<Value *, 16> Moved;
  MapVector<GlobalValue *, PointsTo::Border> Borders;
  std::unique_ptr<PointsTo> Pointers;
  /// The memory that may hold a pointer which changes.
  PointsTo::Targets Holders;
  DenseMap<Type *, bool> Changing;
};

class SpaceChange {
public:
  SpaceChange(unsigned From, unsigned To, Rebuilder &R)
      : From(R.getPtrTy(From)), To(To), R(R) {}

  void run(ArrayRef<GlobalVariable *> Moved) {
    guardBorders(Moved);
    for (GlobalVariable *GV : Moved)
      relocate(*GV, addrspace::Global);
    for (GlobalVariable &GV : make_early_inc_range(R.M.globals()))
      if (GV.getType() == From)
        relocate(GV, Aside);
    for (Function &F : make_early_inc_range(R.M))
      if (!isBuiltinOrIntrinsic(F))
        setAside(F);

    unsigned Old = From->getAddressSpace();
    renumberAddressSpaces(R.M, {.Spaces = {{Old, To}, {Aside, Old}},
                                .KeepsSignature = isBuiltinOrIntrinsic});
    renumberFunctionLists(R.M);
    // A repair may split its block, which an iterator would not survive.
    for (Function &F : R.M)
      for (Instruction *I : to_vector(make_pointer_range(instructions(F))))
        repair(*I);
  }

private:
  void guardBorders(ArrayRef<GlobalVariable *> Moved) {
    Crossings Found(From, Moved, R);
    SmallVector<GlobalValue *> Kept;
    for (GlobalValue *Symbol : Found.symbols())
      if (Found.showsChange(*Symbol))
        withdraw(*Symbol);
      else
        Kept.push_back(Symbol);
    for (GlobalValue *Symbol : Kept) {
      auto *F = dyn_cast<Function>(Symbol);
      auto Changes = [&](Argument &Param) {
        return Param.getType() == From && !Param.hasByValAttr();
      };
      if (!F || (F->getReturnType() != From && none_of(F->args(), Changes)))
        continue;
      if (!F->isDeclaration() && !comesFromOutside(*F, R.Opts))
        F->replaceAllUsesWith(&separateBody(*F));
      Unchanged.insert(F);
    }
  }

  void withdraw(GlobalValue &Symbol) {
    std::string Reason =
        ("this module's pointers into address space " +
         Twine(From->getAddressSpace()) + " must lead into space " + Twine(To) +
         ", because SPIR-V cannot have its variables where they are, and "
         "another module would not know; put the variables in address space "
         "1, or link the IR before it is translated")
            .str();
    if (comesFromOutside(Symbol, R.Opts))
      fail(Symbol, "it cannot be imported: " + Reason);
    auto *GV = dyn_cast<GlobalVariable>(&Symbol);
    // A copy of its own would hide the variable from those who share it.
    if (GV && !GV->isConstant() &&
        (GV->isWeakForLinker() || GV->isExternallyInitialized()))
      return;
    if (!Symbol.isDiscardableIfUnused())
      withdrawExport(Symbol, Reason, R);
    makeInternal(Symbol);
  }

  void relocate(GlobalVariable &Old, unsigned Space) {
    GlobalVariable &New = copyToSpace(Old, Space);
    Old.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(&New, From));
    Old.eraseFromParent();
  }

  /// Gives V's uses, other than the markers of a lifetime, a cast of New.
  void castUses(Value &V, Value &New, Type *Ty) {
    Value *Cast = R.convert(Instruction::AddrSpaceCast, &New, Ty);
    for (Use &U : make_early_inc_range(V.uses()))
      if (U.getUser() != Cast && !isa<LifetimeIntrinsic>(U.getUser()))
        U = Cast;
  }

  /// Allocas stay private, and so do copies that are passed by value.
  void setAside(Function &F) {
    Type *Waiting = R.getPtrTy(Aside);
    for (Instruction &I : instructions(F))
      if (isa<AllocaInst>(I) && I.getType() == From) {
        R.SetInsertPoint(I.getNextNode());
        I.mutateType(Waiting);
        castUses(I, I, From);
      }

    auto Keep = [&](Type *Ty, bool IsByValue) {
      return Ty == From && (IsByValue || Unchanged.contains(&F)) ? Waiting : Ty;
    };
    SmallVector<Type *> Params;
    for (Argument &Param : F.args())
      Params.push_back(Keep(Param.getType(), Param.hasByValAttr()));
    auto *Ty =
        FunctionType::get(Keep(F.getReturnType(), false), Params, F.isVarArg());
    if (Ty == F.getFunctionType())
      return;
    Function &New = *moveToSignature(F, Ty);
    if (!New.isDeclaration())
      R.startOf(New);
    for (auto [Old, Param] : zip(F.args(), New.args())) {
      if (Old.getType() != Param.getType() && !Old.use_empty())
        castUses(Old, Param, From);
      Old.mutateType(Param.getType());
      Old.replaceAllUsesWith(&Param);
    }
    Unchanged.erase(&F);
    F.eraseFromParent();
  }

  void repair(Instruction &I) {
    R.SetInsertPoint(&I);
    if (auto *Call = dyn_cast<CallInst>(&I))
      repair(*Call);
    else if (isa<ReturnInst>(I) && I.getFunction()->getReturnType() == From)
      I.setOperand(0, R.CreateAddrSpaceCast(I.getOperand(0), From));
  }

  /// A builtin is declared anew for its operands, but takes functions as such.
  void repairBuiltin(CallInst &Call, Function &Callee) {
    for (Use &Arg : Call.args())
      if (auto *F = dyn_cast<Function>(Arg->stripPointerCasts());
          F && Arg.getOperandNo() < Callee.arg_size() &&
          Callee.getArg(Arg.getOperandNo())->getType() == F->getType())
        Arg = F;
    redeclare(Call, R);
  }

  void repair(CallInst &Call) {
    auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
    if (Callee && isBuiltinOrIntrinsic(*Callee))
      return repairBuiltin(Call, *Callee);
    FunctionType *Ty = Call.getFunctionType();
    SmallVector<Type *> Params;
    for (unsigned Index = 0; Index < Ty->getNumParams(); ++Index) {
      Use &Arg = Call.getArgOperandUse(Index);
      if (Arg->getType() == R.getPtrTy(To)) {
        if (Type *Copied = Call.getParamByValType(Index);
            Copied && From->getAddressSpace() == addrspace::Private)
          Arg = privateCopy(Arg, Copied, Call.getParamAlign(Index));
        else if (Callee && Index < Callee->arg_size() &&
                 Callee->getArg(Index)->getType() == From)
          Arg = R.CreateAddrSpaceCast(Arg, From);
      }
      Params.push_back(Arg->getType());
    }
    Type *Result = Call.getType();
    if (Callee && Callee->getReturnType() == From && Result->isPointerTy()) {
      R.SetInsertPoint(Call.getNextNode());
      Call.mutateType(From);
      castUses(Call, Call, Result);
    }
    Call.mutateFunctionType(
        FunctionType::get(Call.getType(), Params, Ty->isVarArg()));
  }

  Value *privateCopy(Value *Original, Type *Ty, MaybeAlign Alignment) {
    if (Value *Known = Original->stripPointerCasts(); Known->getType() == From)
      return Known;
    AllocaInst *Copy = R.temporary(Ty, Alignment);
    R.CreateMemCpy(Copy, Copy->getAlign(), Original, Align(1),
                   R.DL.getTypeAllocSize(Ty));
    return Copy;
  }

  PointerType *From;
  unsigned To;
  Rebuilder &R;
  /// The imports and exports, which keep their signatures.
  SmallPtrSet<Function *, 8> Unchanged;
};

} // namespace

void changeSpace(unsigned From, unsigned To, ArrayRef<GlobalVariable *> Moved,
                 Rebuilder &R) {
  SpaceChange(From, To, R).run(Moved);
}

} // namespace spirv_bridge
