// Writes compile units, functions, blocks, modules, imports and variables.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "DebugInfo/NodeWriter.h"
#include "Support/LLVMVersions.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge::debug {
namespace {

constexpr Word FormatVersion = 0x10000;
constexpr Word IdentifierMayRepeat = 1;

/// Whether Expr says no more than which address space the variable is in.
bool isWholeVariable(const DIExpression *Expr) {
  unsigned AddressClass;
  return !Expr || !Expr->getNumElements() ||
         !DIExpression::extractAddressClass(Expr, AddressClass);
}

DenseMap<const Metadata *, Word> readLanguageNumbers(const Module &M) {
  DenseMap<const Metadata *, Word> Numbers;
  if (auto *List = dyn_cast_or_null<MDTuple>(M.getModuleFlag(LanguageFlag)))
    for (const MDOperand &Item : List->operands())
      if (auto *Pair = dyn_cast_or_null<MDTuple>(Item.get());
          Pair && Pair->getNumOperands() == 2)
        if (auto *Number =
                mdconst::dyn_extract_or_null<ConstantInt>(Pair->getOperand(1)))
          Numbers[Pair->getOperand(0)] = Number->getLimitedValue(~0u);
  return Numbers;
}

} // namespace

void NodeWriter::writeUnits() {
  LanguageNumbers = readLanguageNumbers(W.M);
  for (const Function &F : W.M)
    if (!F.isDeclaration() && F.getSubprogram())
      Functions[F.getSubprogram()] = &F;
  SmallVector<const DIGlobalVariable *> Attached;
  for (const GlobalVariable &Global : W.M.globals()) {
    SmallVector<DIGlobalVariableExpression *, 1> Variables;
    Global.getDebugInfo(Variables);
    for (const DIGlobalVariableExpression *Variable : Variables) {
      Globals.insert(
          {Variable->getVariable(), {&Global, Variable->getExpression()}});
      Attached.push_back(Variable->getVariable());
    }
  }

  // Module::debug_compile_units() would skip those that only carry locations.
  SmallVector<const DICompileUnit *, 1> Units;
  for (const MDNode *Node : W.M.getNamedMetadata("llvm.dbg.cu")->operands())
    Units.push_back(cast<DICompileUnit>(Node));
  FirstUnit = Units.front();
  for (const DICompileUnit *Unit : Units) {
    write(*Unit);
    for (const DIGlobalVariableExpression *Global : Unit->getGlobalVariables())
      Globals.insert(
          {Global->getVariable(), {nullptr, Global->getExpression()}});
  }
  for (const DICompileUnit *Unit : Units) {
    CurrentUnit = write(*Unit);
    for (const DIImportedEntity *Import : Unit->getImportedEntities())
      write(*Import);
    for (const DIGlobalVariableExpression *Global : Unit->getGlobalVariables())
      write(*Global->getVariable());
    for (const DICompositeType *Enum : Unit->getEnumTypes())
      write(*Enum);
    for (const DIScope *Retained : Unit->getRetainedTypes())
      write(*Retained);
  }
  for (const DIGlobalVariable *Variable : Attached)
    write(*Variable);
  for (const Function &F : W.M)
    if (const DISubprogram *Subprogram = F.getSubprogram();
        Subprogram && !F.isDeclaration()) {
      CurrentUnit = write(*Subprogram->getUnit());
      write(*Subprogram);
    }
}

void NodeWriter::finish() {
  for (const Function &F : W.M) {
    const DISubprogram *Subprogram = F.getSubprogram();
    if (!NonSemantic || !Subprogram || F.isDeclaration() ||
        (F.getCallingConv() != CallingConv::SPIR_KERNEL &&
         !Subprogram->isMainSubprogram()))
      continue;
    const DICompileUnit &Unit = *Subprogram->getUnit();
    emit(Opcode::DebugEntryPoint,
         {write(*Subprogram), write(Unit), string(Unit.getProducer()),
          string(Unit.getFlags())});
  }
  if (!Extended && !FirstUnit->getProducer().empty()) {
    constexpr size_t MaxProducerBytes = 4096;
    StringRef Producer = FirstUnit->getProducer().take_front(MaxProducerBytes);
    std::string Note = (ProducerPrefix + Producer.split('\0').first).str();
    // OpModuleProcessed alone is no reason to ask for SPIR-V 1.1.
    if (W.B.version() >= Version::V1_1)
      W.B.emit(Section::Processes, Op::ModuleProcessed, Note);
    else
      string(Note);
  }
  Emitter::finish();
}

bool NodeWriter::hasModules() const {
  return Extended || W.Opts.allows(spv::Extension::SPV_INTEL_debug_module);
}

Word NodeWriter::language(const DICompileUnit &Unit) const {
  auto Kept = LanguageNumbers.find(&Unit);
  if (Kept != LanguageNumbers.end() &&
      (NonSemantic || !Strict ||
       spv::lookup(spv::SourceLanguage(Kept->second))))
    return Kept->second;
  return encodeLanguage(languageOf(Unit), Extended);
}

Id NodeWriter::writeUnit(const DICompileUnit &Unit) {
  Id Source = fullSource(Unit.getFile());
  // These two describe the module as a whole.
  if (NonSemantic && &Unit == FirstUnit) {
    emit(Opcode::DebugBuildIdentifier, {string(std::to_string(Unit.getDWOId())),
                                        number(IdentifierMayRepeat)});
    emit(Opcode::DebugStoragePath, {string(Unit.getSplitDebugFilename())});
  }
  Words Operands = {number(FormatVersion), number(W.M.getDwarfVersion()),
                    Source, number(language(Unit))};
  if (Extended)
    Operands.push_back(string(Unit.getProducer()));
  return emit(Opcode::DebugCompilationUnit, Operands);
}

Id NodeWriter::writeSubprogram(const DISubprogram &Subprogram) {
  const DIScope *Scope = Subprogram.getScope();
  if (Subprogram.getUnit() && (!Scope || isa<DIFile>(Scope)))
    Scope = Subprogram.getUnit();
  Word Flags = flags(Subprogram.getFlags(), Scope) |
               (Subprogram.isLocalToUnit() ? flag::Local : 0) |
               (Subprogram.isDefinition() ? flag::Definition : 0) |
               (Subprogram.isOptimized() ? flag::Optimized : 0);
  Words Operands = {string(Subprogram.getName()),
                    find(Subprogram.getType()),
                    source(Subprogram.getFile()),
                    number(Subprogram.getLine()),
                    number(0),
                    scope(Scope),
                    string(Subprogram.getLinkageName()),
                    number(Flags)};
  Id Declaration =
      Subprogram.isDefinition() ? find(Subprogram.getDeclaration()) : 0;
  if (!Missing.empty())
    return 0;
  if (!Operands[1])
    Operands[1] = writeFunctionType(nullptr);
  Leaders.push_back(&Subprogram);
  if (!Subprogram.isDefinition())
    return emit(Opcode::DebugFunctionDeclaration, Operands);

  Operands.push_back(number(Subprogram.getScopeLine()));
  if (!NonSemantic) {
    const Function *F = Functions.lookup(&Subprogram);
    Operands.push_back(F ? W.id(F) : none());
  }
  if (Declaration || !Strict)
    Operands.push_back(Declaration ? Declaration : none());
  if (Extended && !Subprogram.getTargetFuncName().empty())
    Operands.push_back(string(Subprogram.getTargetFuncName()));
  return emit(Opcode::DebugFunction, Operands);
}

Id NodeWriter::writeBlock(const DILexicalBlockBase &Block) {
  Id Source = source(Block.getFile());
  Id Parent = find(Block.getScope());
  if (!Parent)
    return 0;
  // Drivers refuse a non-semantic block on line 0.
  if (const auto *Plain = dyn_cast<DILexicalBlock>(&Block))
    return emit(Opcode::DebugLexicalBlock,
                {Source, number(std::max<Word>(Plain->getLine(), NonSemantic)),
                 number(Plain->getColumn()), Parent});
  // The validator does not count a discriminator as a scope, so a block
  // takes its place, and the discriminator follows as a note on it.
  if (Strict)
    Parent =
        emit(Opcode::DebugLexicalBlock, {Source, number(1), number(0), Parent});
  Word Number = number(cast<DILexicalBlockFile>(Block).getDiscriminator());
  Id Discriminator =
      emit(Opcode::DebugLexicalBlockDiscriminator, {Source, Number, Parent});
  return Strict ? Parent : Discriminator;
}

Id NodeWriter::writeNamespace(const DINamespace &Namespace) {
  Id Parent = scope(Namespace.getScope());
  if (!Missing.empty())
    return 0;
  Words Operands = {source(nullptr), number(0), number(0), Parent,
                    string(Namespace.getName())};
  if (Extended)
    Operands.push_back(W.id(
        ConstantInt::getBool(W.M.getContext(), Namespace.getExportSymbols())));
  return emit(Opcode::DebugLexicalBlock, Operands);
}

Id NodeWriter::writeModule(const DIModule &Module) {
  if (!hasModules())
    return 0;
  if (!Extended) {
    W.B.require(spv::Extension::SPV_INTEL_debug_module, "a source module");
    W.B.require(spv::Capability::DebugInfoModuleINTEL);
  }
  Id Source = source(Module.getFile());
  return emitIfReady(
      Extended ? Module200 : ModuleINTEL,
      {string(Module.getName()), Source, number(Module.getLineNo()),
       scope(Module.getScope()), string(Module.getConfigurationMacros()),
       string(Module.getIncludePath()), string(Module.getAPINotesFile()),
       number(Module.getIsDecl())});
}

Id NodeWriter::writeImport(const DIImportedEntity &Import) {
  const DINode *Entity = Import.getEntity();
  std::optional<Word> Tag = indexOf(ImportTags, Import.getTag());
  if (!Entity || !Tag)
    return 0;
  // With literal operands drivers need a word that the validator refuses. Only
  // the use of source modules, which it refuses too, is worth that.
  if (Strict && !NonSemantic) {
    const DINode *Owner = Entity;
    if (const auto *Variable = dyn_cast<DIVariable>(Entity))
      Owner = Variable->getScope();
    else if (isa<DIType, DISubprogram>(Entity))
      Owner = cast<DIScope>(Entity)->getScope();
    if (!hasModules() || !isa_and_nonnull<DIModule>(Owner))
      return 0;
  }
  Words Operands = {string(Import.getName()), number(*Tag),
                    source(Import.getFile()), operand(Entity),
                    number(Import.getLine()), number(0),
                    scope(Import.getScope())};
  if (!Missing.empty() || isNone(Operands[3]))
    return 0;
  if (!NonSemantic)
    Operands.insert(Operands.begin() + 2, 0);
  return emit(Opcode::DebugImportedEntity, Operands);
}

Id NodeWriter::writeInlinedAt(const DILocation &Location) {
  Id Scope = find(Location.getScope());
  Id Outer = find(Location.getInlinedAt());
  if (!Scope)
    return 0;
  Words Operands = {number(Location.getLine())};
  if (Extended)
    Operands.push_back(number(Location.getColumn()));
  Operands.push_back(Scope);
  if (Outer)
    Operands.push_back(Outer);
  return emitIfReady(Opcode::DebugInlinedAt, Operands);
}

Id NodeWriter::writeLocal(const DILocalVariable &Variable) {
  const DILocalScope *Scope = Variable.getScope();
  if (Strict)
    Scope = Scope->getNonLexicalBlockFileScope();
  // A declaration is no scope.
  if (const auto *Subprogram = dyn_cast<DISubprogram>(Scope);
      Subprogram && !Subprogram->isDefinition())
    return 0;
  Words Operands = {string(Variable.getName()),
                    type(Variable.getType()),
                    source(Variable.getFile()),
                    number(Variable.getLine()),
                    number(0),
                    find(Scope),
                    number(flags(Variable.getFlags()))};
  if (Variable.isParameter())
    Operands.push_back(argumentNumber(Variable.getArg()));
  return Operands[5] ? emitIfReady(Opcode::DebugLocalVariable, Operands) : 0;
}

Id NodeWriter::storageOf(const DIGlobalVariable &Variable) {
  auto [Global, Expr] = Globals.lookup(&Variable);
  if (Global)
    return isWholeVariable(Expr) ? constant(*Global) : 0;
  if (!Expr || !Expr->isConstant() || Expr->isFragment())
    return 0;
  Id Expression = Extended ? expression(*Expr) : 0;
  return Expression ? Expression : integer(Expr->getElement(1));
}

Id NodeWriter::writeGlobal(const DIGlobalVariable &Variable) {
  Word Flags = (Variable.isLocalToUnit() ? flag::Local : 0) |
               (Variable.isDefinition() ? flag::Definition : 0);
  Words Operands = {string(Variable.getName()),
                    type(Variable.getType()),
                    source(Variable.getFile()),
                    number(Variable.getLine()),
                    number(0),
                    scope(Variable.getScope()),
                    string(Variable.getLinkageName())};
  const DIDerivedType *Member = Variable.getStaticDataMemberDeclaration();
  if (Member && !is_contained({dwarf::DW_TAG_member, dwarf::DW_TAG_variable},
                              Member->getTag()))
    Member = nullptr;
  Id Declaration = find(Member);
  if (!Missing.empty())
    return 0;
  Id Storage = storageOf(Variable);
  Operands.append({Storage ? Storage : none(), number(Flags)});
  if (Declaration && !isNone(Declaration))
    Operands.push_back(Declaration);
  return emit(Opcode::DebugGlobalVariable, Operands);
}

} // namespace spirv_bridge::debug
