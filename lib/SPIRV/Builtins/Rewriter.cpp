// The walk over a declaration's calls, and what the families share.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Rewriter.h"
#include "Support/AddressSpaces.h"
#include "Support/Failure.h"
#include "Support/LLVMVersions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/TypedPointerType.h"

using namespace llvm;

namespace spirv_bridge {

Operand Operand::asUnsigned(bool IsUnsigned) const {
  Operand Result = *this;
  Result.Param.IsUnsigned = IsUnsigned;
  return Result;
}

Operand Operand::asConst() const {
  Operand Result = *this;
  Result.Param.IsConst = true;
  return Result;
}

Operand Operand::spelled(StringRef Spelling) const {
  Operand Result = *this;
  Result.Param.Spelling = Spelling;
  return Result;
}

Operand Operand::pointingTo(Type *Pointee) const {
  if (!Pointee || !TypedPointerType::isValidElementType(Pointee))
    return V;
  return {
      V,
      {TypedPointerType::get(Pointee, V->getType()->getPointerAddressSpace())}};
}

Type *Operand::pointee() const {
  auto *Typed = dyn_cast<TypedPointerType>(Param.Ty);
  return Typed ? Typed->getElementType() : nullptr;
}

Rewriter::Rewriter(Function &Callee)
    : Callee(Callee), Params(demangleParams(Callee)), B(Callee.getContext()) {}

void Rewriter::run(function_ref<Value *()> Rewrite) {
  SmallVector<CallInst *, 16> Calls;
  for (Use &U : Callee.uses())
    if (auto *Site = dyn_cast<CallInst>(U.getUser());
        Site && Site->isCallee(&U) && Site->getCalledFunction())
      Calls.push_back(Site);
  // The newest use comes first.
  for (CallInst *Site : reverse(Calls)) {
    Call = Site;
    LastEmitted = nullptr;
    B.SetInsertPoint(Call);
    if (Value *Replacement = Rewrite())
      replaceCall(Replacement);
  }
  if (Callee.use_empty() && !Calls.empty())
    Callee.eraseFromParent();
}

void Rewriter::replaceCall(Value *Replacement) {
  if (LastEmitted && LastEmitted->getType() == Call->getType()) {
    if (Call->hasMetadataOtherThanDebugLoc())
      LastEmitted->copyMetadata(*Call);
    LastEmitted->copyIRFlags(Call);
    for (Attribute Given : Call->getAttributes().getFnAttrs())
      if (Given.isStringAttribute())
        LastEmitted->addFnAttr(Given);
    for (Attribute Given : Call->getAttributes().getRetAttrs())
      LastEmitted->addRetAttr(Given);
  }
  if (!Call->getType()->isVoidTy()) {
    require(Replacement->getType() == Call->getType());
    if (isa<Instruction>(Replacement) &&
        !is_contained(Call->args(), Replacement))
      Replacement->takeName(Call);
    Call->replaceAllUsesWith(Replacement);
  }
  Call->eraseFromParent();
}

IntegerType *Rewriter::sizeType() const {
  const Triple &Target = tripleOf(module());
  return IntegerType::get(Callee.getContext(), Target.isArch32Bit() ? 32 : 64);
}

void Rewriter::require(bool Condition) const {
  if (!Condition)
    fail(*Call, "the builtin '" + unmangledName(Callee.getName()) +
                    "' has no form of type '" +
                    toString(*Callee.getFunctionType()) + "'");
}

Operand Rewriter::operand(unsigned Index) const {
  Value *V = arg(Index);
  return Index < Params.size() ? Operand(V, {Params[Index].Ty}) : V;
}

Operands Rewriter::operands(unsigned First) const {
  Operands All;
  for (unsigned Index = First; Index < size(); ++Index)
    All.push_back(operand(Index));
  return All;
}

Operand Rewriter::pointer(unsigned Index) const {
  BuiltinCall::pointer(Index);
  return operand(Index);
}

ImageType Rewriter::image(unsigned Index) const {
  std::optional<ImageType> Image = ImageType::of(arg(Index)->getType());
  require(Image.has_value());
  return *Image;
}

AllocaInst *Rewriter::temporary(Type *Ty, const Twine &Name) {
  BasicBlock &Entry = Call->getFunction()->getEntryBlock();
  return IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(Ty, nullptr, Name);
}

Value *Rewriter::toGeneric(Value *Pointer) {
  return B.CreateAddrSpaceCast(Pointer, B.getPtrTy(addrspace::Generic),
                               Pointer->getName() + ".as");
}

Function *Rewriter::findDeclared(StringRef Name, spv::Op Opcode, Type *Result,
                                 ArrayRef<Operand> Args) const {
  // printf has as many signatures as calls, so only the latest are searched.
  constexpr size_t Remembered = 8;
  for (const Declared &Known : ArrayRef(Declarations).take_back(Remembered))
    if (Known.Opcode == Opcode && Known.Name == Name &&
        Known.F->getReturnType() == Result &&
        equal(Known.F->getFunctionType()->params(), Args,
              [](Type *Ty, const Operand &Arg) {
                return Ty == Arg.V->getType();
              }))
      return Known.F;
  return nullptr;
}

CallInst *Rewriter::emit(Function *F, ArrayRef<Operand> Args) {
  SmallVector<Value *, 8> Values;
  for (const Operand &Arg : Args)
    Values.push_back(Arg.V);
  return LastEmitted = callFunction(B, F, Values);
}

CallInst *Rewriter::spirv(const SPIRVBuiltin &Builtin, Type *Result,
                          ArrayRef<Operand> Args) {
  // The postfixes follow from Callee's name, so they are no part of the key.
  Function *F = findDeclared("", Builtin.Opcode, Result, Args);
  if (!F) {
    SmallVector<Type *, 8> Types;
    for (const Operand &Arg : Args)
      Types.push_back(Arg.Param.Ty);
    F = declareBuiltin(module(), Builtin, Result, Types);
    Declarations.push_back({"", Builtin.Opcode, F});
  }
  return emit(F, Args);
}

CallInst *Rewriter::call(const Twine &Spelled, Type *Result,
                         ArrayRef<Operand> Args) {
  SmallString<64> Storage;
  StringRef Name = Spelled.toStringRef(Storage);
  Function *F = findDeclared(Name, spv::Op::Nop, Result, Args);
  if (!F) {
    SmallVector<Type *, 8> Types;
    SmallVector<ParamType, 8> Mangled;
    for (const Operand &Arg : Args) {
      Types.push_back(Arg.V->getType());
      Mangled.push_back(Arg.Param);
    }
    bool IsMangled = !Name.starts_with("__") || Name.starts_with("__spirv_");
    F = declareFunction(module(),
                        IsMangled ? mangle(Name, Mangled) : Name.str(),
                        FunctionType::get(Result, Types, false));
    if (Callee.isConvergent())
      F->setConvergent();
    Declarations.push_back({Name.str(), spv::Op::Nop, F});
  }
  return emit(F, Args);
}

unsigned lanesOf(const Type *Ty) {
  const auto *Vector = dyn_cast<FixedVectorType>(Ty);
  return Vector ? Vector->getNumElements() : 1;
}

std::string lanesSuffix(const Type *Ty) {
  return Ty->isVectorTy() ? utostr(lanesOf(Ty)) : "";
}

Type *vectorOf(Type *Element, unsigned Lanes) {
  return Lanes == 1 ? Element : FixedVectorType::get(Element, Lanes);
}

Value *resize(IRBuilderBase &B, Value *Vector, unsigned Lanes) {
  unsigned Present = lanesOf(Vector->getType());
  if (Lanes == Present)
    return Vector;
  SmallVector<int, 4> Mask;
  for (unsigned Lane = 0; Lane < Lanes; ++Lane)
    Mask.push_back(Lane < Present ? int(Lane) : PoisonMaskElem);
  return B.CreateShuffleVector(Vector, Mask);
}

} // namespace spirv_bridge
