// Finds what some kernels reach, and makes a module of it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/Slicer.h"

#include <algorithm>
#include <utility>

namespace spirv_bridge::spv {
namespace {

bool isFunctionOrVariable(Instruction Inst) {
  return Inst && (Inst.opcode() == Op::Function || isVariable(Inst.opcode()));
}

} // namespace

class Slicer::Closure {
public:
  Closure(const Slicer &Whole, Notes WithNotes)
      : Whole(Whole), Module(Whole.Module), Result(Module, WithNotes) {}

  void keep(Instruction Inst);
  void reach(Id Name);
  void keepKernel(std::string_view Name) {
    for (const Instruction Mention : Whole.mentionsOf(Name))
      keep(Mention);
  }
  ModuleSlice finish();

private:
  bool isDropped(Instruction Inst) const {
    return Result.WithNotes == Notes::Drop && Module.isNote(Inst);
  }
  void keepLinked(Id Name, bool (*IsWanted)(Op));
  void keepStrings(std::string_view Name);
  void followStatement(Instruction Inst);
  void followSymbol(Id Name);
  void follow(const Unit &Owner, Instruction Inst);

  const Slicer &Whole;
  const Index &Module;
  /// A unit, or else a statement.
  std::vector<std::pair<const Unit *, Instruction>> Pending;
  ModuleSlice Result;
};

/// Inst is a statement, or starts a unit.
void Slicer::Closure::keep(Instruction Inst) {
  if (Result.Kept.contains(Inst.data()) || isDropped(Inst))
    return;
  Result.Kept.insert(Inst.data());
  const Token *Known = lookup(Inst.opcode());
  const Unit *Own = nullptr;
  if (!Known)
    Own = &*std::ranges::lower_bound(
        Module.units(), Inst.data(), {},
        [](const Unit &Each) { return Each.First.data(); });
  else if (Known->HasResult)
    Own = Module.unitOf(Inst.result());
  Pending.emplace_back(Own, Inst);
}

void Slicer::Closure::reach(Id Name) {
  if (const Unit *Owner = Module.unitOf(Name))
    keep(Owner->First);
}

void Slicer::Closure::keepLinked(Id Name, bool (*IsWanted)(Op)) {
  for (uint32_t Next = Whole.LastLinks.lookup(Name); Next;) {
    const Link &Said = Whole.Links[Next - 1];
    if (IsWanted(Said.Inst.opcode()))
      keep(Said.Inst);
    Next = Said.Previous;
  }
}

void Slicer::Closure::keepStrings(std::string_view Name) {
  for (const Instruction Mention : Whole.mentionsOf(Name))
    if (Mention.opcode() == Op::String)
      keep(Mention);
}

void Slicer::Closure::followStatement(Instruction Inst) {
  if (Inst.opcode() == Op::EntryPoint) {
    keepStrings(Inst.string(3));
    keepLinked(Inst[2], isExecutionMode);
  }
  // These list more than the slice may use.
  if (Inst.opcode() == Op::EntryPoint || appliesGroup(Inst.opcode()))
    return reach(subjectOf(Inst));
  Module.forEachId(Inst, [&](Id Name) { reach(Name); });
}

void Slicer::Closure::followSymbol(Id Name) {
  keepStrings(Module.symbolName(Name));
  keepStrings(Module.name(Name));
  reach(Module.definitionOfImport(Name));
}

void Slicer::Closure::follow(const Unit &Owner, Instruction Inst) {
  if (isDropped(Inst))
    return;
  const bool IsDescription = Inst == Owner.First && Module.decode(Inst);
  Module.forEachId(Inst, [&](Id Name) {
    const Instruction Defined = Module.find(Name);
    if (Defined == Inst)
      return keepLinked(Name, [](Op Opcode) {
        return Opcode != Op::EntryPoint && !isExecutionMode(Opcode);
      });
    // What describes a function or a variable does not keep it alive.
    if (!Defined || Module.unitOf(Name) == &Owner ||
        (IsDescription && isFunctionOrVariable(Defined)))
      return;
    reach(Name);
    // A kernel that is enqueued must stay one, with its wrapper if it has one.
    if (Defined.opcode() == Op::Function && Inst.opcode() != Op::FunctionCall &&
        !isExtended(Inst.opcode())) {
      keepLinked(Name, [](Op Opcode) { return Opcode == Op::EntryPoint; });
      keepKernel(Module.symbolName(Name));
    }
  });
  if (Inst == Owner.First && isFunctionOrVariable(Inst))
    followSymbol(Owner.Result);
}

ModuleSlice Slicer::Closure::finish() {
  while (!Pending.empty()) {
    const auto [Own, First] = Pending.back();
    Pending.pop_back();
    if (!Own) {
      Result.Runs.push_back({First, First.next()});
      Module.locate(First, [&, First = First] { followStatement(First); });
      continue;
    }
    Result.Runs.push_back(*Own);
    Result.Units.push_back(Own);
    for (const Instruction Inst : *Own)
      Module.locate(Inst, [&, Own = Own] { follow(*Own, Inst); });
  }
  std::ranges::sort(Result.Units);
  std::ranges::sort(Result.Runs, {},
                    [](const Run &Each) { return Each.First.data(); });
  return std::move(Result);
}

std::span<const Instruction> Slicer::mentionsOf(std::string_view Name) const {
  const auto Found = Mentions.find(Name);
  if (Name.empty() || Found == Mentions.end())
    return {};
  return Found->second;
}

bool Slicer::hasKernel(std::string_view Name) const {
  return std::ranges::any_of(mentionsOf(Name), [](Instruction Mention) {
    return Mention.opcode() == Op::EntryPoint;
  });
}

ModuleSlice Slicer::cut(std::span<const std::string_view> Kernels,
                        Notes WithNotes, std::span<const Id> Roots) const {
  Closure Wanted(*this, WithNotes);
  for (const Instruction Inst : Common)
    Module.locate(Inst, [&] { Wanted.keep(Inst); });
  for (const std::span<const Id> Ids : {Roots, std::span(StartAndEndLists)})
    for (const Id Name : Ids)
      Wanted.reach(Name);
  for (const std::string_view Name : Kernels)
    Wanted.keepKernel(Name);
  return Wanted.finish();
}

ModuleSlice Slicer::reachedFrom(Id Function) const {
  Closure Wanted(*this, Notes::Drop);
  Wanted.reach(Function);
  return Wanted.finish();
}

bool ModuleSlice::has(Id Name) const {
  const Unit *Owner = Module->unitOf(Name);
  return Owner && Kept.contains(Owner->First.data()) &&
         (WithNotes == Notes::Keep || !Module->isNote(Module->find(Name)));
}

class ModuleSlice::Writer {
public:
  Writer(const ModuleSlice &Part, const Declarations *Declared)
      : Out(Part.Module->binary()), Part(Part), Module(*Part.Module),
        Declared(Declared), Bound(Module.idLimit()) {}

  std::vector<Word> run(bool InPlace) {
    if (Declared)
      for (const Capability Each : Declared->Capabilities)
        Out.write(Op::Capability, Each);
    for (const Run &Each : Part.Runs) {
      if (InPlace)
        Out.Words.resize(Each.First.data() - Module.binary().words().data(),
                         firstWord(Op::Nop, 1));
      if (!InPlace && Module.decode(Each.First))
        writeDescription(Each.First);
      else
        for (const Instruction Inst : Each)
          Module.locate(Inst, [&] { write(Inst); });
    }
    if (InPlace)
      Out.Words.resize(Module.binary().words().size(), firstWord(Op::Nop, 1));
    Out.Words[3] = Bound;
    return std::move(Out.Words);
  }

private:
  void write(Instruction Inst) {
    const Op Opcode = Inst.opcode();
    if (Declared && (Opcode == Op::Capability ||
                     (Opcode == Op::Extension &&
                      !Declared->Extensions.contains(Inst.string(1)))))
      return;
    if (Part.WithNotes == Notes::Keep || !Module.isNote(Inst))
      copyListing(Inst, IsKept, Out);
  }

  /// DebugInfoNone stands for the functions and variables that are left out.
  void writeDescription(Instruction Inst) {
    std::vector<Word> Words(Inst.data(), Inst.next().data());
    Module.forEachId(Inst, [&](const Word &Name) {
      if (!isFunctionOrVariable(Module.find(Name)) || Part.has(Name))
        return;
      Id &None = Nones[Inst[3]];
      if (!None)
        Out.write(Op::ExtInst, Inst[1], None = Bound++, Inst[3],
                  ShaderDebug::DebugInfoNone);
      Words[&Name - Inst.data()] = None;
    });
    Out.append(Words);
  }

  Encoder Out;
  const ModuleSlice &Part;
  const Index &Module;
  const Declarations *const Declared;
  const std::function<bool(Id)> IsKept = [this](Id Name) {
    return Part.has(Name);
  };
  Id Bound;
  /// For each debug set.
  std::unordered_map<Id, Id> Nones;
};

std::vector<Word> ModuleSlice::words(const Declarations *Declared) const {
  return Writer(*this, Declared).run(/*InPlace=*/false);
}

std::vector<Word> ModuleSlice::wordsInPlace() const {
  return Writer(*this, nullptr).run(/*InPlace=*/true);
}

} // namespace spirv_bridge::spv
