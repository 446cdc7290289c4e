// Reads debug types, but for arrays and strings.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "DebugInfo/NodeReader.h"
#include "Support/AddressSpaces.h"
#include "Support/LLVMVersions.h"

#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace spirv_bridge::debug {
namespace {

/// The flags that make sense on a type, in a combination that LLVM admits.
DINode::DIFlags typeFlags(Word Flags) {
  return decodeFlags(Flags & ~(flag::LValueReference | flag::RValueReference));
}

bool isUnsigned(const DIType *Type) {
  constexpr unsigned MaxAliases = 16;
  for (unsigned I = 0; I != MaxAliases; ++I)
    if (const auto *Alias = dyn_cast_or_null<DIDerivedType>(Type))
      Type = Alias->getBaseType();
  const auto *Basic = dyn_cast_or_null<DIBasicType>(Type);
  return Basic && Basic->getSignedness() == DIBasicType::Signedness::Unsigned;
}

} // namespace

DIType *NodeReader::type(Id Operand) {
  auto *Type = find<DIType>(Operand);
  bool IsVoid = Type && Type->getTag() == DW_TAG_unspecified_type &&
                Type->getName() == VoidName;
  return IsVoid ? nullptr : Type;
}

DIType *NodeReader::knownType(Id Operand) {
  DIType *Type = type(Operand);
  return Type ? Type
              : DIBasicType::get(Context, DW_TAG_unspecified_type,
                                 "SPIRV unknown type");
}

uint64_t NodeReader::sizeOf(const DIType *Type) const {
  if (auto Found = AliasSizes.find(Type); Found != AliasSizes.end())
    return Found->second;
  return Type ? Type->getSizeInBits() : 0;
}

DIDerivedType *NodeReader::derive(unsigned Tag, DIType *Base, uint64_t Size,
                                  Metadata *Extra) {
  if (!Missing.empty())
    return nullptr;
  return DIDerivedType::get(Context, Tag, StringRef(), nullptr, 0, nullptr,
                            Base, Size, 0, uint64_t(0), std::nullopt,
                            std::nullopt, DINode::FlagZero, Extra);
}

DIType *NodeReader::readBasic(DebugInst Inst) {
  unsigned Encoding = decodeBaseType(number(Inst, 2));
  if (!Encoding)
    return DIBasicType::get(Context, DW_TAG_unspecified_type, text(Inst[0]));
  return DIBasicType::get(Context, DW_TAG_base_type, text(Inst[0]),
                          size(Inst[1]), 0, Encoding, DINode::FlagZero);
}

DIType *NodeReader::readPointer(DebugInst Inst) {
  DIType *Pointee = type(Inst[0]);
  if (!Missing.empty())
    return nullptr;
  Word Flags = number(Inst, 2);
  Tag Kind = Flags & flag::LValueReference   ? DW_TAG_reference_type
             : Flags & flag::RValueReference ? DW_TAG_rvalue_reference_type
                                             : DW_TAG_pointer_type;
  std::optional<unsigned> Space;
  const auto *Class =
      llvm::find(StorageClasses, spv::StorageClass(number(Inst, 1)));
  if (Class != std::end(StorageClasses) && !(Flags & NoStorageClassFlag))
    Space = Class - StorageClasses;
  uint64_t Size = R.M.getDataLayout().getPointerSizeInBits();
  return DIDerivedType::get(Context, Kind, StringRef(), nullptr, 0, nullptr,
                            Pointee, Kind == DW_TAG_pointer_type ? Size : 0, 0,
                            uint64_t(0), Space, std::nullopt, typeFlags(Flags));
}

DIType *NodeReader::readQualifier(DebugInst Inst) {
  DIType *Base = type(Inst[0]);
  Word Qualifier = number(Inst, 1);
  if (!Missing.empty() || Qualifier >= std::size(QualifierTags))
    return Base;
  DIType *Result = derive(QualifierTags[Qualifier], Base);
  AliasSizes.try_emplace(Result, sizeOf(Base));
  return Result;
}

DIType *NodeReader::readTypedef(DebugInst Inst) {
  DIType *Base = type(Inst[1]);
  DIScope *Scope = innerScope(find(Inst[5]));
  if (!Missing.empty())
    return nullptr;
  DIType *Result = DIDerivedType::get(
      Context, DW_TAG_typedef, text(Inst[0]), file(Inst[2]), number(Inst, 3),
      Scope, Base, uint64_t(0), 0, uint64_t(0), std::nullopt, std::nullopt,
      DINode::FlagZero);
  AliasSizes.try_emplace(Result, sizeOf(Base));
  return Result;
}

DIType *NodeReader::readFunctionType(DebugInst Inst) {
  SmallVector<Metadata *> Types = {type(Inst[1])};
  for (Id Parameter : Inst.from(2))
    Types.push_back(type(Parameter));
  if (!Missing.empty())
    return nullptr;
  Word Flags = number(Inst, 0);
  if (Flags & flag::LValueReference)
    Flags &= ~flag::RValueReference;
  return DISubroutineType::get(Context, decodeFlags(Flags), 0,
                               MDTuple::get(Context, Types));
}

NodeReader::Entry NodeReader::readEnum(DebugInst Inst) {
  DIType *Base = type(Inst[1]);
  Entry Parent = find(Inst[5]);
  if (!Missing.empty())
    return {};
  bool IsUnsigned = isUnsigned(Base);
  SmallVector<Metadata *> Enumerators;
  for (unsigned I = 8; I + 1 < Inst.size(); I += 2)
    if (const ConstantInt *Value = integer(Inst[I]))
      Enumerators.push_back(DIEnumerator::get(
          Context,
          IsUnsigned ? Value->getValue().zext(64) : Value->getValue().sext(64),
          IsUnsigned, text(Inst[I + 1])));
  Word Flags = number(Inst, 7);
  bool IsDeclaration = Flags & flag::ForwardDeclaration;
  auto *Enum = compositeType(
      Context, DW_TAG_enumeration_type, text(Inst[0]), file(Inst[2]),
      number(Inst, 3), innerScope(Parent), Base, size(Inst[6]),
      typeFlags(Flags),
      IsDeclaration ? nullptr : MDTuple::get(Context, Enumerators));
  if (!IsDeclaration && !Parent.Subprogram)
    Units[Parent.Unit].Enums.insert(Enum);
  return {Enum, nullptr, Parent.Unit};
}

NodeReader::Entry NodeReader::readComposite(DebugInst Inst) {
  if (Id Definition = Definitions.lookup(Inst.id()))
    return find(Definition);
  Entry Parent = find(Inst[5]);
  Word Kind = number(Inst, 1);
  if (!Missing.empty() || Kind >= std::size(CompositeTags))
    return {};
  Word Flags = number(Inst, 8);
  auto *Composite = compositeType(
      Context, CompositeTags[Kind], text(Inst[0]), file(Inst[2]),
      number(Inst, 3), innerScope(Parent), nullptr, size(Inst[7]),
      typeFlags(Flags), MDTuple::get(Context, {}), nullptr, text(Inst[6]));
  // Two types may well be equal until they have their members.
  if (CompositeTags[Kind] == DW_TAG_class_type ||
      !Composites.insert(Composite).second)
    Composite = MDNode::replaceWithDistinct(Composite->clone());
  Incomplete.push_back(Inst.id());
  return {Composite, nullptr, Parent.Unit};
}

void NodeReader::completeComposite(DebugInst Inst, DICompositeType &Composite) {
  SmallVector<Id> Members(Inst.from(9).begin(), Inst.from(9).end());
  for (Id Method : Methods.lookup(Inst.id()))
    if (!Owners.contains(Method))
      Members.push_back(Method);
  SmallVector<Metadata *> Elements;
  for (Id Member : Members) {
    auto *Element = walk<DINode>(Member);
    if (isa_and_nonnull<DIDerivedType, DISubprogram>(Element))
      Elements.push_back(Element);
  }
  if (!Elements.empty())
    Composite.replaceElements(MDTuple::get(Context, Elements));
  if (MDTuple *Parameters = templateParameters(Inst.id()))
    Composite.replaceTemplateParams(Parameters);
}

DIType *NodeReader::readMember(DebugInst Inst) {
  unsigned Offset = Inst.isNonSemantic() ? 5 : 6;
  DIType *Type = knownType(Inst[1]);
  auto *Owner = find<DICompositeType>(
      Inst.isNonSemantic() ? Owners.lookup(Inst.id()) : Inst[5]);
  if (!Missing.empty())
    return nullptr;
  DINode::DIFlags Flags = typeFlags(number(Inst, Offset + 2));
  bool IsStatic = Flags & DINode::FlagStaticMember;
  Constant *Value = IsStatic ? constant(Inst.optional(Offset + 3)) : nullptr;
  return DIDerivedType::get(
      Context, IsStatic && DwarfVersion >= 5 ? DW_TAG_variable : DW_TAG_member,
      text(Inst[0]), file(Inst[2]), number(Inst, 3), Owner, Type,
      size(Inst[Offset + 1]), 0, size(Inst[Offset]), std::nullopt, std::nullopt,
      Flags, Value ? ConstantAsMetadata::get(Value) : nullptr);
}

DIType *NodeReader::readInheritance(DebugInst Inst) {
  unsigned BaseIndex = Inst.isNonSemantic() ? 0 : 1;
  DIType *Base = knownType(Inst[BaseIndex]);
  auto *Child = find<DICompositeType>(
      Inst.isNonSemantic() ? Owners.lookup(Inst.id()) : Inst[0]);
  if (!Missing.empty())
    return nullptr;
  return DIDerivedType::get(
      Context, DW_TAG_inheritance, StringRef(), nullptr, 0, Child, Base,
      uint64_t(0), 0, size(Inst[BaseIndex + 1]), std::nullopt, std::nullopt,
      typeFlags(number(Inst, BaseIndex + 3)),
      ConstantAsMetadata::get(R.B.getInt32(0)));
}

MDTuple *NodeReader::templateParameters(Id Target) {
  DebugInst Template = decode(Templates.lookup(Target));
  if (!Template)
    return nullptr;
  SmallVector<Metadata *> Parameters;
  for (Id Operand : Template.from(1))
    if (auto *Parameter = walk<DITemplateParameter>(Operand))
      Parameters.push_back(Parameter);
  return MDTuple::get(Context, Parameters);
}

DINode *NodeReader::readTemplateParameter(DebugInst Inst) {
  DIType *Type = type(Inst[1]);
  if (!Missing.empty())
    return nullptr;
  Constant *Value = constant(Inst[2]);
  if (!Value)
    return DITemplateTypeParameter::get(Context, text(Inst[0]), Type, false);
  // The validator makes a null pointer the number 0.
  if (Type && Type->getTag() == DW_TAG_pointer_type && Value == R.B.getInt32(0))
    Value = ConstantPointerNull::get(R.B.getPtrTy());
  return DITemplateValueParameter::get(Context, DW_TAG_template_value_parameter,
                                       text(Inst[0]), Type, false,
                                       ConstantAsMetadata::get(Value));
}

/// The Khronos translator swaps the two opcodes, so the operands decide.
DINode *NodeReader::readPackOrTemplate(DebugInst Inst) {
  if (StringRef Template = text(Inst[1]); !Template.empty())
    return DITemplateValueParameter::get(
        Context, DW_TAG_GNU_template_template_param, text(Inst[0]), nullptr,
        false, MDString::get(Context, Template));
  SmallVector<Metadata *> Parameters;
  for (Id Operand : Inst.from(4))
    if (auto *Parameter = find<DITemplateParameter>(Operand))
      Parameters.push_back(Parameter);
  if (!Missing.empty())
    return nullptr;
  return DITemplateValueParameter::get(
      Context, DW_TAG_GNU_template_parameter_pack, text(Inst[0]), nullptr,
      false, MDTuple::get(Context, Parameters));
}

} // namespace spirv_bridge::debug
