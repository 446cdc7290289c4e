// Cuts a module into units and links them. This is no validator: it checks only
// what it needs in order to stay within the module's words.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/ModuleIndex.h"

#include "Binary/Failure.h"

namespace spirv_bridge::core {
using spv::Instruction;
using spv::Op;

ModuleIndex::ModuleIndex(std::string_view Bytes) : Binary(Bytes) {
  bool InFunction = false;
  for (Instruction Inst : Binary) {
    try {
      place(Inst, InFunction);
    } catch (const Failure &Cause) {
      Binary.fail(Inst, Cause.what());
    }
    if (Inst.opcode() == Op::Function || Inst.opcode() == Op::FunctionEnd)
      InFunction = Inst.opcode() == Op::Function;
  }
  if (InFunction)
    Binary.fail(Units.back().First, "the module ends inside this function");
  numberDeclarations();
  link();
  propagate();
  followCalls();
}

void ModuleIndex::place(Instruction Inst, bool InFunction) {
  const Op Opcode = Inst.opcode();
  const spv::Token *Known = spv::lookup(Opcode);
  const spv::Id Result = Known ? Inst.result() : 0;
  if (Known && Known->HasResult && !Result)
    throw Failure("0 is not a valid id");
  const bool InPreamble = Opcode == Op::String || Opcode == Op::ExtInstImport ||
                          Opcode == Op::DecorationGroup || (Known && !Result);
  std::optional<uint32_t> Home;
  if (InFunction || (spv::continuesDeclaration(Opcode) && !Units.empty() &&
                     Units.back().End == Inst)) {
    Units.back().End = Inst.next();
    Home = Units.size() - 1;
  } else if (InPreamble) {
    readPreamble(Inst);
  } else {
    Home = Units.size();
    Units.push_back({Inst, Inst.next()});
    // There is no telling what an unknown instruction defines.
    if (!Known)
      Pinned.push_back(*Home);
  }
  if (Result && !Definitions.try_emplace(Result, Definition{Inst, Home}).second)
    throw Failure("id " + std::to_string(Result) + " is defined twice");
  if (InFunction || !Home || !Known)
    return;
  const Instruction Head = Units.back().First;
  if (Head.opcode() == Op::TypeStruct)
    Types[Head[1]] = describeStruct(Units.back());
  else if (Result && Known->name().starts_with("Type"))
    Types[Result] = describeType(Inst);
}

void ModuleIndex::readPreamble(Instruction Inst) {
  Preamble.push_back(Inst);
  switch (Inst.opcode()) {
  case Op::Capability:
    Declared.Capabilities.push_back(spv::Capability(Inst[1]));
    break;
  case Op::Extension:
    Declared.Extensions.insert(Inst.string(1));
    break;
  case Op::MemoryModel:
    AddressBits =
        spv::AddressingModel(Inst[1]) == spv::AddressingModel::Physical32 ? 32
                                                                          : 64;
    break;
  case Op::Name:
  case Op::Decorate:
    readDecoration(Inst);
    break;
  case Op::GroupDecorate:
    for (const spv::Id Target : Inst.from(2)) {
      const Decorations Group = decorations(Inst[1]);
      Decorations &Own = Decorated[Target];
      Own.BuiltIn = Own.BuiltIn ? Own.BuiltIn : Group.BuiltIn;
      if (Own.LinkageName.empty())
        Own.LinkageName = Group.LinkageName;
      Own.Imported |= Group.Imported;
      Own.Packed |= Group.Packed;
      Own.Constant |= Group.Constant;
    }
    break;
  case Op::TypeForwardPointer:
    Types[Inst[1]] = {.Size = AddressBits / 8, .Alignment = AddressBits / 8};
    break;
  default:
    break;
  }
}

void ModuleIndex::readDecoration(Instruction Inst) {
  if (Inst.opcode() == Op::Name) {
    Decorated[Inst[1]].Name = Inst.string(2);
    return;
  }
  switch (spv::Decoration(Inst[2])) {
  case spv::Decoration::LinkageAttributes:
    Decorated[Inst[1]].LinkageName = Inst.string(3);
    Decorated[Inst[1]].Imported =
        spv::LinkageType(Inst[Inst.size() - 1]) == spv::LinkageType::Import;
    return;
  case spv::Decoration::HostAccessINTEL:
  case spv::Decoration::LegacyHostAccessINTEL:
    Decorated[Inst[1]].HostName = Inst.string(4);
    return;
  case spv::Decoration::BuiltIn:
    Decorated[Inst[1]].BuiltIn = spv::BuiltIn(Inst[3]);
    return;
  case spv::Decoration::SpecId:
    Decorated[Inst[1]].SpecId = Inst[3];
    return;
  case spv::Decoration::CPacked:
    Decorated[Inst[1]].Packed = true;
    return;
  case spv::Decoration::Constant:
    Decorated[Inst[1]].Constant = true;
    return;
  default:
    return;
  }
}

std::optional<uint32_t> ModuleIndex::unitOf(spv::Id Id) const {
  const auto Found = Definitions.find(Id);
  return Found == Definitions.end() ? std::nullopt : Found->second.Unit;
}

Instruction ModuleIndex::definition(spv::Id Id) const {
  const auto Found = Definitions.find(Id);
  return Found == Definitions.end() ? Instruction() : Found->second.Inst;
}

const Decorations &ModuleIndex::decorations(spv::Id Id) const {
  static constexpr Decorations None;
  const auto Found = Decorated.find(Id);
  return Found == Decorated.end() ? None : Found->second;
}

std::optional<uint64_t> ModuleIndex::constant(spv::Id Id) const {
  const Instruction Inst = definition(Id);
  if (!Inst || Inst.opcode() != Op::Constant)
    return std::nullopt;
  return Inst[3] | (Inst.size() > 4 ? uint64_t(Inst[4]) << 32 : 0);
}

bool ModuleIndex::isNonSemantic(Instruction Inst) const {
  if (Inst && (Inst.opcode() == Op::ExtInst ||
               Inst.opcode() == Op::ExtInstWithForwardRefsKHR))
    Inst = definition(Inst[3]);
  if (!Inst || Inst.opcode() != Op::ExtInstImport)
    return false;
  const std::string_view Set = Inst.string(2);
  return Set.starts_with("NonSemantic.") || Set == "OpenCL.DebugInfo.100" ||
         Set == "SPIRV.debug" || Set == "DebugInfo";
}

std::vector<spv::Id> ModuleIndex::idOperands(Instruction Inst) const {
  if (!spv::lookup(Inst.opcode()))
    return {Inst.from(1).begin(), Inst.from(1).end()};
  // Its labels are local, and the width of its literals is not in the grammar.
  if (Inst.opcode() == Op::Switch)
    return {Inst[1]};
  std::vector<spv::Id> Ids;
  spv::forEachOperand(Inst, [&](spv::OperandKind Kind, auto Words) {
    if (spv::categoryOf(Kind) == spv::Category::Id &&
        Kind != spv::OperandKind::IdResult)
      Ids.push_back(Words[0]);
  });
  // The core grammar takes the literal that ends vloadn and its kin for an id.
  if (Inst.opcode() == Op::ExtInst)
    if (const spv::Token *Called = spv::lookup(spv::OpenCLStd(Inst[4]));
        Called && !Called->operands().empty() &&
        spv::categoryOf(Called->operands().back().Kind) != spv::Category::Id)
      Ids.pop_back();
  return Ids;
}

void ModuleIndex::link() {
  // A last unit stands for the targets of calls through pointers.
  const auto AddressTaken = static_cast<uint32_t>(Units.size());
  Units.emplace_back();
  const auto Scan = [&](uint32_t From, Instruction Inst) {
    if (isNonSemantic(Inst))
      return;
    std::vector<spv::Id> Operands = idOperands(Inst);
    // Naming or decorating a value does nothing to it.
    if (hasTarget(Inst.opcode()) && !Operands.empty())
      Operands.erase(Operands.begin());
    for (const spv::Id Operand : Operands)
      if (const auto To = unitOf(Operand); To && To != From)
        Units[From].References.push_back(*To);
    Units[From].Own |= {featuresOf(Inst, Operands), namedBy(Inst)};
    if (Inst.opcode() == Op::FunctionCall)
      if (const auto Callee = unitOf(Inst[3]))
        Units[From].Callees.push_back(*Callee);
    if (isVariable(Inst.opcode()) &&
        spv::StorageClass(Inst[3]) == spv::StorageClass::Function)
      addSize(Units[From].PrivateMemory, type(heldType(Inst)).Size);
    if (Inst.opcode() == Op::FunctionPointerCallINTEL)
      Units[From].References.push_back(AddressTaken);
    if (Inst.opcode() == Op::ConstantFunctionPointerINTEL)
      Units[AddressTaken].References.push_back(From);
  };
  Instruction Current;
  try {
    for (uint32_t From = 0; From < AddressTaken; ++From)
      for (Current = Units[From].First; Current != Units[From].End;
           Current = Current.next())
        Scan(From, Current);
    for (Instruction Inst : Preamble) {
      Current = Inst;
      if (Inst.opcode() == Op::Name)
        continue;
      if (const auto Target =
              hasTarget(Inst.opcode()) ? unitOf(Inst[1]) : std::nullopt)
        Scan(*Target, Inst);
      else if (Inst.opcode() != Op::Capability)
        NamedOutsideUnits |= namedBy(Inst);
    }
    for (const Unit &Each : Units)
      NamedAnywhere |= Each.Own.Named;
  } catch (const Failure &Cause) {
    Binary.fail(Current, Cause.what());
  }
}

/// A unit returns to the list only when it gains a feature, so this is linear.
void ModuleIndex::propagate() {
  std::vector<std::vector<uint32_t>> Users(Units.size());
  std::vector<uint32_t> Changed;
  for (uint32_t From = 0; From < Units.size(); ++From) {
    for (const uint32_t To : Units[From].References)
      Users[To].push_back(From);
    Units[From].Reached = Units[From].Own;
    Changed.push_back(From);
  }
  while (!Changed.empty()) {
    const uint32_t To = Changed.back();
    Changed.pop_back();
    for (const uint32_t From : Users[To])
      if (const Usage Before = Units[From].Reached;
          (Units[From].Reached |= Units[To].Reached) != Before)
        Changed.push_back(From);
  }
}

/// Callees come first. What never gets its turn is in a cycle, or calls one.
void ModuleIndex::followCalls() {
  std::vector<std::vector<uint32_t>> Callers(Units.size());
  std::vector<size_t> Awaited(Units.size());
  std::vector<uint32_t> Ready;
  for (uint32_t From = 0; From < Units.size(); ++From) {
    for (const uint32_t To : Units[From].Callees)
      Callers[To].push_back(From);
    Awaited[From] = Units[From].Callees.size();
    Units[From].Recurses = true;
    if (Awaited[From] == 0)
      Ready.push_back(From);
  }
  while (!Ready.empty()) {
    const uint32_t Next = Ready.back();
    Ready.pop_back();
    uint64_t Deepest = 0;
    for (const uint32_t Callee : Units[Next].Callees)
      Deepest = std::max(Deepest, Units[Callee].PrivateMemory);
    addSize(Units[Next].PrivateMemory, Deepest);
    Units[Next].Recurses = false;
    for (const uint32_t Caller : Callers[Next])
      if (--Awaited[Caller] == 0)
        Ready.push_back(Caller);
  }
}

std::vector<Instruction> ModuleIndex::findReached(uint32_t From,
                                                  Features Wanted) const {
  std::set<uint32_t> Seen{From};
  for (std::vector<uint32_t> Pending{From}; !Pending.empty();) {
    const Unit &Next = Units[Pending.back()];
    Pending.pop_back();
    for (const uint32_t To : Next.References)
      if ((Units[To].Reached.Bits & Wanted) && Seen.insert(To).second)
        Pending.push_back(To);
  }
  std::vector<Instruction> Found;
  for (const uint32_t Each : Seen)
    if (Units[Each].Own.Bits & Wanted)
      Found.push_back(Units[Each].First);
  return Found;
}

} // namespace spirv_bridge::core
