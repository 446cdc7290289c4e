// Links the units of a module, and passes what each uses on to its users.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/Usage.h"

namespace spirv_bridge::core {
using spv::Instruction;
using spv::Op;
using spv::Unit;

UsageGraph::UsageGraph(const spv::Index &Module, const spv::Layouts &Types)
    : Module(Module), Types(Types), Nodes(Module.units().size() + 1),
      TypeContents(Module.binary()), Declared(Module.declarations()) {
  numberDeclarations();
  for (const Unit &Each : Module.units())
    if (Each.Result && spv::isType(Each.First.token()))
      Module.locate(Each.First, [&] {
        TypeContents[Each.Result] = describeType(Each.First);
      });
  for (const Unit &Each : Module.units())
    for (const Instruction Inst : Each)
      Module.locate(Inst, [&] { scan(Each, Inst); });
  for (const Instruction Inst : Module.statements())
    Module.locate(Inst, [&] { scanStatement(Inst); });
  for (Node &Each : Nodes) {
    NamedAnywhere |= Each.Own.Named;
    std::ranges::sort(Each.References);
    Each.References.erase(std::ranges::unique(Each.References).begin(),
                          Each.References.end());
  }
  propagate();
  followCalls();
}

void UsageGraph::refer(Node &From, spv::Id To) {
  if (const Unit *Named = Module.unitOf(To); Named && &(*this)[*Named] != &From)
    From.References.push_back(Module.numberOf(*Named));
}

/// Inst is part of Owner, or says something about it.
void UsageGraph::scan(const Unit &Owner, Instruction Inst) {
  if (Module.isNote(Inst))
    return;
  Node &From = Nodes[Module.numberOf(Owner)];
  std::vector<spv::Id> Operands;
  // Naming or decorating a value does nothing to it.
  const spv::Id Subject = spv::subjectOf(Inst);
  Module.forEachId(Inst, [&](spv::Id Name) {
    if (Name != Subject && Module.find(Name) != Inst)
      Operands.push_back(Name);
  });
  for (const spv::Id Operand : Operands)
    refer(From, Operand);
  From.Own |= {featuresOf(Inst, Operands), namedBy(Inst)};

  const Op Opcode = Inst.opcode();
  if (Opcode == Op::Function || spv::isVariable(Opcode))
    refer(From, Module.definitionOfImport(Inst[2]));
  if (Opcode == Op::FunctionCall) {
    const spv::Id Defined = Module.definitionOfImport(Inst[3]);
    if (const Unit *Callee = Module.unitOf(Defined ? Defined : Inst[3]))
      From.Callees.push_back(Module.numberOf(*Callee));
  }
  if (spv::isVariable(Opcode) &&
      spv::StorageClass(Inst[3]) == spv::StorageClass::Function)
    spv::addSize(From.PrivateMemory, Types[Module.heldType(Inst)].Size);
  if (Opcode == Op::FunctionPointerCallINTEL)
    From.References.push_back(Nodes.size() - 1);
  if (Opcode == Op::ConstantFunctionPointerINTEL)
    Nodes.back().References.push_back(Module.numberOf(Owner));
}

void UsageGraph::scanStatement(Instruction Inst) {
  const Op Opcode = Inst.opcode();
  if (Opcode == Op::Name || Opcode == Op::Capability)
    return;
  if (spv::appliesGroup(Opcode)) {
    for (unsigned Place = 2; Place < Inst.size();
         Place += Opcode == Op::GroupDecorate ? 1 : 2)
      if (const Unit *Target = Module.unitOf(Inst[Place]))
        refer(Nodes[Module.numberOf(*Target)], Inst[1]);
  } else if (const Unit *Subject = Module.unitOf(spv::subjectOf(Inst));
             Subject && Opcode != Op::EntryPoint) {
    scan(*Subject, Inst);
  } else {
    NamedOutsideUnits |= namedBy(Inst);
  }
}

/// A unit returns to the list only when it gains a feature, so this is linear.
void UsageGraph::propagate() {
  std::vector<std::vector<uint32_t>> Users(Nodes.size());
  std::vector<uint32_t> Changed;
  for (uint32_t From = 0; From < Nodes.size(); ++From) {
    for (const uint32_t To : Nodes[From].References)
      Users[To].push_back(From);
    Nodes[From].Reached = Nodes[From].Own;
    Changed.push_back(From);
  }
  while (!Changed.empty()) {
    const uint32_t To = Changed.back();
    Changed.pop_back();
    for (const uint32_t From : Users[To])
      if (const Usage Before = Nodes[From].Reached;
          (Nodes[From].Reached |= Nodes[To].Reached) != Before)
        Changed.push_back(From);
  }
}

/// Callees come first. What never gets its turn is in a cycle, or calls one.
void UsageGraph::followCalls() {
  std::vector<std::vector<uint32_t>> Callers(Nodes.size());
  std::vector<size_t> Awaited(Nodes.size());
  std::vector<uint32_t> Ready;
  for (uint32_t From = 0; From < Nodes.size(); ++From) {
    for (const uint32_t To : Nodes[From].Callees)
      Callers[To].push_back(From);
    Awaited[From] = Nodes[From].Callees.size();
    Nodes[From].Recurses = true;
    if (Awaited[From] == 0)
      Ready.push_back(From);
  }
  while (!Ready.empty()) {
    const uint32_t Next = Ready.back();
    Ready.pop_back();
    uint64_t Deepest = 0;
    for (const uint32_t Callee : Nodes[Next].Callees)
      Deepest = std::max(Deepest, Nodes[Callee].PrivateMemory);
    spv::addSize(Nodes[Next].PrivateMemory, Deepest);
    Nodes[Next].Recurses = false;
    for (const uint32_t Caller : Callers[Next])
      if (--Awaited[Caller] == 0)
        Ready.push_back(Caller);
  }
}

std::vector<const Unit *> UsageGraph::findReached(const Unit &From,
                                                  Features Wanted) const {
  std::vector<uint32_t> Pending{uint32_t(Module.numberOf(From))};
  std::set<uint32_t> Seen{Pending.front()};
  while (!Pending.empty()) {
    const Node &Next = Nodes[Pending.back()];
    Pending.pop_back();
    for (const uint32_t To : Next.References)
      if ((Nodes[To].Reached.Bits & Wanted) && Seen.insert(To).second)
        Pending.push_back(To);
  }
  std::vector<const Unit *> Found;
  for (const uint32_t Each : Seen)
    if (Nodes[Each].Own.Bits & Wanted)
      Found.push_back(&Module.units()[Each]);
  return Found;
}

} // namespace spirv_bridge::core
