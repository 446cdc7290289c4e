// Types. Those that IR lacks become target extension types, except for small
// floating-point encodings, which become integers of their width.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reader/ModuleReader.h"
#include "Support/AddressSpaces.h"

#include "llvm/IR/TypedPointerType.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

Type *readFloatType(spv::Instruction Inst, LLVMContext &Context) {
  using enum spv::FPEncoding;
  Word Width = Inst[2];
  if (Inst.size() == 3) {
    if (Width == 16)
      return Type::getHalfTy(Context);
    if (Width == 32)
      return Type::getFloatTy(Context);
    if (Width == 64)
      return Type::getDoubleTy(Context);
    fail("there is no floating-point type of " + Twine(Width) + " bits");
  }
  auto Encoding = spv::FPEncoding(Inst[3]);
  if (Width == 16 && Encoding == BFloat16KHR)
    return Type::getBFloatTy(Context);
  if ((Width == 8 && is_contained({Float8E4M3EXT, Float8E5M2EXT}, Encoding)) ||
      (Width == 4 && is_contained({Float4E2M1EXT, Float4E2M1INTEL}, Encoding)))
    return Type::getIntNTy(Context, Width);
  fail("there is no floating-point type of " + Twine(Width) +
       " bits with the encoding " + spv::nameOf(Encoding));
}

Type *checkMember(Type *Ty) {
  if (!StructType::isValidElementType(Ty))
    fail("a composite cannot hold " + toString(*Ty));
  return Ty;
}

} // namespace

unsigned ModuleReader::addressSpace(Word StorageClass) const {
  auto Class = spv::StorageClass(StorageClass);
  if (Class == spv::StorageClass::Private ||
      (Class == spv::StorageClass::CodeSectionINTEL &&
       !Opts.FunctionPointerAddressSpace))
    return addrspace::Private;
  const spv::StorageClass *Found = llvm::find(StorageClasses, Class);
  if (Found == std::end(StorageClasses))
    fail("kernels cannot use the storage class " + spv::nameOf(Class));
  return Found - StorageClasses;
}

Type *ModuleReader::type(Id Name) {
  Slot &S = slot(Name);
  if (S.State == Holds::Type)
    return S.Ty;
  spv::Instruction Inst = instructionAt(S.Definition);
  if (!isType(Inst))
    fail("id " + Twine(Name) + " is not a type");
  Descent Guard(*this, Inst);
  S.Ty = readType(Inst);
  S.State = Holds::Type;
  return S.Ty;
}

Type *ModuleReader::valueType(Id Name) {
  Type *Ty = type(Name);
  if (!Ty->isFirstClassType())
    fail("a value cannot have the type " + toString(*Ty));
  return Ty;
}

Type *ModuleReader::sizedType(Id Name) {
  Type *Ty = type(Name);
  if (!Ty->isSized())
    fail("the type with id " + Twine(Name) + " has no size");
  return Ty;
}

Type *ModuleReader::innerType(spv::Instruction Outer, Id Inner) {
  Type *Ty = type(Inner);
  setDepth(Outer[1], slot(Inner).Depth + 1);
  return Ty;
}

Type *ModuleReader::readType(spv::Instruction Inst) {
  switch (Inst.opcode()) {
  case Op::TypeVoid:
    return B.getVoidTy();
  case Op::TypeBool:
    return B.getInt1Ty();
  case Op::TypeInt:
    if (Inst[2] == 0 || Inst[2] > limit::IntegerBits)
      fail("an integer must have 1 to " + Twine(limit::IntegerBits) + " bits");
    return B.getIntNTy(Inst[2]);
  case Op::TypeFloat:
    return readFloatType(Inst, Context);
  case Op::TypeVector:
  case Op::TypeVectorIdEXT: {
    Type *Element = innerType(Inst, Inst[2]);
    if (!Element->isIntOrPtrTy() && !Element->isFloatingPointTy())
      fail("a vector cannot hold " + toString(*Element));
    uint64_t Length =
        Inst.opcode() == Op::TypeVector ? Inst[3] : integer(Inst[3]);
    if (Length == 0 || Length > limit::VectorLength)
      fail("a vector must have 1 to " + Twine(limit::VectorLength) +
           " components");
    spend(Length);
    return FixedVectorType::get(Element, Length);
  }
  case Op::TypeMatrix:
    return ArrayType::get(checkMember(innerType(Inst, Inst[2])), Inst[3]);
  case Op::TypeArray:
    return ArrayType::get(checkMember(innerType(Inst, Inst[2])),
                          integer(Inst[3]));
  case Op::TypeRuntimeArray:
    return ArrayType::get(checkMember(innerType(Inst, Inst[2])), 0);
  case Op::TypeStruct: {
    SmallVector<Type *> Members;
    for (Id Member : constituents(Inst, 2))
      Members.push_back(checkMember(innerType(Inst, Member)));
    StringRef Name = name(Inst[1]);
    return StructType::create(Context, Members,
                              Name.empty() ? "structtype" : Name,
                              decoration(Inst[1], spv::Decoration::CPacked));
  }
  case Op::TypeOpaque:
    return StructType::create(Context, Inst.string(2));
  case Op::TypePointer:
    // The pointee is not read here, so a forward pointer needs no care.
    if (!isType(definition(Inst[3])))
      fail("id " + Twine(Inst[3]) + " is not a type");
    if (definition(Inst[3]).opcode() == Op::TypeFunction &&
        spv::StorageClass(Inst[2]) == spv::StorageClass::Function)
      return B.getPtrTy(
          addressSpace(Word(spv::StorageClass::CodeSectionINTEL)));
    [[fallthrough]];
  case Op::TypeUntypedPointerKHR:
    return B.getPtrTy(addressSpace(Inst[2]));
  case Op::TypePipeStorage:
    return B.getPtrTy(addrspace::Global);
  case Op::TypeFunction: {
    Type *Result = innerType(Inst, Inst[2]);
    if (!FunctionType::isValidReturnType(Result))
      fail("a function cannot return a function");
    SmallVector<Type *> Params;
    for (Id Param : Inst.from(3))
      Params.push_back(valueType(Param));
    return FunctionType::get(Result, Params, /*isVarArg=*/false);
  }
  case Op::TypeTokenINTEL:
    return Type::getTokenTy(Context);
  default:
    return readOpaqueType(Inst);
  }
}

/// OpTypeX becomes target("spirv.X"), with its operands as parameters.
Type *ModuleReader::readOpaqueType(spv::Instruction Inst) {
  SmallVector<Type *, 1> Types;
  SmallVector<unsigned, 8> Integers;
  auto Add = [&](spv::OperandKind Kind, std::span<const Word> Words) {
    if (Kind == spv::OperandKind::IdResult)
      return;
    if (spv::categoryOf(Kind) != spv::Category::Id)
      return Integers.push_back(Words[0]);
    Op Operand = definition(Words[0]).opcode();
    if (isConstant(Operand))
      return Integers.push_back(integer(Words[0]));
    Type *Ty = innerType(Inst, Words[0]);
    if (Operand == Op::TypeImage && Inst.opcode() != Op::TypeImage) {
      // A sampled image has the parameters of its image.
      append_range(Types, cast<TargetExtType>(Ty)->type_params());
      append_range(Integers, cast<TargetExtType>(Ty)->int_params());
    } else if (Ty->isVoidTy() || Ty->isIntegerTy() || Ty->isFloatingPointTy()) {
      Types.push_back(Ty);
    } else {
      fail("the component type must be a scalar, not " + toString(*Ty));
    }
  };
  if (Inst.size() > 1 + Inst.token().operands().size())
    fail("the instruction has too many operands");
  spv::forEachOperand(Inst, Add);
  if (Inst.opcode() == Op::TypeImage && Inst.size() == 9)
    Integers.push_back(Word(spv::AccessQualifier::ReadOnly));

  StringRef Name = Inst.token().legacyName();
  Name.consume_front("Type");
  return TargetExtType::get(Context, ("spirv." + Name).str(), Types, Integers);
}

Type *ModuleReader::typedType(Id Name) {
  // Forward pointers can form a cycle. Past this many levels the pointee
  // counts as unknown.
  constexpr unsigned MaxLevels = 8;
  SmallVector<unsigned, MaxLevels> Spaces;
  spv::Instruction Inst = definition(Name);
  for (; Inst.opcode() == Op::TypePointer && Spaces.size() < MaxLevels;
       Inst = definition(Name)) {
    Spaces.push_back(type(Name)->getPointerAddressSpace());
    Name = Inst[3];
  }
  Type *Ty = type(Name);
  if (Inst.opcode() == Op::TypePipeStorage) {
    // Only its name is ever used.
    Ty = TypedPointerType::get(
        StructType::create(Context, "__spirv_PipeStorage"), addrspace::Global);
  }
  if (!Spaces.empty() && !TypedPointerType::isValidElementType(Ty))
    Ty = B.getInt8Ty();
  for (unsigned Space : reverse(Spaces))
    Ty = TypedPointerType::get(Ty, Space);
  return Ty;
}

Id ModuleReader::typeIdOf(Id Value) const {
  spv::Instruction Inst = definition(Value);
  if (!Inst.token().HasResultType)
    fail("id " + Twine(Value) + " is not a value");
  return Inst[Inst.opcode() == Op::Function ? 4 : 1];
}

/// Also for a vector of pointers; 0 for any other type, untyped pointers too.
Id ModuleReader::pointeeOf(Id PointerType) const {
  spv::Instruction Inst = definition(PointerType);
  if (Inst.opcode() == Op::TypeVector || Inst.opcode() == Op::TypeVectorIdEXT)
    Inst = definition(Inst[2]);
  return Inst.opcode() == Op::TypePointer ? Inst[3] : 0;
}

} // namespace spirv_bridge
