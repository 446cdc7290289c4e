// The walk over debug metadata.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "DebugInfo/NodeWriter.h"

using namespace llvm;

namespace spirv_bridge::debug {

Id NodeWriter::write(const MDNode &Node) {
  Id Result = walk(Node);
  for (; !Leaders.empty(); Leaders.pop_front())
    writeFollowers(*Leaders.front());
  return Result;
}

Id NodeWriter::walk(const MDNode &Root) {
  if (Id Known = Entries.lookup(&Root).Result)
    return Known;
  assert(Stack.empty() && Missing.empty() && "walks do not nest");
  Stack.push_back({&Root, 0});
  while (!Stack.empty()) {
    Frame Top = Stack.back();
    Entry &Before = Entries[Top.Node];
    if (Before.Result) {
      Stack.pop_back();
      continue;
    }
    Before.Height = Stack.size();
    Id Result = tryToWrite(*Top.Node);
    Entry &After = Entries[Top.Node];
    if (Missing.empty()) {
      After.Result = Result ? Result : none();
      Stack.pop_back();
      continue;
    }
    unsigned Floor = After.Open ? Stack.size() : Top.Floor;
    for (const MDNode *Node : reverse(Missing))
      Stack.push_back({Node, Floor});
    Missing.clear();
  }
  return Entries[&Root].Result;
}

Id NodeWriter::tryToWrite(const MDNode &Node) {
  if (const auto *Type = dyn_cast<DIType>(&Node))
    return writeType(*Type);
  switch (Node.getMetadataID()) {
  case Metadata::DICompileUnitKind:
    return writeUnit(cast<DICompileUnit>(Node));
  case Metadata::DISubprogramKind:
    return writeSubprogram(cast<DISubprogram>(Node));
  case Metadata::DILexicalBlockKind:
  case Metadata::DILexicalBlockFileKind:
    return writeBlock(cast<DILexicalBlockBase>(Node));
  case Metadata::DINamespaceKind:
    return writeNamespace(cast<DINamespace>(Node));
  case Metadata::DIModuleKind:
    return writeModule(cast<DIModule>(Node));
  case Metadata::DIImportedEntityKind:
    return writeImport(cast<DIImportedEntity>(Node));
  case Metadata::DILocationKind:
    return writeInlinedAt(cast<DILocation>(Node));
  case Metadata::DILocalVariableKind:
    return writeLocal(cast<DILocalVariable>(Node));
  case Metadata::DIGlobalVariableKind:
    return writeGlobal(cast<DIGlobalVariable>(Node));
  case Metadata::DITemplateTypeParameterKind:
  case Metadata::DITemplateValueParameterKind:
    return writeTemplateParameter(cast<DITemplateParameter>(Node));
  case Metadata::DISubrangeKind:
  case Metadata::DIGenericSubrangeKind:
    return writeSubrange(cast<DINode>(Node));
  case Metadata::DIExpressionKind:
    return expression(cast<DIExpression>(Node));
  default:
    return 0;
  }
}

Id NodeWriter::find(const MDNode *Node) {
  if (!Node)
    return 0;
  Entry Known = Entries.lookup(Node);
  if (Known.Result)
    return Known.Result;
  if (Known.Open)
    return nameAhead(cast<DICompositeType>(*Node));
  const Frame &Top = Stack.back();
  unsigned Floor = Entries.lookup(Top.Node).Open ? Stack.size() : Top.Floor;
  if (Known.Height <= Floor)
    Missing.push_back(Node);
  return 0;
}

Id NodeWriter::operand(const MDNode *Node) {
  size_t NumMissing = Missing.size();
  Id Found = find(Node);
  return Found || Missing.size() != NumMissing ? Found : none();
}

Id NodeWriter::emitIfReady(Opcode Code, ArrayRef<Word> Operands, Id Result) {
  return Missing.empty() ? emit(Code, Operands, Section::NonSemantic, Result)
                         : 0;
}

bool NodeWriter::isBeingWritten(const DILocalScope &Scope) const {
  Entry Known = Entries.lookup(Scope.getSubprogram());
  return Known.Height && !Known.Result;
}

/// The scope of something other than a local variable or a block.
Id NodeWriter::scope(const DIScope *Scope) {
  if (const auto *Common = dyn_cast_or_null<DICommonBlock>(Scope))
    Scope = Common->getScope();
  if (!Scope)
    return CurrentUnit;
  bool IsScope =
      isa<DICompileUnit, DINamespace>(Scope) ||
      (isa<DIModule>(Scope) && hasModules()) ||
      (isa<DICompositeType>(Scope) && indexOf(CompositeTags, Scope->getTag()));
  if (const auto *Local = dyn_cast<DILocalScope>(Scope)) {
    Scope = Local->getNonLexicalBlockFileScope();
    // A function's type may name a type that the function declares.
    IsScope = Local->getSubprogram()->isDefinition() && !isBeingWritten(*Local);
  }
  Id Found = IsScope ? find(Scope) : 0;
  return Found ? Found : CurrentUnit;
}

/// LLVM leaves out the access that is the default in Owner; SPIR-V does not.
Word NodeWriter::flags(DINode::DIFlags Flags, const DIScope *Owner) {
  Word Result = encodeFlags(Flags, Extended);
  if (!(Result & flag::Access) && isa_and_nonnull<DICompositeType>(Owner))
    Result |= Owner->getTag() == dwarf::DW_TAG_class_type ? flag::Private
                                                          : flag::Public;
  return Result;
}

void NodeWriter::writeFollowers(const MDNode &Node) {
  Id Leader = Entries[&Node].Result;
  if (const auto *Composite = dyn_cast<DICompositeType>(&Node)) {
    if (Strict && Composite->getElements())
      for (const MDOperand &Element : Composite->getElements()->operands())
        if (isa_and_nonnull<DISubprogram, DIDerivedType>(Element.get()))
          walk(cast<MDNode>(*Element));
    writeTemplate(Leader, Composite->getTemplateParams());
    return;
  }
  const auto &Subprogram = cast<DISubprogram>(Node);
  for (const DINode *Retained : Subprogram.getRetainedNodes())
    if (isa<DILocalVariable, DIImportedEntity, DIType>(Retained))
      walk(*Retained);
  if (Subprogram.isDefinition() || !Strict)
    writeTemplate(Leader, Subprogram.getTemplateParams());
}

} // namespace spirv_bridge::debug
