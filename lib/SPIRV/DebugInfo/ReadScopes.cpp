// Reads compile units, functions, blocks, modules, imports and variables.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "DebugInfo/NodeReader.h"

#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace spirv_bridge::debug {

void NodeReader::addUnit(SourceLanguage Language, DIFile *File,
                         StringRef Producer, StringRef Flags,
                         DICompileUnit::DebugEmissionKind Kind) {
  if (Units.empty()) {
    if (DwarfVersion)
      R.M.setModuleFlag(Module::Max, "Dwarf Version", DwarfVersion);
    R.M.setModuleFlag(Module::Warning, "Debug Info Version",
                      uint32_t(DEBUG_METADATA_VERSION));
  }
  DICompileUnit *Unit = DICompileUnit::getDistinct(
      Context, Language, File ? File : DIFile::get(Context, "<unknown>", ""),
      Producer,
      /*IsOptimized=*/false, Flags, /*RuntimeVersion=*/0, SplitFile, Kind,
      nullptr, nullptr, nullptr, nullptr, nullptr, SplitId,
      /*SplitDebugInlining=*/true, /*DebugInfoForProfiling=*/false,
      DICompileUnit::DebugNameTableKind::Default, /*RangesBaseAddress=*/false,
      "", "");
  R.M.getOrInsertNamedMetadata("llvm.dbg.cu")->addOperand(Unit);
  Units.push_back({Unit});
}

NodeReader::Entry NodeReader::readUnit(DebugInst Inst) {
  if (Units.empty())
    DwarfVersion = number(Inst, 1);
  StringRef Producer = DefaultProducer, Flags;
  if (DebugInst EntryPoint = EntryPoints.lookup(Inst.id())) {
    Producer = text(EntryPoint[2]);
    Flags = text(EntryPoint[3]);
  }
  if (Inst.isExtended() && Inst.size() > 4)
    Producer = text(Inst[4]);
  Word Number = number(Inst, 3);
  std::optional<SourceLanguage> Language = decodeLanguage(Number);
  addUnit(Language.value_or(DW_LANG_OpenCL), file(Inst[2]), Producer, Flags,
          DICompileUnit::FullDebug);
  DICompileUnit *Unit = Units.back().Unit;
  if (!Language)
    LanguageNumbers.push_back(MDTuple::get(
        Context, {Unit, ConstantAsMetadata::get(R.B.getInt32(Number))}));
  return {Unit, nullptr, unsigned(Units.size() - 1)};
}

DISubprogram *NodeReader::inventSubprogram(const Function &F, DIFile *File,
                                           unsigned Line) {
  if (Units.empty())
    addUnit(DW_LANG_OpenCL, File, DefaultProducer, "",
            DICompileUnit::LineTablesOnly);
  auto *Type = DISubroutineType::get(Context, DINode::FlagZero, 0,
                                     MDTuple::get(Context, {}));
  return DISubprogram::getDistinct(
      Context, File, F.getName(), "", File, Line, Type, Line, nullptr, 0, 0,
      DINode::FlagZero, DISubprogram::SPFlagDefinition, Units.front().Unit);
}

NodeReader::Entry NodeReader::readFunction(DebugInst Inst) {
  Entry Parent = find(Inst[5]);
  Word Flags = number(Inst, 7);
  bool IsFunction = Inst.is(Opcode::DebugFunction);
  // Some producers list a method as a function without the flag, and others
  // leave the flag off their definitions.
  bool IsDefinition = IsFunction && ((Flags & flag::Definition) ||
                                     !isa_and_nonnull<DIType>(Parent.Node));
  auto *Type = IsDefinition ? nullptr : find<DISubroutineType>(Inst[1]);
  if (!Missing.empty())
    return {};

  constexpr unsigned TargetIndex = 10;
  DIFile *File = file(Inst[2]);
  unsigned Line = File ? number(Inst, 3) : 0;
  DINode::DIFlags LLVMFlags = decodeFlags(Flags);
  if (LLVMFlags & DINode::FlagLValueReference)
    LLVMFlags &= ~DINode::FlagRValueReference;
  TempDISubprogram Draft = DISubprogram::getTemporary(
      Context, innerScope(Parent), text(Inst[0]), text(Inst[6]), File, Line,
      Type, IsFunction ? number(Inst, 8) : Line, nullptr, 0, 0, LLVMFlags,
      DISubprogram::toSPFlags(
          Flags & flag::Local, IsDefinition, Flags & flag::Optimized,
          DISubprogram::SPFlagNonvirtual, EntryPoints.contains(Inst.id())),
      IsDefinition ? Units[Parent.Unit].Unit : nullptr,
      MDTuple::get(Context, {}), nullptr, nullptr, nullptr, nullptr,
      Inst.isExtended() ? text(Inst.optional(TargetIndex)) : "");
  DISubprogram *Subprogram = IsDefinition
                                 ? MDNode::replaceWithDistinct(std::move(Draft))
                                 : MDNode::replaceWithUniqued(std::move(Draft));
  Incomplete.push_back(Inst.id());
  if (!IsDefinition)
    return {Subprogram, nullptr, Parent.Unit};
  if (!Inst.isNonSemantic())
    if (auto *F = dyn_cast_or_null<Function>(constant(Inst.optional(9))))
      Subprograms.try_emplace(F, Subprogram);
  return {Subprogram, Subprogram, Parent.Unit};
}

void NodeReader::completeFunction(DebugInst Inst, DISubprogram &Subprogram) {
  if (MDTuple *Parameters = templateParameters(Inst.id())) {
    // DISubprogram has no setter for these.
    constexpr unsigned TemplateParamsOperand = 9;
    Subprogram.replaceOperandWith(TemplateParamsOperand, Parameters);
  }
  if (!Subprogram.isDefinition())
    return;
  auto *Type = walk<DISubroutineType>(Inst[1]);
  Subprogram.replaceType(
      Type ? Type
           : DISubroutineType::get(Context, DINode::FlagZero, 0,
                                   MDTuple::get(Context, {nullptr})));
  auto *Declaration =
      walk<DISubprogram>(Inst.optional(Inst.isNonSemantic() ? 9 : 10));
  if (Declaration && !Declaration->isDefinition())
    Subprogram.replaceDeclaration(Declaration);
}

NodeReader::Entry NodeReader::readBlock(DebugInst Inst) {
  Entry Result = find(Inst[3]);
  if (!Missing.empty())
    return {};
  if (Inst.size() > 4 && !(Result.Subprogram && text(Inst[4]).empty())) {
    bool IsInline = Inst.isExtended() && size(Inst.optional(5));
    return {
        DINamespace::get(Context, innerScope(Result), text(Inst[4]), IsInline),
        nullptr, Result.Unit};
  }
  auto *Parent = dyn_cast_or_null<DILocalScope>(Result.Node);
  if (!Parent || !Result.Subprogram)
    return {};
  ++Result.Depth;
  DIFile *File = file(Inst[0]);
  if (Id Discriminator = Discriminators.lookup(Inst.id()))
    Result.Node = DILexicalBlockFile::get(Context, Parent, File,
                                          number(decode(Discriminator), 1));
  else
    Result.Node =
        DILexicalBlock::getDistinct(Context, Parent, File, number(Inst, 1),
                                    number(Inst, 1) ? number(Inst, 2) : 0);
  return Result;
}

NodeReader::Entry NodeReader::readDiscriminator(DebugInst Inst) {
  Entry Result = find(Inst[2]);
  auto *Parent = dyn_cast_or_null<DILocalScope>(Result.Node);
  if (!Parent || !Result.Subprogram)
    return {};
  ++Result.Depth;
  Result.Node =
      DILexicalBlockFile::get(Context, Parent, file(Inst[0]), number(Inst, 1));
  return Result;
}

NodeReader::Entry NodeReader::readModule(DebugInst Inst) {
  Entry Parent = find(Inst[3]);
  if (!Missing.empty() || text(Inst[0]).empty())
    return {};
  return {DIModule::get(Context, file(Inst[1]), innerScope(Parent),
                        text(Inst[0]), text(Inst[4]), text(Inst[5]),
                        text(Inst[6]), number(Inst, 2), number(Inst, 7)),
          nullptr, Parent.Unit};
}

NodeReader::Entry NodeReader::readInlinedAt(DebugInst Inst) {
  unsigned ScopeIndex = Inst.isExtended() ? 2 : 1;
  Entry Scope = find(Inst[ScopeIndex]);
  Entry Outer = find(Inst.optional(ScopeIndex + 1));
  auto *Local = dyn_cast_or_null<DILocalScope>(Scope.Node);
  if (!Missing.empty() || !Local || !Scope.Subprogram)
    return {};
  auto *InlinedAt = dyn_cast_or_null<DILocation>(Outer.Node);
  Entry Result = InlinedAt ? Outer : Scope;
  ++Result.Depth;
  Result.Node = DILocation::getDistinct(Context, number(Inst, 0),
                                        Inst.isExtended() ? number(Inst, 1) : 0,
                                        Local, InlinedAt);
  return Result;
}

NodeReader::Entry NodeReader::readImport(DebugInst Inst) {
  unsigned Source = Inst.importedSource();
  auto *Entity = find<DINode>(Inst[Source + 1]);
  Entry Parent = find(Inst[Source + 4]);
  Word Tag = number(Inst, 1);
  auto *Scope = dyn_cast_or_null<DIScope>(Parent.Node);
  if (!Missing.empty() || !Entity || !Scope || Tag >= std::size(ImportTags) ||
      (isa<DILocalScope>(Scope) && !Parent.Subprogram))
    return {};
  DIFile *File = file(Inst[Source]);
  auto *Import =
      DIImportedEntity::get(Context, ImportTags[Tag], Scope, Entity, File,
                            File ? number(Inst, Source + 2) : 0, text(Inst[0]));
  if (Parent.Subprogram)
    Retained[Parent.Subprogram].push_back(Import);
  else
    Units[Parent.Unit].Imports.insert(Import);
  return {Import};
}

NodeReader::Entry NodeReader::readLocal(DebugInst Inst) {
  DIType *Type = knownType(Inst[1]);
  Entry Result = find(Inst[5]);
  auto *Scope = dyn_cast_or_null<DILocalScope>(Result.Node);
  if (!Missing.empty() || !Scope || !Result.Subprogram)
    return {};
  Word Position = 0;
  if (Inst.size() > 7)
    Position = HasLiteralArguments ? Inst[7] : number(Inst, 7);
  Result.Node = DILocalVariable::get(
      Context, Scope, text(Inst[0]), file(Inst[2]), number(Inst, 3),
      isa<DISubroutineType>(Type) ? knownType(0) : Type,
      isUInt<16>(Position) ? Position : 0, decodeFlags(number(Inst, 6)), 0,
      nullptr);
  countUse(Result.Depth);
  Retained[Result.Subprogram].push_back(Result.Node);
  return Result;
}

NodeReader::Entry NodeReader::readGlobal(DebugInst Inst) {
  DIType *Type = knownType(Inst[1]);
  Entry Parent = find(Inst[5]);
  auto *Member = find<DIDerivedType>(Inst.optional(9));
  if (!Missing.empty())
    return {};
  Word Flags = number(Inst, 8);
  auto *Variable = DIGlobalVariable::getDistinct(
      Context, dyn_cast_or_null<DIScope>(Parent.Node), text(Inst[0]),
      text(Inst[6]), file(Inst[2]), number(Inst, 3), Type, Flags & flag::Local,
      Flags & flag::Definition, Member, nullptr, 0, nullptr);

  DIExpression *Expr = expression(Inst[7]);
  if (const ConstantInt *Value = integer(Inst[7]))
    Expr = DIExpression::get(
        Context, {DW_OP_constu, Value->getZExtValue(), DW_OP_stack_value});
  if (!Expr || Expr->isFragment())
    Expr = DIExpression::get(Context, {});
  auto *Located = DIGlobalVariableExpression::get(Context, Variable, Expr);
  Units[Parent.Unit].Globals.insert(Located);
  if (auto *Global = dyn_cast_or_null<GlobalVariable>(constant(Inst[7])))
    Global->addDebugInfo(Located);
  return {Variable};
}

NodeReader::Entry NodeReader::readMacro(DebugInst Inst) {
  bool Defines = Inst.is(Opcode::DebugMacroDef);
  DebugInst Definition = Defines ? Inst : decode(Inst[2]);
  if (!Definition.is(Opcode::DebugMacroDef) || text(Definition[2]).empty())
    return {};
  Units.front().Macros.insert(DIMacro::get(
      Context, Defines ? DW_MACINFO_define : DW_MACINFO_undef, number(Inst, 1),
      text(Definition[2]), Defines ? text(Inst.optional(3)).ltrim() : ""));
  return {};
}

} // namespace spirv_bridge::debug
