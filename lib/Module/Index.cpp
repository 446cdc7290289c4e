// The pass over a module, and the questions about one id.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/Index.h"
#include "Binary/Constructors.h"

#include <algorithm>
#include <utility>

namespace spirv_bridge::spv {

[[gnu::noinline]] void Index::failId(Id Name, const char *Cause) {
  throw Failure("id " + std::to_string(Name) + Cause);
}

Word AppliedDecoration::operator[](unsigned Index) const {
  if (Index >= Operands.size())
    throw Failure("the " + nameOf(Kind) + " decoration of id " +
                  std::to_string(Target) + " has too few operands");
  return Operands[Index];
}

std::string_view AppliedDecoration::string(unsigned Index) const {
  (*this)[Index];
  return readString(Operands.subspan(Index));
}

Index::Index(std::string_view Bytes)
    : Binary(Bytes), Slots(Binary), IdLimit(std::max(Binary.idBound(), 1U)) {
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

void Index::raiseLimit(Id Name) {
  if (Name == 0 || Name >= BinaryModule::MaxIdBound)
    throw Failure("id " + std::to_string(Name) +
                  " is not between 0 and the limit of " +
                  std::to_string(BinaryModule::MaxIdBound));
  IdLimit = Name + 1;
}

[[gnu::always_inline]] inline void Index::define(Id Name, Instruction Inst) {
  Slot &Entry = addSlot(Name);
  if (Entry.Definition)
    failId(Name, " is defined twice");
  Entry.Definition = offsetOf(Inst);
  Entry.Unit = Units.size();
}

/// Inst is left at the instruction that is to blame for a Failure.
void Index::readUnits(Instruction &Inst) {
  Instruction Line;
  // Large tables make most of a module's ids constants, of four words or more.
  Units.reserve(std::min<size_t>(IdLimit, Binary.words().size() / 4));
  for (const Instruction End = *Binary.end(); Inst != End; Inst = Inst.next()) {
    const Op Opcode = Inst.opcode();
    if (Opcode == Op::Constant) {
      const Instruction Constant = Inst;
      const Id Name = Constant[2];
      Units.push_back({{Constant, Constant.next()}, Name});
      define(Name, Constant);
      continue;
    }
    const Token *Known = lookup(Opcode);
    if (Known && !Known->HasResult) {
      HasLines |= Opcode == Op::Line;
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
      New.Set = parseInstructionSet(Inst.string(2));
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
    const Token *Known = lookup(Opcode);
    if (!Known || !Known->HasResult) {
      HasLines |= Opcode == Op::Line;
      if (Opcode != Op::FunctionEnd)
        continue;
      if (Inst.size() != 1)
        throw Failure("the instruction takes no operands");
      return;
    }
    if (Opcode == Op::Function)
      throw Failure("the function before this one has no end");
    // Producers give this one a result of its own, that of the instruction
    // before it, or none.
    if (Opcode == Op::CompositeConstructContinuedINTEL &&
        (Inst.size() < 3 || find(Inst[2]) || !find(Inst[1]) ||
         !isType(find(Inst[1]))))
      continue;
    define(Inst[1 + Known->HasResultType], Inst);
    if (Known->HasResultType ? isConstant(Opcode) || isSharedVariable(Inst)
                             : Opcode != Op::Label && isType(*Known))
      Strays.push_back(Inst);
  }
  throw Failure("the module ends inside a function");
}

void Index::readStatement(Instruction Inst) {
  const Op Opcode = Inst.opcode();
  switch (Opcode) {
  case Op::Nop:
    return;
  case Op::Capability:
    Declared.Capabilities.push_back(Capability(Inst[1]));
    break;
  case Op::Extension:
    Declared.Extensions.insert(Inst.string(1));
    break;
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

/// Brings each target's decorations together: its own and then those of its
/// members, and otherwise in the order of the module.
void Index::placeDecorations() {
  constexpr uint32_t Unplaced = ~0u;
  for (const AppliedDecoration &D : Decorations) {
    Slot &Target = Slots[D.Target];
    Target.NumDecorations =
        Target.FirstDecoration == Unplaced ? Target.NumDecorations + 1 : 1;
    Target.FirstDecoration = Unplaced;
  }
  // NoMember wraps round to 0.
  auto Key = [](const AppliedDecoration &D) {
    return std::pair(Word(D.Member + 1), D.Operands.data());
  };
  std::vector<AppliedDecoration> Placed(Decorations.size());
  std::set<Id> Unsorted;
  uint32_t Next = 0;
  for (const AppliedDecoration &D : Decorations) {
    Slot &Target = Slots[D.Target];
    if (Target.FirstDecoration == Unplaced)
      Target.FirstDecoration =
          std::exchange(Next, Next + std::exchange(Target.NumDecorations, 0));
    else if (Key(D) <
             Key(Placed[Target.FirstDecoration + Target.NumDecorations - 1]))
      Unsorted.insert(D.Target);
    Placed[Target.FirstDecoration + Target.NumDecorations++] = D;
  }
  for (const Id Name : Unsorted)
    std::ranges::sort(std::span(Placed).subspan(Slots[Name].FirstDecoration,
                                                Slots[Name].NumDecorations),
                      {}, Key);
  Decorations = std::move(Placed);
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
  for (const AppliedDecoration &D : Decorations) {
    if (D.Kind != Decoration::LinkageAttributes ||
        &D != decoration(D.Target, D.Kind))
      continue;
    const Unit *Owner = unitOf(D.Target);
    if (Owner && Owner->Result == D.Target &&
        (Owner->opcode() == Op::Function || isVariable(Owner->opcode())))
      locate(Owner->First, [&] {
        if (const std::optional<Symbol> Found = linkage(D.Target))
          Symbols.push_back(*Found);
      });
  }
  std::ranges::sort(Symbols, [&](const Symbol &A, const Symbol &B) {
    const int Order = A.Name.compare(B.Name);
    return Order != 0 ? Order < 0 : unitOf(A.Target) < unitOf(B.Target);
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

std::string_view Index::name(Id Name) const {
  const Instruction Named = at(Slots.lookup(Name).Name);
  return Named ? Named.string(2) : "";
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

bool Index::isNote(Instruction Inst) const {
  const Id Import = isExtended(Inst.opcode())            ? Inst[3]
                    : Inst.opcode() == Op::ExtInstImport ? Inst[1]
                                                         : 0;
  return Import && instructionSet(Import) >= InstructionSet::OldDebug;
}

} // namespace spirv_bridge::spv
