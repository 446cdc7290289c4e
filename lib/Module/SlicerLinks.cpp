// Notes what a slice must keep with each id.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/DeviceGlobals.h"
#include "Binary/Producer.h"
#include "Binary/Requirements.h"
#include "Module/ArgumentTypes.h"
#include "Module/Slicer.h"

#include <algorithm>
#include <map>
#include <utility>

namespace spirv_bridge::spv {

Slicer::Slicer(std::string_view Bytes)
    : Module(Bytes), LastLinks(Module.binary()),
      Common(Module.startAndEndKernels()) {
  for (const Instruction Inst : Module.statements())
    Module.locate(Inst, [&] { linkStatement(Inst); });
  for (const Unit &Each : Module.units())
    Module.locate(Each.First, [&] { linkUnit(Each); });
  linkDebugInfo();
}

void Slicer::keepWith(Id Owner, Instruction Inst) {
  Links.push_back({Inst, LastLinks[Owner]});
  LastLinks[Owner] = Links.size();
}

void Slicer::linkStatement(Instruction Inst) {
  const Op Opcode = Inst.opcode();
  if (appliesGroup(Opcode)) {
    for (unsigned Place = 2; Place < Inst.size();
         Place += Opcode == Op::GroupDecorate ? 1 : 2)
      keepWith(Inst[Place], Inst);
    return;
  }
  const Id Subject = subjectOf(Inst);
  if (!Subject)
    return Common.push_back(Inst);
  keepWith(Subject, Inst);
  if (Opcode == Op::EntryPoint)
    Mentions[Inst.string(3)].push_back(Inst);
}

void Slicer::linkUnit(const Unit &Each) {
  const Instruction Inst = Each.First;
  if (!Each.Result || Each.opcode() == Op::ExtInstImport) {
    Common.push_back(Inst);
  } else if (Each.Line) {
    keepWith(Each.Result, Each.Line);
  } else if (Each.opcode() == Op::String) {
    linkString(Inst);
  } else if (isVariable(Each.opcode())) {
    if (const std::string_view Name = Module.symbolName(Each.Result);
        Name == "llvm.global_ctors" || Name == "llvm.global_dtors")
      StartAndEndLists.push_back(Each.Result);
  } else if (isExtended(Each.opcode()) &&
             Module.instructionSet(Inst[3]) == InstructionSet::AuxData) {
    keepWith(Inst[5], Inst);
  }
}

/// Nothing refers to the strings that stand in for metadata. In our own records
/// the subject's name ends the string.
void Slicer::linkString(Instruction Inst) {
  const std::string_view Text = Inst.string(2);
  auto MentionAtEnd = [&](const std::string &Name) {
    Mentions[Text.substr(Text.size() - Name.size())].push_back(Inst);
  };
  for (const ArgumentTypes &Said : readingsOf(Text))
    Mentions[Said.Kernel].push_back(Inst);
  // Any one of our strings shows who wrote the module.
  if (Text.starts_with(RecordPrefix) && !std::exchange(HasOwnString, true))
    Common.push_back(Inst);
  if (requirementsVersion(Text) == RequirementsVersion)
    if (const RequirementsEntry Entry = parseRequirements(Text);
        Entry.Kind != RequirementsEntry::Subject::Type)
      return MentionAtEnd(Entry.Name);
  if (const std::optional<DeviceGlobal> Record = DeviceGlobal::parse(Text))
    return MentionAtEnd(Record->Name);
  if (Text.starts_with(ProducerPrefix) || Text.starts_with(RecordPrefix))
    Common.push_back(Inst);
}

/// Debug info names its context, so a function's own must be linked to it. Of
/// what a compile unit lists, a slice has the part that it uses.
void Slicer::linkDebugInfo() {
  using enum DebugInst::Opcode;
  std::unordered_set<Id> LocalScopes, DescribedUnits;
  std::map<std::array<Word, 7>, Id> Composites;
  Id Source = 0;
  bool HasUnit = false;
  auto Is = [&](Id Name, DebugInst::Opcode Code) {
    return Module.decode(Module.find(Name)).is(Code);
  };
  for (const Unit &Each : Module.units()) {
    const DebugInst Inst = Module.decode(Each.First);
    if (!Inst)
      continue;
    auto KeepWith = [&](Id Owner) {
      if (Module.find(Owner) && !Is(Owner, DebugInfoNone))
        keepWith(Owner, Inst.Inst);
    };
    switch (Inst.opcode()) {
    case DebugCompilationUnit:
      if (std::exchange(HasUnit, true))
        break;
      [[fallthrough]];
    case DebugMacroDef:
    case DebugMacroUndef:
    case DebugBuildIdentifier:
    case DebugStoragePath:
      Common.push_back(Inst.Inst);
      break;
    case DebugSource:
      Source = Inst.id();
      [[fallthrough]];
    case DebugTypeTemplate:
      KeepWith(Inst.optional(0));
      break;
    case DebugSourceContinued:
      KeepWith(Source);
      break;
    case DebugEntryPoint:
      KeepWith(Inst.optional(0));
      // A unit takes its producer from the first.
      if (DescribedUnits.insert(Inst.optional(1)).second)
        KeepWith(Inst.optional(1));
      break;
    case DebugTypeComposite:
      for (const Id Member : Inst.from(9))
        KeepWith(Member);
      // This may be the definition for an earlier declaration.
      if (Inst.Set == InstructionSet::ShaderDebug100 && Inst.size() > 6)
        KeepWith(std::exchange(Composites[{Inst[0], Inst[1], Inst[2], Inst[3],
                                           Inst[4], Inst[5], Inst[6]}],
                               Inst.id()));
      break;
    case DebugFunctionDeclaration:
      if (Is(Inst.optional(5), DebugTypeComposite))
        KeepWith(Inst[5]);
      break;
    case DebugFunction:
      LocalScopes.insert(Inst.id());
      if (Module.is(Inst.optional(9), Op::Function))
        KeepWith(Inst[9]);
      break;
    case DebugLexicalBlock:
      // With a name, it is a namespace.
      if (Inst.size() > 4 && !LocalScopes.contains(Inst[3]))
        break;
      LocalScopes.insert(Inst.id());
      KeepWith(Inst.optional(3));
      break;
    case DebugLexicalBlockDiscriminator:
      LocalScopes.insert(Inst.id());
      KeepWith(Inst.optional(2));
      break;
    case DebugLocalVariable:
      KeepWith(Inst.optional(5));
      break;
    case DebugGlobalVariable:
      if (const Instruction Named = Module.find(Inst.optional(7));
          Named && isVariable(Named.opcode()))
        KeepWith(Inst[7]);
      if (LocalScopes.contains(Inst.optional(5)))
        KeepWith(Inst[5]);
      break;
    case DebugImportedEntity: {
      const unsigned Entity = Inst.importedSource() + 1;
      const Id Parent = Inst.optional(Entity + 3);
      KeepWith(LocalScopes.contains(Parent) ? Parent : Inst.optional(Entity));
      break;
    }
    default:
      break;
    }
  }
}

} // namespace spirv_bridge::spv
