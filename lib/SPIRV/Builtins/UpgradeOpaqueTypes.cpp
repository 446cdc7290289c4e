// Before LLVM 17, and in SPIR 1.2, images, samplers, events and the like were
// pointers or integers. What they really are shows in the signatures of the
// builtins that take them and in kernel metadata. From there each type spreads
// through arguments, results, phis, selects and variables. Values change their
// type in place; functions and calls are brought into line at the end.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Lower.h"
#include "Support/Failure.h"
#include "Support/LLVMVersions.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

bool mayBeLegacy(const Type *Ty) {
  return Ty->isPointerTy() || Ty->isIntegerTy(32);
}

StringRef kernelArgInfo(const Argument &Param, StringRef Kind) {
  const MDNode *List = Param.getParent()->getMetadata(Kind);
  if (!List || Param.getArgNo() >= List->getNumOperands())
    return {};
  const auto *Text =
      dyn_cast_or_null<MDString>(List->getOperand(Param.getArgNo()));
  return Text ? Text->getString() : StringRef();
}

Type *typeInMetadata(const Argument &Param) {
  LLVMContext &Context = Param.getContext();
  StringRef Name = kernelArgInfo(Param, "kernel_arg_base_type");
  bool IsPipe = kernelArgInfo(Param, "kernel_arg_type_qual").contains("pipe");
  if (!IsPipe && !Name.consume_back("_t"))
    return nullptr;
  StringRef Access = kernelArgInfo(Param, "kernel_arg_access_qual");
  if (IsPipe)
    return opaqueTypeFor(Context, Access == "write_only" ? 'W' : 'P');
  StringRef Suffix = Access == "write_only"   ? "_wo"
                     : Access == "read_write" ? "_rw"
                                              : "";
  Type *Ty = opaqueTypeNamed(Context, ("ocl_" + Name + Suffix).str());
  // A program may have a structure or an enum of such a name.
  bool Fits = Ty && (Param.getType()->isPointerTy()
                         ? !Param.hasPointeeInMemoryValueAttr()
                         : isOpaque(Ty, "Sampler"));
  return Fits ? Ty : nullptr;
}

class Upgrader {
public:
  Upgrader(Module &M, bool HasOpenCLNames)
      : M(M), HasOpenCLNames(HasOpenCLNames) {}

  void run() {
    // Only metadata knows an image's access in SPIR 1.2, so it goes first.
    for (Function &F : M)
      if (F.getCallingConv() == CallingConv::SPIR_KERNEL && !F.isDeclaration())
        for (Argument &Param : F.args())
          if (HasOpenCLNames && mayBeLegacy(Param.getType()))
            retype(&Param, typeInMetadata(Param));
    spread();
    for (Function &F : M)
      if (F.isDeclaration() && !F.use_empty())
        seedFromBuiltin(F);
    for (auto [U, Ty] : Constants)
      replaceConstant(*U, Ty);
    for (Function *F : Definitions)
      rebuild(*F);
    redeclare();
  }

private:
  void seedFromBuiltin(Function &F);
  void retype(Value *V, Type *Ty);
  void retype(Use &U, Type *Ty);
  void retypeResult(Function &F, Type *Ty);
  void retypeMemory(Value *Address, Type *Ty);
  void spread();
  void spreadToSources(Value *V);
  void spreadToUser(Use &U);
  void replaceConstant(Use &U, Type *Ty);
  void rebuild(Function &F);
  void redeclare();

  Module &M;
  bool HasOpenCLNames;
  SmallVector<Value *, 16> Pending;
  MapVector<Use *, Type *> Constants;
  SetVector<CallInst *> Calls;
  SetVector<Function *> Definitions;
  DenseMap<Function *, Type *> Results;
  SmallPtrSet<Value *, 8> Variables;
};

void Upgrader::seedFromBuiltin(Function &F) {
  StringRef Name = builtinName(F, HasOpenCLNames);
  bool MentionsType =
      F.getName().contains("ocl_") && !Name.starts_with("__spirv_ocl_");
  bool HasPointer = any_of(F.getFunctionType()->subtypes(),
                           [](Type *Ty) { return Ty->isPointerTy(); });
  if (Name.empty() || (!MentionsType && !HasPointer))
    return;
  const BuiltinRow *Row = findBuiltin(Name);
  if (!Row && !Name.starts_with("__spirv_"))
    return;

  LLVMContext &Context = M.getContext();
  SmallVector<Type *, 8> Types(F.arg_size());
  if (MentionsType)
    for (auto [Ty, Param] : zip(Types, demangleParams(F)))
      if (mayBeLegacy(Param.Ty) && Param.Spelling.starts_with("ocl_"))
        Ty = opaqueTypeNamed(Context, Param.Spelling);
  Type *Result = nullptr;
  if (Row && F.getReturnType()->isPointerTy())
    Result = opaqueTypeFor(Context, Row->resultLetter());
  if (Row && Name.starts_with("__"))
    for (auto [Ty, Param] : zip(Types, F.args()))
      if (Param.getType()->isPointerTy())
        Ty = opaqueTypeFor(Context, Row->paramLetter(Param.getArgNo()));
  if (!Result && none_of(Types, [](Type *Ty) { return Ty; }))
    return;

  for (User *U : F.users()) {
    auto *Call = dyn_cast<CallInst>(U);
    if (!Call || Call->getCalledFunction() != &F)
      continue;
    Calls.insert(Call);
    for (auto [Arg, Ty] : zip(Call->args(), Types))
      retype(Arg, Ty);
    if (Name == "__spirv_SampledImage" && Types.size() == 2 &&
        ImageType::of(Call->getArgOperand(0)->getType()))
      retype(Call, withKind(Call->getArgOperand(0)->getType(), "SampledImage"));
    else if (Name == "__spirv_GroupAsyncCopy")
      retype(Call, opaqueTypeFor(Context, 'E'));
    else
      retype(Call, Result);
  }
  spread();
}

void Upgrader::retype(Value *V, Type *Ty) {
  if (!Ty || !mayBeLegacy(V->getType()))
    return;
  V->mutateType(Ty);
  Pending.push_back(V);
}

void Upgrader::retype(Use &U, Type *Ty) {
  if (!isa<Constant>(U))
    retype(U.get(), Ty);
  else if (Ty && mayBeLegacy(U->getType()))
    Constants.insert({&U, Ty});
}

void Upgrader::retypeResult(Function &F, Type *Ty) {
  if (!Results.try_emplace(&F, Ty).second)
    return;
  Definitions.insert(&F);
  for (BasicBlock &Block : F)
    if (auto *Return = dyn_cast<ReturnInst>(Block.getTerminator()))
      retype(Return->getOperandUse(0), Ty);
  for (User *U : F.users())
    if (auto *Call = dyn_cast<CallInst>(U);
        Call && Call->getCalledFunction() == &F)
      retype(Call, Ty);
}

void Upgrader::retypeMemory(Value *Address, Type *Ty) {
  auto *Variable = dyn_cast<AllocaInst>(Address->stripPointerCasts());
  if (!Variable || !mayBeLegacy(Variable->getAllocatedType()) ||
      !Variables.insert(Variable).second)
    return;
  Variable->setAllocatedType(Ty);
  SmallVector<Value *, 4> Aliases = {Variable};
  while (!Aliases.empty()) {
    Value *Alias = Aliases.pop_back_val();
    for (User *U : Alias->users()) {
      if (isa<LoadInst>(U))
        retype(U, Ty);
      else if (isa<StoreInst>(U) && U->getOperand(1) == Alias)
        retype(U->getOperandUse(0), Ty);
      else if (isa<AddrSpaceCastInst, BitCastInst>(U))
        Aliases.push_back(U);
    }
  }
}

void Upgrader::spread() {
  while (!Pending.empty()) {
    Value *V = Pending.pop_back_val();
    spreadToSources(V);
    for (Use &U : V->uses())
      spreadToUser(U);
  }
}

void Upgrader::spreadToSources(Value *V) {
  Type *Ty = V->getType();
  if (auto *Param = dyn_cast<Argument>(V)) {
    Function *F = Param->getParent();
    Definitions.insert(F);
    for (User *U : F->users())
      if (auto *Call = dyn_cast<CallInst>(U);
          Call && Call->getCalledFunction() == F)
        retype(Call->getArgOperandUse(Param->getArgNo()), Ty);
  } else if (auto *Call = dyn_cast<CallInst>(V);
             Call && Call->getCalledFunction()) {
    if (Call->getCalledFunction()->isDeclaration())
      Calls.insert(Call);
    else
      retypeResult(*Call->getCalledFunction(), Ty);
  } else if (auto *Load = dyn_cast<LoadInst>(V)) {
    Load->dropUnknownNonDebugMetadata();
    retypeMemory(Load->getPointerOperand(), Ty);
  } else if (isa<PHINode, SelectInst, BitCastInst, FreezeInst>(V)) {
    for (Use &Source :
         drop_begin(cast<User>(V)->operands(), isa<SelectInst>(V)))
      retype(Source, Ty);
  } else {
    fail(*V, "a value of type '" + toString(*Ty) + "' cannot be computed");
  }
}

void Upgrader::spreadToUser(Use &U) {
  auto *I = cast<Instruction>(U.getUser());
  Type *Ty = U->getType();
  auto *Call = dyn_cast<CallInst>(I);
  if (Function *Callee = Call ? Call->getCalledFunction() : nullptr) {
    if (Callee->isDeclaration())
      Calls.insert(Call);
    else if (U.getOperandNo() < Callee->arg_size())
      retype(Callee->getArg(U.getOperandNo()), Ty);
  } else if (isa<StoreInst>(I) && U.getOperandNo() == 0) {
    retypeMemory(I->getOperand(1), Ty);
  } else if (isa<ReturnInst>(I)) {
    retypeResult(*I->getFunction(), Ty);
  } else if (isa<PHINode, SelectInst, BitCastInst, FreezeInst>(I)) {
    retype(I, Ty);
  } else if (!isa<PtrToIntInst>(I)) {
    fail(*I, "'" + Twine(I->getOpcodeName()) +
                 "' cannot take a value of type '" + toString(*Ty) + "'");
  }
}

void Upgrader::replaceConstant(Use &U, Type *Ty) {
  auto *User = cast<Instruction>(U.getUser());
  if (isa<UndefValue>(U))
    return U.set(PoisonValue::get(Ty));
  if (!isa<ConstantInt>(U) || !isOpaque(Ty, "Sampler")) {
    if (!isa<ConstantPointerNull>(U) ||
        !cast<TargetExtType>(Ty)->hasProperty(TargetExtType::HasZeroInit))
      fail(*User, "a constant cannot have the type '" + toString(*Ty) + "'");
    return U.set(Constant::getNullValue(Ty));
  }
  IRBuilder<> B(M.getContext());
  B.SetInsertPointPastAllocas(User->getFunction());
  U.set(
      callFunction(B,
                   declareFunction(M, "__translate_sampler_initializer",
                                   FunctionType::get(Ty, U->getType(), false)),
                   U.get()));
}

AttributeList validAttributes(AttributeList Attributes, FunctionType &Ty) {
  LLVMContext &Context = Ty.getContext();
  Attributes = Attributes.removeRetAttributes(
      Context, unfitAttributes(Ty.getReturnType(), Attributes.getRetAttrs()));
  for (auto [Index, Param] : enumerate(Ty.params()))
    Attributes = Attributes.removeParamAttributes(
        Context, Index,
        unfitAttributes(Param, Attributes.getParamAttrs(Index)));
  return Attributes;
}

void retarget(CallInst &Call, Function &Callee) {
  Call.setCalledFunction(&Callee);
  Call.setAttributes(
      validAttributes(Call.getAttributes(), *Callee.getFunctionType()));
}

void Upgrader::rebuild(Function &F) {
  SmallVector<Type *, 8> Params;
  for (Argument &Param : F.args())
    Params.push_back(Param.getType());
  Type *Result = Results.lookup(&F);
  auto *Ty = FunctionType::get(Result ? Result : F.getReturnType(), Params,
                               F.isVarArg());
  Function *New = Function::Create(Ty, F.getLinkage(), F.getAddressSpace());
  M.getFunctionList().insert(F.getIterator(), New);
  New->copyAttributesFrom(&F);
  New->setComdat(F.getComdat());
  New->setAttributes(validAttributes(F.getAttributes(), *Ty));
  New->copyMetadata(&F, 0);
  New->takeName(&F);
  New->splice(New->begin(), &F);
  for (auto [Old, Param] : zip(F.args(), New->args())) {
    Param.takeName(&Old);
    Old.replaceAllUsesWith(&Param);
  }
  for (User *U : make_early_inc_range(F.users()))
    if (auto *Call = dyn_cast<CallInst>(U);
        Call && Call->getCalledFunction() == &F)
      retarget(*Call, *New);
  F.replaceAllUsesWith(New);
  F.eraseFromParent();
}

void Upgrader::redeclare() {
  MapVector<Function *, Function *> Replaced;
  for (CallInst *Call : Calls) {
    Function *Old = Call->getCalledFunction();
    SmallVector<Type *, 8> Params;
    for (Value *Arg :
         make_range(Call->arg_begin(), Call->arg_begin() + Old->arg_size()))
      Params.push_back(Arg->getType());
    Function *New = declareFunction(
        M, Old->getName(),
        FunctionType::get(Call->getType(), Params, Old->isVarArg()));
    New->setCallingConv(Old->getCallingConv());
    retarget(*Call, *New);
    Replaced.insert({Old, New});
  }
  for (auto [Old, New] : Replaced)
    if (Old->use_empty()) {
      New->takeName(Old);
      Old->eraseFromParent();
    }
}

} // namespace

void upgradeOpaqueTypes(Module &M, bool HasOpenCLNames) {
  Upgrader(M, HasOpenCLNames).run();
}

} // namespace spirv_bridge
