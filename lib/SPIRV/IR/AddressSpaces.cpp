// Changes the address spaces in every type of a module. A symbol whose type
// changes is made anew; instructions change in place.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "IR/AddressSpaces.h"
#include "IR/Constructors.h"
#include "Support/LLVMVersions.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

class Renumberer final : ValueMapTypeRemapper, ValueMaterializer {
public:
  Renumberer(Module &M, const Renumbering &How) : M(M), How(How) {}
  void run();

private:
  Type *remapType(Type *Ty) override;
  Value *materialize(Value *V) override;
  Type *rebuild(Type *Ty);
  Constant *remap(Constant *C) {
    return MapValue(C, Values, Flags, this, this);
  }
  void remapSymbol(GlobalVariable &Old);
  void remapSymbol(Function &Old);
  void supersede(GlobalObject &Old, GlobalObject &New);
  void remapBody(Function &F);
  bool keepsSignature(const Function &F) const {
    return How.KeepsSignature && How.KeepsSignature(F);
  }

  static constexpr auto Flags =
      RemapFlags(unsigned(RF_NoModuleLevelChanges) | RF_IgnoreMissingLocals);
  Module &M;
  const Renumbering &How;
  DenseMap<Type *, Type *> Types;
  ValueToValueMapTy Values;
  SmallVector<GlobalObject *> Superseded;
};

Type *Renumberer::remapType(Type *Ty) {
  if (Type *Known = Types.lookup(Ty))
    return Known;
  Type *New = rebuild(Ty);
  return Types[Ty] = New;
}

Type *Renumberer::rebuild(Type *Ty) {
  LLVMContext &Context = M.getContext();
  if (Ty->isPointerTy())
    return PointerType::get(Context, How(Ty->getPointerAddressSpace()));
  if (auto *Opaque = dyn_cast<TargetExtType>(Ty))
    return How.ReplaceOpaque ? How.ReplaceOpaque(Opaque) : Ty;
  auto Parts = map_to_vector(Ty->subtypes(),
                             [&](Type *Part) { return remapType(Part); });
  if (equal(Parts, Ty->subtypes()))
    return Ty;
  if (Ty->isArrayTy())
    return ArrayType::get(Parts[0], Ty->getArrayNumElements());
  if (Ty->isVectorTy())
    return Ty->getWithNewType(Parts[0]);
  if (Ty->isFunctionTy())
    return FunctionType::get(Parts[0], ArrayRef(Parts).drop_front(),
                             Ty->isFunctionVarArg());
  auto *Struct = cast<StructType>(Ty);
  if (Struct->isLiteral())
    return StructType::get(Context, Parts, Struct->isPacked());
  std::string Name = Struct->getName().str();
  Struct->setName("");
  return StructType::create(Context, Parts, Name, Struct->isPacked());
}

/// A cast between spaces that have become one is no cast.
Value *Renumberer::materialize(Value *V) {
  auto *Cast = dyn_cast<ConstantExpr>(V);
  if (!Cast || Cast->getOpcode() != Instruction::AddrSpaceCast)
    return nullptr;
  return ConstantExpr::getPointerCast(remap(Cast->getOperand(0)),
                                      remapType(Cast->getType()));
}

void Renumberer::supersede(GlobalObject &Old, GlobalObject &New) {
  std::string Name = Old.getName().str();
  Old.setName("");
  New.setName(Name);
  New.copyMetadata(&Old, /*Offset=*/0);
  New.setComdat(Old.getComdat());
  ValueAsMetadata::handleRAUW(&Old, &New);
  Superseded.push_back(&Old);
}

void Renumberer::remapSymbol(GlobalVariable &Old) {
  Type *Ty = remapType(Old.getValueType());
  unsigned Space = How(Old.getAddressSpace());
  if (Ty == Old.getValueType() && Space == Old.getAddressSpace())
    return;
  auto *New = new GlobalVariable(M, Ty, Old.isConstant(), Old.getLinkage(),
                                 nullptr, "", &Old, Old.getThreadLocalMode(),
                                 Space, Old.isExternallyInitialized());
  New->copyAttributesFrom(&Old);
  supersede(Old, *New);
  Values[&Old] = New;
}

void Renumberer::remapSymbol(Function &Old) {
  AttributeList Attrs = Old.getAttributes();
  for (unsigned Index : Attrs.indexes())
    for (Attribute Attr : Attrs.getAttributes(Index))
      if (Attr.isTypeAttribute())
        Attrs = Attrs.replaceAttributeTypeAtIndex(
            M.getContext(), Index, Attr.getKindAsEnum(),
            remapType(Attr.getValueAsType()));
  Old.setAttributes(Attrs);

  auto *Ty = cast<FunctionType>(remapType(Old.getFunctionType()));
  // A target's intrinsic names that target's spaces already.
  if (SmallVector<Type *> Overloads;
      keepsSignature(Old) ||
      (Old.getIntrinsicID() &&
       !Intrinsic::getIntrinsicSignature(Old.getIntrinsicID(), Ty, Overloads)))
    Ty = Old.getFunctionType();
  // Space 0 holds a function for want of another, not as private memory.
  unsigned Space = Old.getAddressSpace();
  Space = How.FunctionSpace.value_or(Space ? How(Space) : 0);
  Function *New = &Old;
  if (Ty != Old.getFunctionType() || Space != Old.getAddressSpace()) {
    New = Function::Create(Ty, Old.getLinkage(), Space);
    M.getFunctionList().insert(Old.getIterator(), New);
    New->copyAttributesFrom(&Old);
    supersede(Old, *New);
    New->splice(New->end(), &Old);
    for (auto [From, To] : zip(Old.args(), New->args())) {
      To.takeName(&From);
      ValueAsMetadata::handleRAUW(&From, &To);
      Values[&From] = &To;
    }
  }
  Values[&Old] = ConstantExpr::getPointerCast(New, remapType(Old.getType()));
}

/// Casts the pointers of a callee that has kept its signature.
void callDirectly(CallInst &Call, Function &Callee) {
  Call.setCalledOperand(&Callee);
  FunctionType *Ty = Callee.getFunctionType();
  if (!Callee.isIntrinsic() || Call.getFunctionType() == Ty)
    return;
  IRBuilder<> B(&Call);
  SmallVector<Value *> Args;
  for (auto [Arg, Param] : zip(Call.args(), Ty->params()))
    Args.push_back(Arg->getType() == Param
                       ? Arg.get()
                       : B.CreatePointerCast(Arg->stripPointerCasts(), Param));
  Value *Result = B.CreateCall(&Callee, Args);
  if (Result->getType() != Call.getType())
    Result = B.CreateAddrSpaceCast(Result, Call.getType());
  Result->takeName(&Call);
  Call.replaceAllUsesWith(Result);
  Call.eraseFromParent();
}

void Renumberer::remapBody(Function &F) {
  for (Instruction &I : instructions(F))
    RemapInstruction(&I, Values, Flags, this, this);
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (isa<AddrSpaceCastInst>(I) &&
        I.getType() == I.getOperand(0)->getType()) {
      I.replaceAllUsesWith(I.getOperand(0));
      I.eraseFromParent();
    } else if (auto *Call = dyn_cast<CallInst>(&I)) {
      Value *Callee = Call->getCalledOperand();
      auto *Direct = dyn_cast<Function>(Callee->stripPointerCasts());
      if (Direct && keepsSignature(*Direct))
        Call->setCalledOperand(Direct);
      else if (Direct)
        callDirectly(*Call, *Direct);
      else if (How.FunctionSpace && !Call->isInlineAsm())
        Call->setCalledOperand(IRBuilder<>(Call).CreateAddrSpaceCast(
            Callee, PointerType::get(M.getContext(), *How.FunctionSpace)));
    }
  }
}

void Renumberer::run() {
  SmallVector<GlobalVariable *> Variables(make_pointer_range(M.globals()));
  for (GlobalVariable *Variable : Variables)
    remapSymbol(*Variable);
  for (Function &F : M)
    remapSymbol(F);
  for (GlobalVariable *Variable : Variables)
    if (Variable->hasInitializer())
      cast<GlobalVariable>(remap(Variable))
          ->setInitializer(remap(Variable->getInitializer()));
  for (Function &F : M)
    remapBody(F);

  Values.clear();
  for (GlobalObject *Old : Superseded)
    if (auto *Variable = dyn_cast<GlobalVariable>(Old))
      Variable->setInitializer(nullptr);
  for (GlobalObject *Old : Superseded) {
    Old->removeDeadConstantUsers();
    Old->eraseFromParent();
  }
  // An unused cast of a function would seem to take its address.
  for (Function &F : M)
    F.removeDeadConstantUsers();
  for (Function &F : make_early_inc_range(M))
    if (std::optional<Function *> Renamed =
            Intrinsic::remangleIntrinsicFunction(&F)) {
      F.replaceAllUsesWith(*Renamed);
      F.eraseFromParent();
    }
}

void renumberFunctionList(Module &M, StringRef Name) {
  GlobalVariable *List = M.getNamedGlobal(Name);
  if (!List || !List->hasInitializer() || !List->getValueType()->isArrayTy())
    return;
  Type *Old = List->getValueType()->getArrayElementType();
  Type *Callee = PointerType::get(M.getContext(),
                                  M.getDataLayout().getProgramAddressSpace());
  auto *New = StructType::get(Old->getStructElementType(0), Callee,
                              Old->getStructElementType(2));
  SmallVector<Constant *> Entries;
  for (Value *Operand : List->getInitializer()->operands()) {
    auto *Entry = cast<Constant>(Operand);
    Constant *F = Entry->getAggregateElement(1)->stripPointerCasts();
    Entries.push_back(ConstantStruct::get(
        New, Entry->getAggregateElement(0U),
        F->isNullValue() ? Constant::getNullValue(Callee)
                         : ConstantExpr::getPointerCast(F, Callee),
        Entry->getAggregateElement(2)));
  }
  replaceInitializer(
      *List, ConstantArray::get(ArrayType::get(New, Entries.size()), Entries));
}

} // namespace

void renumberFunctionLists(Module &M) {
  renumberFunctionList(M, ConstructorList);
  renumberFunctionList(M, DestructorList);
}

void renumberAddressSpaces(Module &M, const Renumbering &How) {
  Renumberer(M, How).run();
}

} // namespace spirv_bridge
