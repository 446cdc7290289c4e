// Writes debug types, but for arrays and strings.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "DebugInfo/NodeWriter.h"
#include "Support/AddressSpaces.h"
#include "Support/LLVMVersions.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace spirv_bridge::debug {
namespace {

/// A data member or a base class.
bool isMember(const Metadata *Element) {
  const auto *Derived = dyn_cast_or_null<DIDerivedType>(Element);
  return Derived &&
         is_contained({DW_TAG_member, DW_TAG_variable, DW_TAG_inheritance},
                      Derived->getTag());
}

bool isMethod(const Metadata *Element) {
  const auto *Subprogram = dyn_cast_or_null<DISubprogram>(Element);
  return Subprogram && !Subprogram->isDefinition();
}

/// The verifier does not check what a list holds, so its typed view is unsafe.
ArrayRef<MDOperand> itemsOf(const Metadata *List) {
  const auto *Tuple = dyn_cast_or_null<MDTuple>(List);
  return Tuple ? Tuple->operands() : ArrayRef<MDOperand>();
}

} // namespace

Id NodeWriter::type(const DIType *Type) {
  size_t NumMissing = Missing.size();
  Id Found = find(Type);
  if (Missing.size() != NumMissing || (Found && !isNone(Found)))
    return Found;
  // Before 2026.4 the validator does not take DebugInfoNone for a type.
  if (Strict && !VoidType)
    VoidType = writeBasic(VoidName, 0, 0);
  return Strict ? VoidType : none();
}

Id NodeWriter::writeType(const DIType &Type) {
  if (const auto *Basic = dyn_cast<DIBasicType>(&Type))
    return writeBasic(Basic->getName(), Basic->getSizeInBits(),
                      Basic->getEncoding());
  if (const auto *Function = dyn_cast<DISubroutineType>(&Type))
    return writeFunctionType(Function);
  if (const auto *String = dyn_cast<DIStringType>(&Type))
    return writeString(*String);
  if (std::optional<const DIType *> Base = subrangeBase(Type))
    return isMember(*Base) ? 0 : find(*Base);
  if (const auto *Composite = dyn_cast<DICompositeType>(&Type)) {
    if (Type.getTag() == DW_TAG_array_type)
      return writeArray(*Composite);
    if (Type.getTag() == DW_TAG_enumeration_type)
      return writeEnum(*Composite);
    return indexOf(CompositeTags, Type.getTag()) ? writeComposite(*Composite)
                                                 : 0;
  }

  const auto &Derived = cast<DIDerivedType>(Type);
  if (isMember(&Derived))
    return writeMember(Derived);
  if (std::optional<Word> Qualifier = indexOf(QualifierTags, Type.getTag()))
    return emitIfReady(Opcode::DebugTypeQualifier,
                       {type(Derived.getBaseType()), number(*Qualifier)});
  switch (Type.getTag()) {
  case DW_TAG_pointer_type:
  case DW_TAG_reference_type:
  case DW_TAG_rvalue_reference_type:
    return writePointer(Derived);
  case DW_TAG_ptr_to_member_type:
    return emitIfReady(
        Opcode::DebugTypePtrToMember,
        {type(Derived.getBaseType()), type(Derived.getClassType())});
  case DW_TAG_typedef:
  case DW_TAG_template_alias:
    return writeTypedef(Derived);
  case DW_TAG_friend:
    return 0;
  default:
    return find(Derived.getBaseType());
  }
}

Id NodeWriter::writeBasic(StringRef Name, uint64_t Size, unsigned Encoding) {
  Words Operands = {string(Name), integer(Size),
                    number(encodeBaseType(Encoding, Extended))};
  if (NonSemantic)
    Operands.push_back(number(0));
  Id Result = emit(Opcode::DebugTypeBasic, Operands);
  return BasicTypes[Result] = Result;
}

Id NodeWriter::writePointer(const DIDerivedType &Pointer) {
  Id Pointee = type(Pointer.getBaseType());
  if (!Missing.empty())
    return 0;
  Word Flags = flags(Pointer.getFlags());
  if (Pointer.getTag() == DW_TAG_reference_type)
    Flags |= flag::LValueReference;
  if (Pointer.getTag() == DW_TAG_rvalue_reference_type)
    Flags |= flag::RValueReference;

  unsigned Space = Pointer.getDWARFAddressSpace().value_or(~0u);
  Word Class = Space < std::size(StorageClasses) ? Word(StorageClasses[Space])
                                                 : NoStorageClass;
  // As a literal the class must exist, and it brings its capability.
  if (Strict && !NonSemantic) {
    if (Space == addrspace::GlobalDevice || Space == addrspace::GlobalHost) {
      Class = Word(spv::StorageClass::CrossWorkgroup);
    } else if (Space > addrspace::Generic) {
      Class = Word(spv::StorageClass::Function);
      Flags |= NoStorageClassFlag;
    }
    W.B.require(spv::StorageClass(Class));
  }
  return emit(Opcode::DebugTypePointer,
              {Pointee, number(Class), number(Flags)});
}

Id NodeWriter::writeTypedef(const DIDerivedType &Typedef) {
  Id Base = type(Typedef.getBaseType());
  if (!Missing.empty())
    return 0;
  // The validator admits only typedefs of basic types. Others lose their name.
  Id Basic = BasicTypes.lookup(Base);
  if (Strict && !Basic)
    return Base;
  Id Parent = scope(Typedef.getScope());
  if (!Missing.empty())
    return 0;

  Id Result = emit(Opcode::DebugTypedef,
                   {string(Typedef.getName()), Strict ? Basic : Base,
                    source(Typedef.getFile()), number(Typedef.getLine()),
                    number(0), Parent});
  if (Basic)
    BasicTypes[Result] = Basic;
  return Result;
}

Id NodeWriter::writeFunctionType(const DISubroutineType *Type) {
  Words Operands = {number(Type ? flags(Type->getFlags()) : 0)};
  DITypeRefArray Types = Type ? Type->getTypeArray() : nullptr;
  Operands.push_back(Types.size() && Types[0]
                         ? type(Types[0])
                         : W.type(llvm::Type::getVoidTy(W.M.getContext())));
  for (unsigned I = 1; I < Types.size(); ++I)
    Operands.push_back(type(Types[I]));
  return emitIfReady(Opcode::DebugTypeFunction, Operands);
}

Id NodeWriter::writeEnum(const DICompositeType &Enum) {
  // The validator wants a size even of an enumeration that is only declared.
  constexpr uint64_t AssumedSize = 32;
  uint64_t Size = Enum.getSizeInBits();
  Words Operands = {
      string(Enum.getName()),
      operand(Enum.getBaseType()),
      source(Enum.getFile()),
      number(Enum.getLine()),
      number(0),
      scope(Enum.getScope()),
      integer(Strict && !isUInt<31>(Size - 1) ? AssumedSize : Size),
      number(flags(Enum.getFlags()))};
  if (!Missing.empty())
    return 0;
  for (const MDOperand &Item : itemsOf(Enum.getRawElements())) {
    const auto *Enumerator = dyn_cast_or_null<DIEnumerator>(Item.get());
    if (!Enumerator || Operands.size() + 2 > MaxOperands)
      continue;
    const APInt &Value = Enumerator->getValue();
    bool IsUnsigned = Enumerator->isUnsigned();
    if (IsUnsigned ? Value.isIntN(64) : Value.isSignedIntN(64))
      Operands.append({integer(IsUnsigned ? Value.getZExtValue()
                                          : uint64_t(Value.getSExtValue())),
                       string(Enumerator->getName())});
  }
  return emit(Opcode::DebugTypeEnum, Operands);
}

Words NodeWriter::compositeHead(const DICompositeType &Composite, Id Parent,
                                bool IsDeclaration) {
  return {string(Composite.getName()),
          number(*indexOf(CompositeTags, Composite.getTag())),
          source(Composite.getFile()),
          number(Composite.getLine()),
          number(0),
          Parent,
          string(Composite.getIdentifier()),
          integer(Composite.getSizeInBits()),
          number(flags(Composite.getFlags()) |
                 (IsDeclaration ? flag::ForwardDeclaration : 0))};
}

Id NodeWriter::nameAhead(const DICompositeType &Composite) {
  Entry &Known = Entries[&Composite];
  if (!Known.Ahead)
    Known.Ahead = emit(Opcode::DebugTypeComposite,
                       compositeHead(Composite, Known.Parent, true));
  return Known.Ahead;
}

Id NodeWriter::writeComposite(const DICompositeType &Composite) {
  Entry Own = Entries[&Composite];
  if (!Own.Open) {
    Own.Parent = scope(Composite.getScope());
    if (!Missing.empty())
      return 0;
    Own.Open = true;
    Own.Ahead = Strict && NonSemantic ? 0 : W.B.newId();
    Entries[&Composite] = Own;
  }

  Words Operands = compositeHead(Composite, Own.Parent, false);
  for (const MDOperand &Item : itemsOf(Composite.getRawElements())) {
    // The validator admits no declaration as a member. Methods then follow the
    // composite and name it as their parent.
    if (!isMember(Item) && (Strict || !isMethod(Item)))
      continue;
    const auto *Element = cast<MDNode>(Item.get());
    Entry &Member = Entries[Element];
    if (!Member.Parent)
      Member.Parent = Own.Ahead;
    if (Strict && !NonSemantic && !Member.Result) {
      if (!Member.Ahead)
        Member.Ahead = W.B.newId();
      Operands.push_back(Member.Ahead);
    } else if (Id Written = find(Element); Written && !isNone(Written)) {
      Operands.push_back(Written);
    }
  }
  if (!Missing.empty())
    return 0;
  Leaders.push_back(&Composite);
  Id Result = emitIfReady(Opcode::DebugTypeComposite, Operands,
                          Strict && NonSemantic ? 0 : Own.Ahead);
  if (Composite.getTag() != DW_TAG_union_type)
    Classes.insert(Result);
  return Result;
}

Id NodeWriter::writeMember(const DIDerivedType &Member) {
  Entry Own = Entries[&Member];
  const auto *Owner = dyn_cast_or_null<DICompositeType>(Member.getScope());
  Id Parent = Own.Parent;
  // A static member may be named before its composite, or not be listed there.
  // Without the operand for it an open composite needs no declaration.
  if (!Parent && Owner && indexOf(CompositeTags, Owner->getTag()) &&
      !(NonSemantic && Entries.lookup(Owner).Open))
    Parent = find(Owner);
  if (!Parent && !NonSemantic)
    return 0;
  StringRef Name = Member.getName();
  Id Offset = integer(Member.getOffsetInBits());

  if (Member.getTag() == DW_TAG_inheritance) {
    Id Base = type(Member.getBaseType());
    Words Operands = {Base, Offset, integer(Member.getSizeInBits()),
                      number(flags(Member.getFlags()))};
    if (!NonSemantic)
      Operands.insert(Operands.begin(), Parent);
    if (!Strict ||
        (!NonSemantic && Classes.contains(Base) && Classes.contains(Parent)))
      return emitIfReady(Opcode::DebugTypeInheritance, Operands, Own.Ahead);
    // The validator refuses every DebugTypeInheritance of the non-semantic set.
    // The base becomes a member with the name of its type.
    if (Member.getBaseType())
      Name = Member.getBaseType()->getName();
  }

  Words Operands = {string(Name), type(Member.getBaseType()),
                    source(Member.getFile()), number(Member.getLine()),
                    number(0)};
  if (!NonSemantic)
    Operands.push_back(Parent);
  Operands.append({Offset, integer(Member.getSizeInBits()),
                   number(flags(Member.getFlags(), Owner))});
  if (Member.isStaticMember())
    if (auto *Value =
            mdconst::dyn_extract_or_null<Constant>(Member.getExtraData()))
      if (Id Number = scalar(*Value))
        Operands.push_back(Number);
  return emitIfReady(Opcode::DebugTypeMember, Operands, Own.Ahead);
}

/// The template follows its target, and all else names the target. Packs are
/// spliced in: drivers confuse their opcode and the validator refuses them.
void NodeWriter::writeTemplate(Id Target, DITemplateParameterArray Parameters) {
  if (!Parameters)
    return;
  Words Operands = {Target};
  for (const MDOperand &Item : Parameters->operands()) {
    ArrayRef<MDOperand> Spliced = Item;
    if (const auto *Pack = dyn_cast<DITemplateValueParameter>(Item.get());
        Pack && Pack->getTag() == DW_TAG_GNU_template_parameter_pack)
      Spliced = itemsOf(Pack->getValue());
    for (const MDOperand &Parameter : Spliced)
      if (isa_and_nonnull<DITemplateParameter>(Parameter.get()))
        Operands.push_back(walk(cast<MDNode>(*Parameter)));
  }
  emit(Opcode::DebugTypeTemplate, Operands);
}

Id NodeWriter::writeTemplateParameter(const DITemplateParameter &Parameter) {
  Id Type = type(Parameter.getType()), Value = 0;
  if (!Missing.empty())
    return 0;
  const auto *Valued = dyn_cast<DITemplateValueParameter>(&Parameter);
  Metadata *Argument = Valued ? Valued->getValue() : nullptr;
  if (const auto *Template = dyn_cast_or_null<MDString>(Argument)) {
    Type = writeBasic(Template->getString(), 0, 0);
  } else if (auto *C = mdconst::dyn_extract_or_null<Constant>(Argument)) {
    const auto *F = dyn_cast<Function>(C);
    if (Strict)
      Value = scalar(*C);
    else
      Value = F && !F->isDeclaration() ? W.id(F) : constant(*C);
  } else if (Valued && !Argument && Parameter.getType() &&
             Parameter.getType()->getTag() == DW_TAG_pointer_type) {
    // What it pointed to was deleted. Without a value it would name a type.
    Value = W.uint32(0);
  }
  return emit(Opcode::DebugTypeTemplateParameter,
              {string(Parameter.getName()), Type, Value ? Value : none(),
               source(nullptr), number(0), number(0)});
}

} // namespace spirv_bridge::debug
