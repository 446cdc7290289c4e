// The entry points of a linked module, and the records that go with them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/DeviceGlobals.h"
#include "Module/Linker.h"
#include "Module/Slicer.h"

#include <algorithm>

namespace spirv_bridge::spv {

/// A kernel goes with the definition of its name that it is, or wraps.
bool Linker::isKernelKept(Part &In, Instruction Entry) {
  for (const Symbol &Each : In.Module.symbols(Entry.string(3)))
    if (In.Module.isDefinition(Each.Target) &&
        In.fate(Each.Target) == Fate::Replaced)
      In.fate(Entry[2]) = Fate::Replaced;
  return In.fate(Entry[2]) != Fate::Replaced;
}

void Linker::copyKernels(Part &In) {
  std::unordered_map<Id, Id> Entries;
  for (const Instruction Entry : In.Module.entryPoints()) {
    if (!isKernelKept(In, Entry))
      continue;
    const Ref Function{&In, Entry[2]};
    std::string Name(Entry.string(3));
    Id &New = Entries[Function.Name];
    if (!New)
      New = In.Called.contains(Function.Name) ? writeWrapper(Function, Name)
                                              : map(Function);
    // Only those that run at the start or the end can still have one name.
    const auto Known = Symbols.find(Entry.string(3));
    bool IsTaken = Known != Symbols.end() && Known->second.Chosen.In != &In;
    for (; IsTaken || !KernelNames.insert(Name).second; IsTaken = false)
      Name = std::string(Entry.string(3)) + ".linked." +
             std::to_string(++Renamings);
    In.KernelNames[Entry.string(3)] = Name;
    Kernels.push_back({Entry[1], New, std::move(Name)});
  }
  for (const Instruction Inst : In.Module.statements())
    In.Module.locate(Inst, [&] {
      if (!isExecutionMode(Inst.opcode()) || !Entries.contains(Inst[1]))
        return;
      std::vector<Word> Words = renumber(In, Inst);
      Words[1] = Entries.at(Inst[1]);
      Sections[Modes].append(Words);
    });
}

/// An entry point may not be called, so a kernel that another module calls is
/// entered through a nameless function. Drivers know this shape.
Id Linker::writeWrapper(Ref Function, std::string_view Name) {
  const Instruction Header = Function.definition();
  const Id Wrapper = newId(), Void = map(Function.beside(Header[1]));
  Encoder &Out = Sections[Wrappers];
  Out.write(Op::Function, Void, Wrapper, Header[3],
            map(Function.beside(Header[4])));
  std::vector<Id> Arguments;
  for (const Instruction Each : Function.module().parameters(Function.Name)) {
    Arguments.push_back(newId());
    Out.write(Op::FunctionParameter, map(Function.beside(Each[1])),
              Arguments.back());
    copyDecorations(Function.beside(Each[2]), Arguments.back());
    if (const std::string_view Own = Function.module().name(Each[2]);
        !Own.empty())
      Sections[Names].write(Op::Name, Arguments.back(), Own);
  }
  Out.write(Op::Label, newId());
  Out.write(Op::FunctionCall, Void, newId(), map(Function), Arguments);
  Out.write(Op::Return);
  Out.write(Op::FunctionEnd);
  if (!Function.module().linkage(Function.Name))
    Sections[Annotations].write(Op::Decorate, map(Function),
                                Decoration::LinkageAttributes, Name,
                                LinkageType::Export);
  return Wrapper;
}

/// A record goes with its subject, and follows it to a new name. That name ends
/// the string, so fields that this release does not know are kept.
void Linker::copyRecords(Part &In) {
  auto Copy = [&](std::string_view Text, std::string_view Name) {
    const auto Found = In.GlobalNames.find(Name);
    if (Found == In.GlobalNames.end() ||
        In.fate(Found->second) == Fate::Replaced)
      return Id(0);
    std::string New(Text);
    if (const auto Renamed = In.NewNames.find(Found->second);
        Renamed != In.NewNames.end())
      New.replace(New.size() - Name.size(), Name.size(), Renamed->second);
    Sections[Records].write(Op::String, newId(), New);
    return map({&In, Found->second});
  };
  for (const Unit &Each : In.Module.units()) {
    if (Each.opcode() != Op::String)
      continue;
    const std::string_view Text = Each.First.string(2);
    if (const std::optional<DeviceGlobal> Record = DeviceGlobal::parse(Text))
      Copy(Text, Record->Name);
    if (requirementsVersion(Text) != RequirementsVersion)
      continue;
    const RequirementsEntry Entry = parseRequirements(Text);
    std::vector<uint32_t> Aspects = Entry.Aspects;
    for (const auto &Marks : {Entry.Declared, Entry.Used})
      for (const AspectMark &Mark : Marks.value_or(AspectMarks()))
        if (Mark.Number >= 0)
          Aspects.push_back(Mark.Number);
    Id Subject = 0;
    if (Entry.Kind == RequirementsEntry::Subject::Function) {
      Subject = Copy(Text, Entry.Name);
    } else if (Entry.Kind == RequirementsEntry::Subject::Type) {
      if (TypeRecords.insert(Text).second)
        Sections[Records].write(Op::String, newId(), Text);
    } else if (const auto Kept = In.KernelNames.find(Entry.Name);
               Kept != In.KernelNames.end()) {
      KernelRecords[Kept->second] =
          std::string(Text.substr(0, Text.size() - Entry.Name.size())) +
          Kept->second;
      if (const auto Known = Symbols.find(Entry.Name);
          Known != Symbols.end() && Known->second.Chosen.In == &In)
        Subject = map(Known->second.Chosen);
      Aspects = Entry.Aspects;
    }
    MarkedAspects[Subject] = std::move(Aspects);
  }
}

void Linker::finishKernels() {
  const Slicer Linked(bytesOf(assemble()));
  for (const Kernel &Each : Kernels) {
    std::string &Text = KernelRecords[Each.Name];
    RequirementsEntry Record = Text.empty()
                                   ? RequirementsEntry{.Name = Each.Name}
                                   : parseRequirements(Text);
    std::set<uint32_t> Aspects(Record.Aspects.begin(), Record.Aspects.end());
    const size_t Before = Aspects.size();
    std::vector<Id> Interface;
    const ModuleSlice Reached = Linked.reachedFrom(Each.Function);
    for (const Unit *Used : Reached.units()) {
      constexpr Word ListsAllVariables = 0x10400;
      if (isVariable(Used->opcode()) &&
          (Version >= ListsAllVariables ||
           Used->First[3] == Word(StorageClass::Input) ||
           Used->First[3] == Word(StorageClass::Output)))
        Interface.push_back(Used->Result);
      if (const auto Marked = MarkedAspects.find(Used->Result);
          Marked != MarkedAspects.end())
        Aspects.insert(Marked->second.begin(), Marked->second.end());
    }
    Sections[EntryPoints].write(Op::EntryPoint, Each.Model, Each.Function,
                                Each.Name, Interface);
    if (Aspects.size() != Before) {
      Record.Aspects.assign(Aspects.begin(), Aspects.end());
      Text = formatRequirements(Record);
    }
    if (!Text.empty())
      Sections[Records].write(Op::String, newId(), Text);
  }
}

std::vector<Word> Linker::withoutUnreached(std::span<const Word> Words) const {
  const Slicer Linked(bytesOf(Words));
  const Index &Module = Linked.index();
  std::vector<std::string_view> Names;
  for (const Kernel &Each : Kernels)
    Names.push_back(Each.Name);
  // The host may ask for these by name.
  std::vector<Id> Roots;
  for (const Unit &Each : Module.units())
    if ((isVariable(Each.opcode()) && Module.isDefinition(Each.Result) &&
         Each.First[3] != Word(StorageClass::Workgroup) &&
         (Module.linkage(Each.Result) ||
          !Module.decoration(Each.Result, Decoration::Constant))) ||
        Module.decoration(Each.Result, Decoration::ReferencedIndirectlyINTEL))
      Roots.push_back(Each.Result);
  return Linked.cut(Names, Notes::Keep, Roots).words();
}

} // namespace spirv_bridge::spv
