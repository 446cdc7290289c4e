// Notes what a slice must keep with each id.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/Requirements.h"
#include "Reader/Read.h"
#include "Reader/Slicer.h"
#include "Support/Failure.h"

#include <map>

using namespace llvm;

namespace spirv_bridge {

using spv::Id;
using spv::Op;
using spv::Word;

Slicer::Slicer(StringRef Bytes) : Binary(Bytes) {
  Ids.resize(std::min<size_t>(Binary.idBound(), words().size()));
  spv::Instruction Line;
  bool IsInFunction = false;
  for (spv::Instruction Inst : Binary) {
    Op Opcode = Inst.opcode();
    if (IsInFunction) {
      IsInFunction = Opcode != Op::FunctionEnd;
      continue;
    }
    try {
      if (Opcode == Op::Line || Opcode == Op::NoLine)
        Line = Inst;
      else
        index(Inst);
      IsInFunction = Opcode == Op::Function;
      if (IsInFunction && Line)
        keepWith(Inst[2], std::exchange(Line, {}));
    } catch (const Failure &Caught) {
      Binary.fail(Inst, Caught.what());
    }
  }
  indexDebugInfo();
}

Slicer::Known &Slicer::add(Id Name) {
  checkId(Name);
  if (Name >= Ids.size())
    Ids.resize(Name + 1);
  return Ids[Name];
}

void Slicer::keepWith(Id Owner, spv::Instruction Inst) {
  Known &Entry = add(Owner);
  Links.push_back({offsetOf(Inst), Entry.LastLink});
  Entry.LastLink = Links.size();
}

spv::Instruction Slicer::find(Id Name) const {
  uint32_t Offset = Name < Ids.size() ? Ids[Name].Definition : 0;
  return spv::Instruction(Offset ? &words()[Offset] : nullptr);
}

ExtInstSet Slicer::setOf(spv::Instruction Extended) const {
  auto Found = find(Extended[3]) ? Sets.find(Extended[3]) : Sets.end();
  return Found == Sets.end() ? ExtInstSet::OtherNonSemantic : Found->second;
}

debug::DebugInst Slicer::decode(spv::Instruction Inst) const {
  if (!Inst || Inst.size() < debug::DebugInst::FirstOperand ||
      (Inst.opcode() != Op::ExtInst &&
       Inst.opcode() != Op::ExtInstWithForwardRefsKHR))
    return {};
  ExtInstSet Set = setOf(Inst);
  if (Set < ExtInstSet::LegacyDebug || Set > ExtInstSet::ShaderDebug200)
    return {};
  return {Inst, Set};
}

void Slicer::index(spv::Instruction Inst) {
  if (spv::continuesDeclaration(Inst.opcode()))
    return;
  if (Inst.token().HasResult) {
    Known &Entry = add(Inst.result());
    if (std::exchange(Entry.Definition, offsetOf(Inst)))
      fail("id " + Twine(Inst.result()) + " is defined twice");
  }
  switch (Inst.opcode()) {
  case Op::EntryPoint:
    Mentions[EntryPoints.emplace_back(Inst.string(3))].push_back(Inst);
    return keepWith(Inst[2], Inst);
  case Op::Decorate:
    if (spv::Decoration(Inst[2]) == spv::Decoration::LinkageAttributes)
      Mentions[Inst.string(3)].push_back(Inst);
    return keepWith(Inst[1], Inst);
  case Op::Name:
    if (is_contained(StartAndEndLists, StringRef(Inst.string(2))))
      Common.push_back(Inst);
    [[fallthrough]];
  case Op::DecorateId:
  case Op::DecorateString:
  case Op::MemberDecorate:
  case Op::MemberDecorateString:
  case Op::MemberDecorateIdEXT:
  case Op::ExecutionMode:
  case Op::ExecutionModeId:
    return keepWith(Inst[1], Inst);
  case Op::GroupDecorate:
  case Op::GroupMemberDecorate:
    for (unsigned Index = 2; Index < Inst.size();
         Index += Inst.opcode() == Op::GroupDecorate ? 1 : 2)
      keepWith(Inst[Index], Inst);
    return;
  case Op::String:
    return indexString(Inst);
  case Op::ExtInstImport:
    Sets[Inst[1]] = parseExtInstSet(Inst.string(2));
    return Common.push_back(Inst);
  case Op::ExtInst:
  case Op::ExtInstWithForwardRefsKHR:
    if (debug::DebugInst Debug = decode(Inst))
      DebugInfo.push_back(Debug);
    else if (setOf(Inst) == ExtInstSet::AuxData)
      keepWith(Inst[5], Inst);
    return;
  // The reader has no use for these.
  case Op::Nop:
  case Op::MemberName:
  case Op::SourceContinued:
  case Op::TypeForwardPointer:
    return;
  default:
    if (!Inst.token().HasResult)
      Common.push_back(Inst);
  }
}

/// Nothing refers to the strings that stand in for metadata.
void Slicer::indexString(spv::Instruction Inst) {
  StringRef Text = Inst.string(2);
  if (Text.starts_with(debug::ProducerPrefix)) {
    Common.push_back(Inst);
  } else if (Text.starts_with("kernel_arg_type")) {
    // The kernel's name follows the first dot, and may have dots itself.
    Mentions[Text.split('.').second.split('.').first].push_back(Inst);
  } else if (spv::requirementsVersion(Text) == spv::RequirementsVersion) {
    spv::RequirementsEntry Entry = spv::parseRequirements(Text);
    if (Entry.Kind == spv::RequirementsEntry::Subject::Type)
      Common.push_back(Inst);
    else
      Mentions[StringRef(Entry.Name).copy(NameStorage)].push_back(Inst);
  }
}

/// Debug info names its context, so a function's own must be linked to it. Of
/// what a compile unit lists, a slice has the part that it uses.
void Slicer::indexDebugInfo() {
  using debug::Opcode;
  DenseSet<Id> LocalScopes, DescribedUnits;
  std::map<std::array<Word, 7>, Id> Composites;
  Id Source = 0;
  bool HasUnit = false;
  for (debug::DebugInst Inst : std::exchange(DebugInfo, {})) {
    auto Is = [&](Id Name, Opcode Code) { return decode(find(Name)).is(Code); };
    auto KeepWith = [&](Id Owner) {
      if (find(Owner) && !Is(Owner, Opcode::DebugInfoNone))
        keepWith(Owner, Inst.Inst);
    };
    auto IsLocal = [&](Id Scope) {
      return find(Scope) && LocalScopes.contains(Scope);
    };
    switch (Inst.opcode()) {
    case Opcode::DebugCompilationUnit:
      if (std::exchange(HasUnit, true))
        break;
      [[fallthrough]];
    case Opcode::DebugMacroDef:
    case Opcode::DebugMacroUndef:
    case Opcode::DebugBuildIdentifier:
    case Opcode::DebugStoragePath:
      Common.push_back(Inst.Inst);
      break;
    case Opcode::DebugSource:
      Source = Inst.id();
      [[fallthrough]];
    case Opcode::DebugTypeTemplate:
      KeepWith(Inst.optional(0));
      break;
    case Opcode::DebugSourceContinued:
      KeepWith(Source);
      break;
    case Opcode::DebugEntryPoint:
      KeepWith(Inst.optional(0));
      // A unit takes its producer from the first.
      if (find(Inst.optional(1)) && DescribedUnits.insert(Inst[1]).second)
        KeepWith(Inst[1]);
      break;
    case Opcode::DebugTypeComposite:
      for (Id Member : Inst.from(9))
        KeepWith(Member);
      // This may be the definition for an earlier declaration.
      if (Inst.Set == ExtInstSet::ShaderDebug100 && Inst.size() > 6)
        KeepWith(std::exchange(Composites[{Inst[0], Inst[1], Inst[2], Inst[3],
                                           Inst[4], Inst[5], Inst[6]}],
                               Inst.id()));
      break;
    case Opcode::DebugFunctionDeclaration:
      if (Is(Inst.optional(5), Opcode::DebugTypeComposite))
        KeepWith(Inst[5]);
      break;
    case Opcode::DebugFunction:
      LocalScopes.insert(Inst.id());
      if (spv::Instruction F = find(Inst.optional(9));
          F && F.opcode() == Op::Function)
        KeepWith(Inst[9]);
      break;
    case Opcode::DebugLexicalBlock:
      // With a name, it is a namespace.
      if (Inst.size() > 4 && !IsLocal(Inst[3]))
        break;
      LocalScopes.insert(Inst.id());
      KeepWith(Inst.optional(3));
      break;
    case Opcode::DebugLexicalBlockDiscriminator:
      LocalScopes.insert(Inst.id());
      KeepWith(Inst.optional(2));
      break;
    case Opcode::DebugLocalVariable:
      KeepWith(Inst.optional(5));
      break;
    case Opcode::DebugGlobalVariable:
      if (isVariable(find(Inst.optional(7))))
        KeepWith(Inst[7]);
      if (IsLocal(Inst.optional(5)))
        KeepWith(Inst[5]);
      break;
    case Opcode::DebugImportedEntity: {
      unsigned Entity = Inst.importedSource() + 1;
      Id Parent = Inst.optional(Entity + 3);
      KeepWith(IsLocal(Parent) ? Parent : Inst.optional(Entity));
      break;
    }
    default:
      break;
    }
  }
}

} // namespace spirv_bridge
