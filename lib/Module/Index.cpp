// The pass over a module, and the questions about one id.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/Index.h"
#include "Binary/Constructors.h"

#include <algorithm>
#include <utility>

namespace spirv_bridge::spv {

Word AppliedDecoration::operator[](unsigned Index) const {
  if (Index >= Operands.size())
    throw Failure("the decoration " + nameOf(Kind) + " lacks an operand");
  return Operands[Index];
}

std::string_view AppliedDecoration::string(unsigned Index) const {
  (*this)[Index];
  return readString(Operands.subspan(Index));
}

void sortDecorations(std::vector<AppliedDecoration> &All) {
  // NoMember wraps round to 0, and the operands' address keeps the order.
  auto Key = [](const AppliedDecoration &D) {
    return std::pair(uint64_t(D.Target) << 32 | Word(D.Member + 1),
                     D.Operands.data());
  };
  // After the first time, only those that were added since are out of order.
  auto Rest = std::ranges::is_sorted_until(All, {}, Key);
  std::ranges::sort(Rest, All.end(), {}, Key);
  std::vector<AppliedDecoration> Merged(All.size());
  std::ranges::merge(All.begin(), Rest, Rest, All.end(), Merged.begin(), {},
                     Key, Key);
  All = std::move(Merged);
}

Index::Index(std::string_view Bytes)
    : Binary(Bytes), Slots(Binary), IdLimit(Binary.idBound()) {
  Instruction Inst = *Binary.begin();
  try {
    readUnits(Inst);
  } catch (const Failure &Cause) {
    Binary.fail(Inst, Cause.what());
  }
  placeDecorations();
  applyGroups();
  listSymbols();
}

Index::Slot &Index::addSlot(Id Name) {
  if (Name == 0 || Name >= IdLimit) {
    if (Name == 0 || Name >= BinaryModule::MaxIdBound)
      throw Failure("id " + std::to_string(Name) +
                    " is not between 0 and the limit of " +
                    std::to_string(BinaryModule::MaxIdBound));
    IdLimit = Name + 1;
  }
  return Slots[Name];
}

void Index::define(Id Name, Instruction Inst) {
  Slot &Entry = addSlot(Name);
  if (Entry.Definition)
    throw Failure("id " + std::to_string(Name) + " is defined twice");
  Entry.Definition = offsetOf(Inst);
  Entry.Unit = Units.size();
}

/// Inst is left at the instruction that is to blame for a Failure.
void Index::readUnits(Instruction &Inst) {
  Instruction Line;
  for (const Instruction End = *Binary.end(); Inst != End; Inst = Inst.next()) {
    const Op Opcode = Inst.opcode();
    const Token *Known = lookup(Opcode);
    if (Known && !Known->HasResult) {
      if (Opcode == Op::Line || Opcode == Op::NoLine)
        Line = Opcode == Op::Line ? Inst : Instruction();
      else if (!continuesDeclaration(Opcode))
        readStatement(Inst);
      else if (!Units.empty() && Units.back().End == Inst)
        Units.back().End = Inst.next();
      continue;
    }
    Unit &New = Units.emplace_back(Unit{{Inst, Inst.next()}});
    if (Known)
      define(New.Result = Inst[1 + Known->HasResultType], Inst);
    if (Opcode == Op::ExtInstImport)
      Sets[New.Result] = parseInstructionSet(Inst.string(2));
    if (Opcode == Op::Function) {
      New.Line = std::exchange(Line, {});
      readFunction(Inst);
      New.End = Inst.next();
    }
  }
}

/// Moves Inst from an OpFunction to its OpFunctionEnd.
void Index::readFunction(Instruction &Inst) {
  for (const Instruction End = *Binary.end(); Inst.next() != End;) {
    Inst = Inst.next();
    const Op Opcode = Inst.opcode();
    if (Opcode == Op::FunctionEnd)
      return;
    if (Opcode == Op::Function)
      throw Failure("the function before this one has no end");
    const Token *Known = lookup(Opcode);
    if (!Known || !Known->HasResult)
      continue;
    // Producers give this one a result of its own, that of the instruction
    // before it, or none.
    if (Opcode == Op::CompositeConstructContinuedINTEL &&
        (Inst.size() < 3 || find(Inst[2]) || !find(Inst[1]) ||
         !isType(find(Inst[1]).token())))
      continue;
    define(Inst[1 + Known->HasResultType], Inst);
  }
  throw Failure("the module ends inside a function");
}

void Index::readStatement(Instruction Inst) {
  const Op Opcode = Inst.opcode();
  switch (Opcode) {
  case Op::Nop:
    return;
  case Op::Name:
    Inst.string(2);
    addSlot(Inst[1]).Name = offsetOf(Inst);
    break;
  case Op::Decorate:
  case Op::DecorateId:
  case Op::DecorateString:
    addSlot(Inst[1]);
    Decorations.push_back({Inst[1], AppliedDecoration::NoMember,
                           Decoration(Inst[2]), Opcode,
                           Inst.from(2).subspan(1)});
    break;
  case Op::MemberDecorate:
  case Op::MemberDecorateString:
  case Op::MemberDecorateIdEXT:
    addSlot(Inst[1]);
    Decorations.push_back({Inst[1], Inst[2], Decoration(Inst[3]), Opcode,
                           Inst.from(3).subspan(1)});
    break;
  case Op::EntryPoint:
    Inst.string(3);
    EntryPoints.push_back(Inst);
    break;
  case Op::MemoryModel:
    AddressBits =
        AddressingModel(Inst[1]) == AddressingModel::Physical32 ? 32 : 64;
    break;
  case Op::FunctionEnd:
    throw Failure("there is no function to end");
  default:
    break;
  }
  Statements.push_back(Inst);
}

void Index::placeDecorations() {
  sortDecorations(Decorations);
  for (size_t Place = Decorations.size(); Place; --Place)
    Slots[Decorations[Place - 1].Target].FirstDecoration = Place;
}

void Index::applyGroups() {
  // A few words can ask for a great many decorations.
  const size_t Allowance = (1 << 20) + 16 * Binary.words().size();
  std::vector<AppliedDecoration> Added;
  auto Apply = [&](Instruction Inst) {
    if (definition(Inst[1]).opcode() != Op::DecorationGroup)
      throw Failure("id " + std::to_string(Inst[1]) +
                    " is not a decoration group");
    const std::span<const AppliedDecoration> Group = allDecorations(Inst[1]);
    const bool ToMembers = Inst.opcode() == Op::GroupMemberDecorate;
    for (unsigned Place = 2; Place < Inst.size(); Place += 1 + ToMembers) {
      addSlot(Inst[Place]);
      if (Added.size() + Group.size() > Allowance)
        throw Failure("the module expands out of all proportion to its size");
      for (AppliedDecoration D : Group) {
        D.Target = Inst[Place];
        D.Member = ToMembers ? Inst[Place + 1] : AppliedDecoration::NoMember;
        Added.push_back(D);
      }
    }
  };
  for (const Instruction Inst : Statements)
    if (appliesGroup(Inst.opcode()))
      locate(Inst, [&] { Apply(Inst); });
  if (Added.empty())
    return;
  Decorations.insert(Decorations.end(), Added.begin(), Added.end());
  placeDecorations();
}

void Index::listSymbols() {
  for (const Unit &Each : Units)
    if (Each.opcode() == Op::Function || isVariable(Each.opcode()))
      locate(Each.First, [&] {
        if (const std::optional<Symbol> Found = linkage(Each.Result))
          Symbols.push_back(*Found);
      });
  std::ranges::sort(Symbols, {}, [&](const Symbol &Each) {
    return std::pair(Each.Name, unitOf(Each.Target));
  });
}

std::vector<Instruction> Index::startAndEndKernels() const {
  std::set<Id> ByMode;
  for (const Instruction Inst : Statements)
    if (isExecutionMode(Inst.opcode()) && Inst.size() > 2 &&
        (ExecutionMode(Inst[2]) == ExecutionMode::Initializer ||
         ExecutionMode(Inst[2]) == ExecutionMode::Finalizer))
      ByMode.insert(Inst[1]);
  std::vector<Instruction> Found;
  for (const Instruction Entry : EntryPoints)
    if (ByMode.contains(Entry[2]) || isInitializerName(Entry.string(3)) ||
        Entry.string(3).starts_with(FinalizerPrefix))
      Found.push_back(Entry);
  return Found;
}

std::span<const Symbol> Index::symbols(std::string_view Name) const {
  return std::ranges::equal_range(Symbols, Name, {}, &Symbol::Name);
}

Instruction Index::definition(Id Name) const {
  const Instruction Found = find(Name);
  if (!Found)
    throw Failure("id " + std::to_string(Name) + " is not defined");
  return Found;
}

std::string_view Index::name(Id Name) const {
  const Instruction Named = at(Slots.lookup(Name).Name);
  return Named ? Named.string(2) : "";
}

std::span<const AppliedDecoration> Index::allDecorations(Id Name) const {
  const uint32_t First = Slots.lookup(Name).FirstDecoration;
  if (!First)
    return {};
  // Most runs are short, so the search widens from the start.
  const auto Rest = std::span(Decorations).subspan(First - 1);
  size_t Bound = 1;
  while (Bound < Rest.size() && Rest[Bound].Target == Name)
    Bound *= 2;
  return {Rest.begin(),
          std::ranges::partition_point(
              Rest.first(std::min(Bound, Rest.size())),
              [&](const AppliedDecoration &D) { return D.Target == Name; })};
}

const AppliedDecoration *Index::decoration(Id Name, Decoration Kind) const {
  for (const AppliedDecoration &D : allDecorations(Name))
    if (D.Kind == Kind && D.Member == AppliedDecoration::NoMember)
      return &D;
  return nullptr;
}

bool Index::hasAttribute(Id Parameter,
                         FunctionParameterAttribute Wanted) const {
  return std::ranges::any_of(
      allDecorations(Parameter), [&](const AppliedDecoration &D) {
        return D.Kind == Decoration::FuncParamAttr && D[0] == Word(Wanted);
      });
}

std::optional<Symbol> Index::linkage(Id Name) const {
  const AppliedDecoration *D = decoration(Name, Decoration::LinkageAttributes);
  if (!D)
    return std::nullopt;
  const std::string_view Text = D->string();
  const auto Kind = LinkageType((*D)[wordsOf(Text)]);
  // Some producers spell out internal linkage with a number of their own.
  return lookup(Kind) ? std::optional(Symbol{Text, Name, Kind}) : std::nullopt;
}

std::string_view Index::symbolName(Id Name) const {
  const AppliedDecoration *D = decoration(Name, Decoration::LinkageAttributes);
  return D ? D->string() : name(Name);
}

bool Index::isDefinition(Id Name) const {
  const Instruction Inst = definition(Name);
  if (Inst.opcode() == Op::Function) {
    for (const Instruction Each : *unitOf(Name))
      if (Each.opcode() == Op::Label)
        return true;
    return false;
  }
  const std::optional<Symbol> Linkage = linkage(Name);
  return isVariable(Inst.opcode()) && !decoration(Name, Decoration::BuiltIn) &&
         (!Linkage || Linkage->Kind != LinkageType::Import ||
          initializerOf(Inst));
}

Id Index::definitionOfImport(Id Name) const {
  if (const std::optional<Symbol> Own = linkage(Name);
      Own && Own->Kind == LinkageType::Import && !Own->Name.empty())
    for (const Symbol &Other : symbols(Own->Name))
      if (Other.Kind != LinkageType::Import)
        return Other.Target;
  return 0;
}

std::optional<uint64_t> Index::constant(Id Name) const {
  if (!is(Name, Op::Constant))
    return std::nullopt;
  const Instruction Inst = find(Name);
  return Inst[3] | (Inst.size() > 4 ? uint64_t(Inst[4]) << 32 : 0);
}

std::vector<Id> Index::constituents(Id Name) const {
  Instruction Inst = definition(Name);
  std::span<const Id> Some = Inst.from(2 + Inst.token().HasResultType);
  std::vector<Id> All(Some.begin(), Some.end());
  for (Inst = Inst.next();
       Inst != *Binary.end() && continuesDeclaration(Inst.opcode());
       Inst = Inst.next())
    All.insert(All.end(), Inst.from(1).begin(), Inst.from(1).end());
  return All;
}

std::vector<Instruction> Index::parameters(Id Function) const {
  if (definition(Function).opcode() != Op::Function)
    throw Failure("id " + std::to_string(Function) + " is not a function");
  std::vector<Instruction> Found;
  for (const Instruction Inst : *unitOf(Function)) {
    if (Inst.opcode() == Op::Label)
      break;
    if (Inst.opcode() == Op::FunctionParameter)
      Found.push_back(Inst);
  }
  return Found;
}

Id Index::pointee(Id Type) const {
  return is(Type, Op::TypePointer) ? find(Type)[3] : 0;
}

Id Index::heldType(Instruction Variable) const {
  if (Variable.opcode() == Op::Variable)
    return pointee(Variable[1]);
  return Variable.size() > 4 ? Variable[4] : 0;
}

InstructionSet Index::instructionSet(Id Import) const {
  const auto Found = Sets.find(Import);
  return Found == Sets.end() ? InstructionSet::Unknown : Found->second;
}

bool Index::isNote(Instruction Inst) const {
  const Id Import = isExtended(Inst.opcode())            ? Inst[3]
                    : Inst.opcode() == Op::ExtInstImport ? Inst[1]
                                                         : 0;
  return Import && instructionSet(Import) >= InstructionSet::OldDebug;
}

DebugInst Index::decode(Instruction Inst) const {
  if (!Inst || !isExtended(Inst.opcode()) ||
      Inst.size() < DebugInst::FirstOperand)
    return {};
  const InstructionSet Set = instructionSet(Inst[3]);
  if (Set < InstructionSet::LegacyDebug || Set > InstructionSet::ShaderDebug200)
    return {};
  return {Inst, Set};
}

} // namespace spirv_bridge::spv
