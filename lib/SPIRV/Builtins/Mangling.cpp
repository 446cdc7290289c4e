// Writes Itanium symbols as clang does, and declares functions under them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Mangling.h"
#include "Builtins/Classes.h"
#include "Builtins/OpaqueTypes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/TypedPointerType.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

std::string sourceName(StringRef Name) {
  return utostr(Name.size()) + Name.str();
}

std::string numberCode(const Type *Ty, bool IsUnsigned) {
  if (!Ty->isIntegerTy())
    return Ty->isHalfTy()     ? "Dh"
           : Ty->isBFloatTy() ? "DF16b"
           : Ty->isFloatTy()  ? "f"
           : Ty->isDoubleTy() ? "d"
                              : "v";
  switch (Ty->getIntegerBitWidth()) {
  case 1:
    return "b";
  case 8:
    return IsUnsigned ? "h" : "c";
  case 16:
    return IsUnsigned ? "t" : "s";

  case 64:
    return IsUnsigned ? "m" : "l";
  default: // Drivers know the odd widths as int, too.
    return IsUnsigned ? "j" : "i";
  }
}

/// A type is a chain of layers, such as "P", "U3AS1K" and "Dv4_", around a
/// core. Each tail of the chain, but a bare number, can be substituted later.
class Mangler {
public:
  explicit Mangler(StringRef Name)
      : Symbol("_Z" + sourceName(Name)), IsSPIRV(Name.starts_with("__spirv_")) {
  }

  void add(const ParamType &Param) {
    Spelled.clear();
    Starts.clear();
    spell(Param);
    StringRef Whole = Spelled;
    auto Known = find_if(Starts, [&](size_t Start) {
      return is_contained(Substitutions, Whole.substr(Start));
    });
    if (Known == Starts.end()) {
      Symbol += Whole;
    } else {
      Symbol += Whole.take_front(*Known);
      addReference(find(Substitutions, Whole.substr(*Known)) -
                   Substitutions.begin());
    }
    for (size_t Start : reverse(make_range(Starts.begin(), Known)))
      Substitutions.emplace_back(Whole.substr(Start));
  }

  std::string Symbol;

private:
  void addReference(size_t Index) {
    Symbol += 'S';
    if (Index) {
      SmallString<8> Digits;
      APInt(64, Index - 1).toStringUnsigned(Digits, 36);
      Symbol += Digits.str();
    }
    Symbol += '_';
  }

  void layer(StringRef Code) {
    Starts.push_back(Spelled.size());
    Spelled += Code;
  }

  void pointer(unsigned AddressSpace, const ParamType &Pointee) {
    layer("P");
    std::string Qualifiers;
    if (AddressSpace)
      Qualifiers = 'U' + sourceName("AS" + utostr(AddressSpace));
    Qualifiers += Pointee.IsVolatile ? "V" : "";
    Qualifiers += Pointee.IsConst ? "K" : "";
    if (!Qualifiers.empty())
      layer(Qualifiers);
    if (Pointee.IsAtomic)
      layer("U7_Atomic");
  }

  void opaque(const TargetExtType &Ty) {
    std::string Name = IsSPIRV ? "" : openCLClassName(Ty);
    if (Name.empty()) {
      pointer(opaqueAddressSpace(Ty), {});
      Name = spirvClassName(Ty);
    }
    layer(sourceName(Name));
  }

  void spell(ParamType Param) {
    Type *Ty = Param.Ty;
    while (auto *Typed = dyn_cast<TypedPointerType>(Ty)) {
      pointer(Typed->getAddressSpace(), Param);
      Param.IsConst = Param.IsVolatile = Param.IsAtomic = false;
      Ty = Typed->getElementType();
    }
    if (Ty->isPointerTy()) {
      pointer(Ty->getPointerAddressSpace(), Param);
      Ty = Type::getVoidTy(Ty->getContext());
    }
    // An array decays to a pointer to its first element.
    if (Ty->isArrayTy() && Starts.empty())
      layer("P");
    while (Ty->isArrayTy())
      Ty = Ty->getArrayElementType();

    if (!Param.Spelling.empty())
      return layer(sourceName(Param.Spelling));
    if (auto *Opaque = dyn_cast<TargetExtType>(Ty))
      return opaque(*Opaque);
    if (auto *Struct = dyn_cast<StructType>(Ty)) {
      StringRef Name = Struct->hasName() ? baseName(*Struct) : "structtype";
      Name.consume_front("struct.");
      return layer(sourceName(Name));
    }
    // Drivers know a pointer to a function as one to int.
    if (Ty->isFunctionTy())
      Ty = Type::getInt32Ty(Ty->getContext());
    if (auto *Vector = dyn_cast<FixedVectorType>(Ty))
      layer("Dv" + utostr(Vector->getNumElements()) + '_');
    Spelled += numberCode(Ty->getScalarType(), Param.IsUnsigned);
  }

  bool IsSPIRV;
  SmallVector<std::string, 4> Substitutions;
  std::string Spelled;
  SmallVector<size_t, 4> Starts;
};

} // namespace

std::string mangle(StringRef Name, ArrayRef<ParamType> Params,
                   bool IsVariadic) {
  Mangler Result(Name);
  for (const ParamType &Param : Params)
    Result.add(Param);
  if (IsVariadic || Params.empty())
    Result.Symbol += IsVariadic ? 'z' : 'v';
  return std::move(Result.Symbol);
}

Type *irType(Type *Ty) {
  auto *Typed = dyn_cast<TypedPointerType>(Ty);
  return Typed ? PointerType::get(Ty->getContext(), Typed->getAddressSpace())
               : Ty;
}

Function *declareFunction(Module &M, StringRef Symbol, FunctionType *Ty) {
  // Overloads that differ only in their result are told apart by a suffix.
  std::string Name = Symbol.str();
  for (unsigned Suffix = 1; GlobalValue *Taken = M.getNamedValue(Name);
       ++Suffix) {
    auto *F = dyn_cast<Function>(Taken);
    if (F && F->isDeclaration() && F->getFunctionType() == Ty &&
        !F->hasFnAttribute(Attribute::NoBuiltin))
      return F;
    Name = (Symbol + "." + Twine(Suffix)).str();
  }
  Function *F = Function::Create(Ty, GlobalValue::ExternalLinkage, Name, M);
  F->setCallingConv(CallingConv::SPIR_FUNC);
  F->setDoesNotThrow();
  return F;
}

CallInst *callFunction(IRBuilderBase &B, Function *Callee,
                       ArrayRef<Value *> Args) {
  CallInst *Call = B.CreateCall(Callee, Args);
  Call->setCallingConv(Callee->getCallingConv());
  Call->setAttributes(Callee->getAttributes());
  return Call;
}

CallInst *callBuiltin(IRBuilderBase &B, StringRef Name, Type *Result,
                      ArrayRef<Value *> Args, ArrayRef<ParamType> Params) {
  SmallVector<Type *, 8> Types;
  SmallVector<ParamType, 8> Plain;
  for (Value *Arg : Args) {
    Types.push_back(Arg->getType());
    Plain.push_back({Arg->getType()});
  }
  Function *Callee =
      declareFunction(*B.GetInsertBlock()->getModule(),
                      mangle(Name, Params.empty() ? ArrayRef(Plain) : Params),
                      FunctionType::get(Result, Types, false));
  return callFunction(B, Callee, Args);
}

} // namespace spirv_bridge
