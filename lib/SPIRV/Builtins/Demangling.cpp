// Reads names and parameter types out of Itanium symbols.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Classes.h"
#include "Builtins/Mangling.h"
#include "Builtins/OpaqueTypes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Demangle/ItaniumDemangle.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Metadata.h"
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

/// Clang names the structures of all instances of a template alike, so the name
/// of an instance is made to match none of them. Nor does that of a type which
/// is no class, such as an array.
std::string qualifiedName(const Node *N) {
  if (const auto *Template = as<itanium::NameWithTemplateArgs>(N))
    return qualifiedName(Template->Name) + "<...>";
  if (const auto *Nested = as<itanium::NestedName>(N))
    return qualifiedName(Nested->Qual) + "::" + qualifiedName(Nested->Name);
  return nameOf(N).empty() ? "(unnamed)" : nameOf(N).str();
}

Type *builtinType(LLVMContext &Context, StringRef Name, bool &IsUnsigned) {
  IsUnsigned = Name.consume_front("unsigned ");
  static constexpr std::pair<StringLiteral, unsigned> Integers[] = {
      {"bool", 8},   {"char", 8},      {"signed char", 8}, {"char8_t", 8},
      {"short", 16}, {"char16_t", 16}, {"int", 32},        {"char32_t", 32},
      {"long", 64},  {"long long", 64}};
  for (auto [Integer, Bits] : Integers)
    if (Name == Integer)
      return Type::getIntNTy(Context, Bits);
  return StringSwitch<Type *>(Name)
      .Case("half", Type::getHalfTy(Context))
      .Case("std::bfloat16_t", Type::getBFloatTy(Context))
      .Case("__bf16", Type::getBFloatTy(Context))
      .Case("float", Type::getFloatTy(Context))
      .Case("double", Type::getDoubleTy(Context))
      .Default(nullptr);
}

ParamType readType(LLVMContext &Context, const Node *N, unsigned Depth = 0);

std::optional<unsigned> readLiteral(const Node *N) {
  std::string_view Digits;
  auto Take = [&](auto, std::string_view Value) { Digits = Value; };
  if (const auto *Integer = as<itanium::IntegerLiteral>(N))
    Integer->match(Take);
  else if (const auto *Enumerator = as<itanium::EnumLiteral>(N))
    Enumerator->match(Take);
  unsigned Value = 0;
  return to_integer(Digits, Value, 10) ? std::optional(Value) : std::nullopt;
}

/// SYCL's template takes the operands of the type's instruction, in order.
Type *readMatrix(LLVMContext &Context, const Node *N, unsigned Depth) {
  constexpr size_t NumOperands = 5;
  itanium::NodeArray Operands;
  if (const auto *Arguments = as<itanium::TemplateArgs>(N))
    Arguments->match([&](itanium::NodeArray All, auto) { Operands = All; });
  Type *Component = Operands.size() == NumOperands
                        ? readType(Context, Operands[0], Depth + 1).Ty
                        : nullptr;
  SmallVector<unsigned, NumOperands> Numbers;
  for (const Node *Operand : Operands)
    if (std::optional<unsigned> Number = readLiteral(Operand))
      Numbers.push_back(*Number);
  if (!Component || Numbers.size() != NumOperands - 1)
    return nullptr;
  return TargetExtType::get(Context, "spirv.CooperativeMatrixKHR", Component,
                            Numbers);
}

ParamType readClass(LLVMContext &Context, const Node *N, unsigned Depth) {
  std::string Name = qualifiedName(N);
  const auto *Template = as<itanium::NameWithTemplateArgs>(N);
  if (Template && Name == "__spv::__spirv_CooperativeMatrixKHR<...>")
    if (Type *Matrix = readMatrix(Context, Template->TemplateArgs, Depth))
      return {Matrix};
  Type *Opaque = opaqueTypeNamed(Context, Name);
  ParamType Result = {Opaque ? Opaque : numberClass(Context, Name)};
  // The context keeps the text alive.
  Result.Spelling = MDString::get(Context, Name)->getString();
  return Result;
}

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
      !as<itanium::PointerType>(Pointee) &&
      !Result.Spelling.starts_with("ocl_"))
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
      return readClass(Context, N, Depth);
    Result.Ty = FixedVectorType::get(Result.Ty, Size);
    return Result;
  }
  if (const auto *Float = as<itanium::BinaryFPType>(N)) {
    Float->match([&](const Node *Width) { Inner = Width; });
    if (nameOf(Inner) == "16")
      return {Type::getHalfTy(Context)};
  }
  ParamType Result;
  if (const auto *BitInt = as<itanium::BitIntType>(N)) {
    BitInt->match([&](auto, bool IsSigned) { Result.IsUnsigned = !IsSigned; });
    Result.Spelling = "_BitInt";
    return Result;
  }
  Result.Ty = builtinType(Context, nameOf(N), Result.IsUnsigned);
  return Result.Ty || nameOf(N) == "void" ? Result
                                          : readClass(Context, N, Depth);
}

/// The IR has the last word on everything but a pointee.
ParamType reconcile(ParamType Mangled, Type *Actual) {
  auto *Pointer = dyn_cast_or_null<TypedPointerType>(Mangled.Ty);
  Mangled.IsMangled =
      !Actual->isPointerTy() || !Mangled.Spelling.empty() ||
      isa_and_present<PointerType, TypedPointerType>(Mangled.Ty);
  if (Pointer && Actual->isPointerTy())
    Mangled.Ty = TypedPointerType::get(Pointer->getElementType(),
                                       Actual->getPointerAddressSpace());
  else
    Mangled.Ty = Actual;
  return Mangled;
}

/// The demangler of an older LLVM lacks bfloat, and forgets that a later
/// parameter can refer to a _BitInt.
struct SymbolParser : itanium::AbstractManglingParser<SymbolParser, NodeArena> {
  using AbstractManglingParser::AbstractManglingParser;

  Node *parseType() {
    if (consumeIf("DF16b"))
      return make<itanium::NameType>("std::bfloat16_t");
    bool IsBitInt = look() == 'D' && (look(1) == 'B' || look(1) == 'U');
    Node *Parsed = AbstractManglingParser::parseType();
    if (IsBitInt && Parsed && (Subs.empty() || Subs.back() != Parsed))
      Subs.push_back(Parsed);
    return Parsed;
  }
};

/// The parsed name of a function, if it is mangled.
class Signature {
public:
  explicit Signature(StringRef Symbol) : Parser(Symbol.begin(), Symbol.end()) {
    if (!Symbol.starts_with("_Z") || Symbol.size() > MaxSymbolLength)
      return;
    const Node *Root = Parser.parse();
    if (const auto *Suffixed = as<itanium::DotSuffix>(Root))
      Suffixed->match([&](const Node *Stem, auto) { Root = Stem; });
    Encoding = as<itanium::FunctionEncoding>(Root);
  }

  const itanium::FunctionEncoding *Encoding = nullptr;

private:
  SymbolParser Parser;
};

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
  if (Params.empty())
    return Params;
  StringRef Symbol = F.getName();
  Signature Parsed(Symbol);
  const itanium::FunctionEncoding *Encoding = Parsed.Encoding;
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
    Params[Hidden + Index] = reconcile(readType(F.getContext(), N),
                                       F.getArg(Hidden + Index)->getType());
  return Params;
}

ParamType demangleResult(const Function &F) {
  Signature Parsed(F.getName());
  if (!Parsed.Encoding || !Parsed.Encoding->getReturnType())
    return {F.getReturnType()};
  return reconcile(readType(F.getContext(), Parsed.Encoding->getReturnType()),
                   F.getReturnType());
}

} // namespace spirv_bridge
