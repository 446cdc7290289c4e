// Builds debug metadata from the instructions outside functions.
//
// The walk keeps its own stack. To read an instruction it looks up the
// operands; any that is not read yet is noted as missing, and the instruction
// is tried again after those. Composites and functions are made from their
// scope alone and completed later, which breaks every meaningful cycle without
// a temporary node. An operand that closes any other cycle reads as null.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_DEBUGINFO_NODEREADER_H
#define SPIRV_BRIDGE_DEBUGINFO_NODEREADER_H

#include "DebugInfo/Decoder.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

#include <deque>

namespace spirv_bridge::debug {

class NodeReader : public Decoder {
public:
  /// Reads the compile units and all that they or their functions list.
  explicit NodeReader(Reader &R);

  bool hasUnits() const { return !Units.empty(); }
  /// For a module that has lines but no other debug info.
  llvm::DISubprogram *inventSubprogram(const llvm::Function &F,
                                       llvm::DIFile *File, unsigned Line);

  struct Entry {
    llvm::MDNode *Node = nullptr;
    /// The function that a scope or variable lies in. For a DebugInlinedAt, the
    /// one that all was inlined into.
    llvm::DISubprogram *Subprogram = nullptr;
    /// An index into Units.
    unsigned Unit = 0;
    enum : uint8_t { Unseen, Started, Done } State = Unseen;
    /// The number of blocks and inlined calls around it.
    unsigned Depth = 0;
  };
  /// LLVM walks out to the function from each use of a scope. Fails once these
  /// walks would take seconds.
  void countUse(unsigned Depth);
  Entry read(Id Result);

  /// What a DebugFunction outside of F says about it.
  llvm::DISubprogram *subprogramOf(const llvm::Function &F) const {
    return Subprograms.lookup(&F);
  }
  void finish();

private:
  struct UnitLists {
    llvm::DICompileUnit *Unit;
    llvm::SetVector<llvm::Metadata *> Enums = {}, Globals = {}, Imports = {},
                                      Macros = {};
  };

  // NodeReader.cpp. What a read function returns while operands are missing is
  // thrown away.
  void index();
  void indexInstruction(DebugInst Inst, DebugInst Previous);
  Entry walk(Id Root);
  Entry tryToRead(DebugInst Inst);
  /// Empty if the operand is missing or closes a cycle.
  Entry find(Id Operand);
  template <typename Node> Node *find(Id Operand) {
    return llvm::dyn_cast_or_null<Node>(find(Operand).Node);
  }
  template <typename Node> Node *walk(Id Root) {
    return llvm::dyn_cast_or_null<Node>(walk(Root).Node);
  }
  /// The scope of a type or a function, which is null for a compile unit.
  static llvm::DIScope *innerScope(const Entry &Parent);
  void complete(Id Result);

  // ReadScopes.cpp
  void addUnit(llvm::dwarf::SourceLanguage Language, llvm::DIFile *File,
               llvm::StringRef Producer, llvm::StringRef Flags,
               llvm::DICompileUnit::DebugEmissionKind Kind);
  Entry readUnit(DebugInst Inst);
  Entry readFunction(DebugInst Inst);
  void completeFunction(DebugInst Inst, llvm::DISubprogram &Subprogram);
  Entry readBlock(DebugInst Inst);
  Entry readDiscriminator(DebugInst Inst);
  Entry readModule(DebugInst Inst);
  Entry readInlinedAt(DebugInst Inst);
  Entry readImport(DebugInst Inst);
  Entry readLocal(DebugInst Inst);
  Entry readGlobal(DebugInst Inst);
  Entry readMacro(DebugInst Inst);

  // ReadTypes.cpp
  /// Null stands for void.
  llvm::DIType *type(Id Operand);
  /// Where there is no such thing as void.
  llvm::DIType *knownType(Id Operand);
  uint64_t sizeOf(const llvm::DIType *Type) const;
  llvm::DIDerivedType *derive(unsigned Tag, llvm::DIType *Base,
                              uint64_t Size = 0,
                              llvm::Metadata *Extra = nullptr);
  llvm::DIType *readBasic(DebugInst Inst);
  llvm::DIType *readPointer(DebugInst Inst);
  llvm::DIType *readQualifier(DebugInst Inst);
  llvm::DIType *readTypedef(DebugInst Inst);
  llvm::DIType *readFunctionType(DebugInst Inst);
  Entry readEnum(DebugInst Inst);
  Entry readComposite(DebugInst Inst);
  void completeComposite(DebugInst Inst, llvm::DICompositeType &Composite);
  llvm::DIType *readMember(DebugInst Inst);
  llvm::DIType *readInheritance(DebugInst Inst);
  llvm::MDTuple *templateParameters(Id Target);
  llvm::DINode *readTemplateParameter(DebugInst Inst);
  llvm::DINode *readPackOrTemplate(DebugInst Inst);

  // ReadArrays.cpp
  llvm::Metadata *bound(Id Operand);
  llvm::DISubrange *subrange(llvm::Metadata *Count, llvm::Metadata *Lower,
                             llvm::Metadata *Upper, llvm::Metadata *Stride);
  llvm::SmallVector<llvm::Metadata *> dimensions(DebugInst Inst,
                                                 unsigned First);
  llvm::DIType *readArray(DebugInst Inst);
  llvm::DIType *readVector(DebugInst Inst);
  llvm::DIType *readString(DebugInst Inst);

  llvm::DenseMap<Id, Entry> Entries;
  std::vector<Id> Stack;
  llvm::SmallVector<Id> Missing;
  std::deque<Id> Incomplete;

  // What instructions say about others, by the id of the other.
  llvm::DenseMap<Id, Id> Owners, Templates, Discriminators, Definitions;
  llvm::DenseMap<Id, llvm::SmallVector<Id, 0>> Methods;
  /// By its function and by its compile unit.
  llvm::DenseMap<Id, DebugInst> EntryPoints;

  llvm::StringRef DefaultProducer = "spirv", SplitFile;
  uint64_t SplitId = 0, ScopeSteps = 0;
  unsigned DwarfVersion = 0;
  /// The Khronos translator leaves a few operands as literals in all sets.
  bool HasLiteralArguments = false;

  std::vector<UnitLists> Units;
  llvm::SmallVector<llvm::Metadata *> LanguageNumbers;
  llvm::MapVector<llvm::DISubprogram *, llvm::SmallVector<llvm::Metadata *, 2>>
      Retained;
  llvm::DenseMap<const llvm::Function *, llvm::DISubprogram *> Subprograms;
  /// The sizes of typedefs and qualified types, which their nodes leave out.
  llvm::DenseMap<const llvm::DIType *, uint64_t> AliasSizes;
  llvm::DenseSet<const llvm::DICompositeType *> Composites;
};

} // namespace spirv_bridge::debug

#endif // SPIRV_BRIDGE_DEBUGINFO_NODEREADER_H
