// Reads names and parameter types out of Itanium symbols.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Mangling.h"
#include "Builtins/OpaqueTypes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Demangle/ItaniumDemangle.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/TypedPointerType.h"
#include "llvm/Support/Allocator.h"

using namespace llvm;
namespace itanium = llvm::itanium_demangle;
using itanium::Node;

namespace spirv_bridge {
namespace {

/// The demangler recurses once per nested type, so its input is bounded.
constexpr size_t MaxSymbolLength = 2048;

class NodeArena {
public:
  void reset() {}
  template <typename T, typename... Args> T *makeNode(Args &&...Operands) {
    return new (Memory.Allocate<T>()) T(std::forward<Args>(Operands)...);
  }
  void *allocateNodeArray(size_t Size) { return Memory.Allocate<Node *>(Size); }

private:
  BumpPtrAllocator Memory;
};

template <typename T> const T *as(const Node *N) {
  return N && N->getKind() == itanium::NodeKind<T>::Kind
             ? static_cast<const T *>(N)
             : nullptr;
}

StringRef nameOf(const Node *N) {
  const auto *Name = as<itanium::NameType>(N);
  return Name ? StringRef(Name->getName()) : StringRef();
}

/// The name by which clang knows a class, without template arguments.
std::string qualifiedName(const Node *N) {
  if (const auto *Template = as<itanium::NameWithTemplateArgs>(N))
    return qualifiedName(Template->Name);
  if (const auto *Nested = as<itanium::NestedName>(N))
    return qualifiedName(Nested->Qual) + "::" + qualifiedName(Nested->Name);
  return nameOf(N).str();
}

Type *builtinType(LLVMContext &Context, StringRef Name, bool &IsUnsigned) {
  IsUnsigned = Name.consume_front("unsigned ");
  return StringSwitch<Type *>(Name)
      .Cases({"bool", "char", "signed char"}, Type::getInt8Ty(Context))
      .Case("short", Type::getInt16Ty(Context))
      .Case("int", Type::getInt32Ty(Context))
      .Cases({"long", "long long"}, Type::getInt64Ty(Context))
      .Case("half", Type::getHalfTy(Context))
      .Cases({"std::bfloat16_t", "__bf16"}, Type::getBFloatTy(Context))
      .Case("float", Type::getFloatTy(Context))
      .Case("double", Type::getDoubleTy(Context))
      .Default(nullptr);
}

Type *classType(LLVMContext &Context, const std::string &Name) {
  if (Type *Opaque = opaqueTypeNamed(Context, Name))
    return Opaque;
  for (StringRef Prefix : {"struct.", "class.", "union.", ""})
    if (Type *Struct = StructType::getTypeByName(Context, Prefix.str() + Name))
      return Struct;
  return nullptr;
}

ParamType readType(LLVMContext &Context, const Node *N, unsigned Depth = 0);

ParamType readPointer(LLVMContext &Context, const Node *Pointee,
                      unsigned Depth) {
  unsigned AddressSpace = 0, Qualifiers = 0;
  bool IsAtomic = false;
  for (;;) {
    if (const auto *Vendor = as<itanium::VendorExtQualType>(Pointee)) {
      StringRef Qualifier = Vendor->getExt();
      IsAtomic |= Qualifier == "_Atomic";
      if (Qualifier.consume_front("AS"))
        to_integer(Qualifier, AddressSpace, 10);
      Pointee = Vendor->getTy();
    } else if (const auto *Qualified = as<itanium::QualType>(Pointee)) {
      Qualifiers |= Qualified->getQuals();
      Pointee = Qualified->getChild();
    } else {
      break;
    }
  }
  ParamType Result = readType(Context, Pointee, Depth + 1);
  // SPIR-V friendly IR spells an opaque type as a pointer to its class.
  if (Result.Ty && isa<TargetExtType>(Result.Ty) &&
      nameOf(Pointee).starts_with("__spirv_"))
    return Result;
  Result.IsConst = Qualifiers & itanium::QualConst;
  Result.IsVolatile = Qualifiers & itanium::QualVolatile;
  Result.IsAtomic = IsAtomic;
  if (!isUInt<23>(AddressSpace))
    return {};
  Result.Ty = Result.Ty ? TypedPointerType::get(Result.Ty, AddressSpace)
                        : cast<Type>(PointerType::get(Context, AddressSpace));
  return Result;
}

/// The type is null if it is unknown.
ParamType readType(LLVMContext &Context, const Node *N, unsigned Depth) {
  constexpr unsigned MaxDepth = 8;
  if (Depth > MaxDepth)
    return {};
  const Node *Inner = nullptr;
  if (const auto *Pointer = as<itanium::PointerType>(N))
    return readPointer(Context, Pointer->getPointee(), Depth);
  if (const auto *Reference = as<itanium::ReferenceType>(N)) {
    Reference->match([&](const Node *Pointee, auto) { Inner = Pointee; });
    return readPointer(Context, Inner, Depth);
  }
  if (const auto *Qualified = as<itanium::QualType>(N))
    return readType(Context, Qualified->getChild(), Depth + 1);
  if (const auto *Vector = as<itanium::VectorType>(N)) {
    ParamType Result = readType(Context, Vector->getBaseType(), Depth + 1);
    unsigned Size = 0;
    if (!Result.Ty || !VectorType::isValidElementType(Result.Ty) ||
        !to_integer(nameOf(Vector->getDimension()), Size, 10) || !Size)
      return {};
    Result.Ty = FixedVectorType::get(Result.Ty, Size);
    return Result;
  }
  if (const auto *Float = as<itanium::BinaryFPType>(N)) {
    Float->match([&](const Node *Width) { Inner = Width; });
    return {nameOf(Inner) == "16" ? Type::getHalfTy(Context) : nullptr};
  }
  ParamType Result;
  if (const auto *BitInt = as<itanium::BitIntType>(N)) {
    BitInt->match([&](auto, bool IsSigned) { Result.IsUnsigned = !IsSigned; });
    return Result;
  }
  Result.Ty = builtinType(Context, nameOf(N), Result.IsUnsigned);
  if (!Result.Ty && nameOf(N) != "void") {
    Result.Spelling = nameOf(N);
    if (std::string Name = qualifiedName(N); !Name.empty())
      Result.Ty = classType(Context, Name);
  }
  return Result;
}

/// The IR has the last word on everything but a pointee.
ParamType reconcile(ParamType Mangled, const Argument &Param) {
  auto *Pointer = dyn_cast_or_null<TypedPointerType>(Mangled.Ty);
  Type *Actual = Param.getType();
  if (Pointer && Actual->isPointerTy())
    Mangled.Ty = TypedPointerType::get(Pointer->getElementType(),
                                       Actual->getPointerAddressSpace());
  else
    Mangled.Ty = Actual;
  return Mangled;
}

} // namespace

StringRef unmangledName(StringRef Symbol) {
  if (!Symbol.consume_front("_Z"))
    return Symbol;
  Symbol.consume_front("L");
  size_t Length = 0;
  if (Symbol.consumeInteger(10, Length) || Length > Symbol.size())
    return {};
  return Symbol.take_front(Length);
}

SmallVector<ParamType, 4> demangleParams(const Function &F) {
  SmallVector<ParamType, 4> Params;
  for (const Argument &Param : F.args())
    Params.push_back({Param.getType()});
  StringRef Symbol = F.getName().split('.').first;
  if (Params.empty() || !Symbol.starts_with("_Z") ||
      Symbol.size() > MaxSymbolLength)
    return Params;

  itanium::ManglingParser<NodeArena> Parser(Symbol.begin(), Symbol.end());
  const auto *Encoding = as<itanium::FunctionEncoding>(Parser.parse());
  if (!Encoding)
    return Params;
  ArrayRef<Node *> Nodes(Encoding->getParams().begin(),
                         Encoding->getParams().end());
  if (!Nodes.empty() && nameOf(Nodes.back()) == "...")
    Nodes = Nodes.drop_back();
  // Neither a result in memory nor `this` is among the mangled parameters.
  size_t Hidden = Params.size() - Nodes.size();
  if (Nodes.size() > Params.size() ||
      Hidden > unsigned(F.hasStructRetAttr() + Symbol.starts_with("_ZN")))
    return Params;
  for (auto [Index, N] : enumerate(Nodes))
    Params[Hidden + Index] =
        reconcile(readType(F.getContext(), N), *F.getArg(Hidden + Index));
  return Params;
}

} // namespace spirv_bridge
