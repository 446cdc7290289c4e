// Finds what some kernels reach, and makes a module of it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reader/Slicer.h"
#include "Support/Failure.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::Id;
using spv::Op;
using spv::Word;

bool isLiteral(std::span<const spv::OperandInfo> Operands, size_t Index) {
  if (Operands.empty())
    return false;
  spv::Category Kind =
      spv::categoryOf(Operands[std::min(Index, Operands.size() - 1)].Kind);
  return Kind != spv::Category::Id && Kind != spv::Category::Composite;
}

/// Empty where any operand may be an id.
std::span<const spv::OperandInfo> operandsOf(debug::DebugInst Inst) {
  using enum debug::Opcode;
  // The Khronos translator has other layouts for these.
  if (Inst.isNonSemantic() ||
      is_contained({DebugImportedEntity, DebugTypeTemplateTemplateParameter,
                    DebugTypeTemplateParameterPack},
                   Inst.opcode()))
    return {};
  const spv::Token *Info = spv::lookup(spv::OpenCLDebug(Inst.opcode()));
  return Info ? Info->operands() : std::span<const spv::OperandInfo>();
}

} // namespace

class Slicer::Closure {
public:
  explicit Closure(const Slicer &Module) : Module(Module) {}

  void keep(spv::Instruction Inst) {
    if (Kept.insert(Inst.data()).second)
      Pending.push_back(Inst);
  }
  /// An import may be defined in the same module.
  void keepSymbol(StringRef Name) {
    for (spv::Instruction Mention : Module.mentionsOf(Name))
      keep(Mention);
  }
  void keepStrings(StringRef Name) {
    for (spv::Instruction Mention : Module.mentionsOf(Name))
      if (Mention.opcode() == Op::String)
        keep(Mention);
  }
  Slice finish();

private:
  void reach(Id Name);
  void follow(spv::Instruction Inst);
  void followDebugInfo(debug::DebugInst Inst);
  void followOperands(spv::Instruction Inst);

  const Slicer &Module;
  DenseSet<Id> Reached;
  DenseSet<const Word *> Kept;
  std::vector<spv::Instruction> Pending;
  Slice Result;
};

void Slicer::Closure::reach(Id Name) {
  if (Name >= Module.Ids.size() || !Reached.insert(Name).second)
    return;
  if (spv::Instruction Definition = Module.find(Name))
    keep(Definition);
  for (uint32_t Next = Module.Ids[Name].LastLink; Next;) {
    const Link &Said = Module.Links[Next - 1];
    keep(spv::Instruction(&Module.words()[Said.Offset]));
    Next = Said.Previous;
  }
}

/// Debug info keeps no function or variable alive.
void Slicer::Closure::followDebugInfo(debug::DebugInst Inst) {
  reach(Inst.Inst[1]);
  reach(Inst.id());
  std::span<const spv::OperandInfo> Operands = operandsOf(Inst);
  for (auto [Index, Name] : enumerate(Inst.from(0)))
    if (spv::Instruction Named = Module.find(Name);
        Named && !isLiteral(Operands, Index) && !isVariable(Named) &&
        Named.opcode() != Op::Function)
      reach(Name);
}

void Slicer::Closure::followOperands(spv::Instruction Inst) {
  spv::forEachOperand(Inst,
                      [&](spv::OperandKind Kind, std::span<const Word> Words) {
                        // Some producers give a constant where the grammar has
                        // a literal.
                        spv::Instruction Named = Module.find(Words[0]);
                        if (spv::categoryOf(Kind) == spv::Category::Id ||
                            (Named && Named.opcode() == Op::Constant &&
                             Inst.opcode() != Op::Constant))
                          reach(Words[0]);
                      });
}

void Slicer::Closure::follow(spv::Instruction Inst) {
  switch (Inst.opcode()) {
  case Op::EntryPoint:
    keepSymbol(Result.OtherEntryPoints.emplace_back(Inst.string(3)));
    keepStrings(StringRef(Inst.string(3)).split('.').first);
    // Its interface may list more than it uses.
    return reach(Inst[2]);
  case Op::Name:
    if (spv::Instruction Named = Module.find(Inst[1]);
        Named && Named.opcode() == Op::Function)
      keepStrings(Inst.string(2));
    [[fallthrough]];
  case Op::GroupDecorate:
  case Op::GroupMemberDecorate:
  case Op::Switch:
    return reach(Inst[1]);
  case Op::Decorate:
    if (spv::Decoration(Inst[2]) == spv::Decoration::LinkageAttributes)
      keepSymbol(Inst.string(3));
    break;
  case Op::ExtInst:
  case Op::ExtInstWithForwardRefsKHR: {
    if (debug::DebugInst Debug = Module.decode(Inst))
      return followDebugInfo(Debug);
    reach(Inst[1]);
    reach(Inst[2]);
    const spv::Token *Info = Module.setOf(Inst) == ExtInstSet::OpenCLStd
                                 ? spv::lookup(spv::OpenCLStd(Inst[4]))
                                 : nullptr;
    for (auto [Index, Name] : enumerate(Inst.from(5)))
      if (!Info || !isLiteral(Info->operands(), Index))
        reach(Name);
    return;
  }
  case Op::PredicatedLoadINTEL:
  case Op::PredicatedStoreINTEL:
    // The Khronos translator gives their memory operands as constants.
    if (!Module.Binary.isFromKhronos())
      break;
    [[fallthrough]];
  case Op::CompositeConstructContinuedINTEL:
    for (Id Name : Inst.from(1))
      reach(Name);
    return;
  default:
    break;
  }
  followOperands(Inst);
}

Slicer::Slice Slicer::Closure::finish() {
  const spv::Instruction End = *Module.Binary.end();
  while (!Pending.empty()) {
    spv::Instruction First = Pending.back(), Inst = First;
    Pending.pop_back();
    bool IsInFunction = First.opcode() == Op::Function;
    try {
      do {
        follow(Inst);
        IsInFunction &= Inst.opcode() != Op::FunctionEnd;
        Inst = Inst.next();
      } while (Inst != End &&
               (IsInFunction || spv::continuesDeclaration(Inst.opcode())));
    } catch (const Failure &Caught) {
      Module.Binary.fail(Inst, Caught.what());
    }
    Result.Runs.emplace_back(First.data(), Inst.data());
  }
  std::ranges::sort(Result.Runs, {}, &ArrayRef<Word>::data);
  return std::move(Result);
}

ArrayRef<spv::Instruction> Slicer::mentionsOf(StringRef Name) const {
  auto Found = Mentions.find(Name);
  if (Name.empty() || Found == Mentions.end())
    return {};
  return Found->second;
}

bool Slicer::hasEntryPoint(StringRef Name) const {
  return any_of(mentionsOf(Name), [](spv::Instruction Mention) {
    return Mention.opcode() == Op::EntryPoint;
  });
}

Slicer::Slice Slicer::slice(ArrayRef<std::string> Kernels) const {
  Closure Wanted(*this);
  for (spv::Instruction Inst : Common)
    Wanted.keep(Inst);
  for (StringRef Name : StartAndEndLists)
    Wanted.keepSymbol(Name);
  DenseSet<StringRef> Names;
  for (StringRef Name : Kernels)
    if (Names.insert(Name).second)
      Wanted.keepSymbol(Name);
  Slice Result = Wanted.finish();
  erase_if(Result.OtherEntryPoints,
           [&](StringRef Name) { return Names.contains(Name); });
  return Result;
}

std::vector<Word> Slicer::join(const Slice &Kept) const {
  std::vector<Word> Words = words().take_front(spv::HeaderWords);
  for (ArrayRef<Word> Run : Kept.Runs)
    append_range(Words, Run);
  return Words;
}

std::vector<Word> Slicer::joinInPlace(const Slice &Kept) const {
  constexpr Word Nop = 1 << 16 | Word(Op::Nop);
  std::vector<Word> Words = words().take_front(spv::HeaderWords);
  for (ArrayRef<Word> Run : Kept.Runs) {
    size_t Offset = Run.data() - words().data();
    assert(Offset >= Words.size() && "runs do not overlap");
    Words.resize(Offset, Nop);
    append_range(Words, Run);
  }
  Words.resize(words().size(), Nop);
  return Words;
}

} // namespace spirv_bridge
