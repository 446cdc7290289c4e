// Writes the graph of debug metadata, each node after those that it names.
//
// The walk keeps its own stack. To write a node it builds the operands; any
// that is not written yet is noted as missing, and the node is tried again
// after those. Cycles run through the members of composites, and each format
// breaks them in its own way:
//  - OpenCL.DebugInfo.100 lets a composite name its members ahead of time, so
//    it comes first and they follow.
//  - In the others the composite is "open" while its members are written. They
//    name it ahead of time or, in NonSemantic.Shader.DebugInfo.100, which has
//    no forward references, name a declaration of it.
// Any other cycle is cut, because drivers would follow it forever.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_DEBUGINFO_NODEWRITER_H
#define SPIRV_BRIDGE_DEBUGINFO_NODEWRITER_H

#include "DebugInfo/Emitter.h"

#include <deque>

namespace spirv_bridge::debug {

class NodeWriter : public Emitter {
public:
  using Emitter::Emitter;

  /// Writes the compile units with all that they list, and the subprograms.
  void writeUnits();
  /// The id of Node; that of DebugInfoNone if the format cannot express it.
  Id write(const llvm::MDNode &Node);
  void finish();

private:
  struct Entry {
    Id Result = 0;
    /// The id by which the node is named before it is written.
    Id Ahead = 0;
    /// The scope of an open composite, or the composite that lists a member.
    Id Parent = 0;
    /// The height of the stack when the node was last tried; 0 if never.
    unsigned Height = 0;
    bool Open = false;
  };
  struct Frame {
    const llvm::MDNode *Node;
    /// The height of the nearest open composite below. A node that was tried
    /// under that one is no cycle: it can be finished now.
    unsigned Floor;
  };

  // NodeWriter.cpp. Each write function returns 0 while operands are missing.
  Id walk(const llvm::MDNode &Root);
  Id tryToWrite(const llvm::MDNode &Node);
  /// The id of Node; 0 if it is null, missing or closes a cycle.
  Id find(const llvm::MDNode *Node);
  /// The same with DebugInfoNone for 0.
  Id operand(const llvm::MDNode *Node);
  Id emitIfReady(Opcode Code, llvm::ArrayRef<Word> Operands, Id Result = 0);
  bool isBeingWritten(const llvm::DILocalScope &Scope) const;
  Id scope(const llvm::DIScope *Scope);
  Word flags(llvm::DINode::DIFlags Flags, const llvm::DIScope *Owner = nullptr);
  void writeFollowers(const llvm::MDNode &Node);

  // WriteScopes.cpp
  bool hasModules() const;
  Word language(const llvm::DICompileUnit &Unit) const;
  Id writeUnit(const llvm::DICompileUnit &Unit);
  Id writeSubprogram(const llvm::DISubprogram &Subprogram);
  Id writeBlock(const llvm::DILexicalBlockBase &Block);
  Id writeNamespace(const llvm::DINamespace &Namespace);
  Id writeModule(const llvm::DIModule &Module);
  Id writeImport(const llvm::DIImportedEntity &Import);
  Id writeInlinedAt(const llvm::DILocation &Location);
  Id writeLocal(const llvm::DILocalVariable &Variable);
  Id writeGlobal(const llvm::DIGlobalVariable &Variable);
  Id storageOf(const llvm::DIGlobalVariable &Variable);

  // WriteTypes.cpp
  /// The operand for a type, which is null for void.
  Id type(const llvm::DIType *Type);
  Id writeType(const llvm::DIType &Type);
  Id writeBasic(llvm::StringRef Name, uint64_t Size, unsigned Encoding);
  Id writePointer(const llvm::DIDerivedType &Pointer);
  Id writeTypedef(const llvm::DIDerivedType &Typedef);
  Id writeFunctionType(const llvm::DISubroutineType *Type);
  Id writeEnum(const llvm::DICompositeType &Enum);
  Id writeComposite(const llvm::DICompositeType &Composite);
  Words compositeHead(const llvm::DICompositeType &Composite, Id Parent,
                      bool IsDeclaration);
  Id nameAhead(const llvm::DICompositeType &Composite);
  Id writeMember(const llvm::DIDerivedType &Member);
  void writeTemplate(Id Target, llvm::DITemplateParameterArray Parameters);
  Id writeTemplateParameter(const llvm::DITemplateParameter &Parameter);

  // WriteArrays.cpp
  Id bound(const llvm::Metadata *Bound);
  Id writeArray(const llvm::DICompositeType &Array);
  Id writeSubrange(const llvm::DINode &Subrange);
  Id writeString(const llvm::DIStringType &String);

  llvm::DenseMap<const llvm::MDNode *, Entry> Entries;
  std::vector<Frame> Stack;
  llvm::SmallVector<const llvm::MDNode *> Missing;
  /// Written nodes that others must follow: members, variables, templates.
  std::deque<const llvm::MDNode *> Leaders;

  /// The scope of what has none.
  Id CurrentUnit = 0;
  Id VoidType = 0;
  /// For a basic type and each typedef of it, the basic type.
  llvm::DenseMap<Id, Id> BasicTypes;
  /// The classes and structures, which alone can take part in inheritance.
  llvm::DenseSet<Id> Classes;

  struct Storage {
    const llvm::GlobalVariable *Global;
    const llvm::DIExpression *Expr;
  };
  llvm::DenseMap<const llvm::DIGlobalVariable *, Storage> Globals;
  llvm::DenseMap<const llvm::DISubprogram *, const llvm::Function *> Functions;
  const llvm::DICompileUnit *FirstUnit = nullptr;
  llvm::DenseMap<const llvm::Metadata *, Word> LanguageNumbers;
};

} // namespace spirv_bridge::debug

#endif // SPIRV_BRIDGE_DEBUGINFO_NODEWRITER_H
