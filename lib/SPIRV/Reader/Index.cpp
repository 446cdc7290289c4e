// The first step: a slot for each id of the indexed module, and lists of what
// the walk has to read.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reader/ModuleReader.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

[[noreturn]] void refuseOutsideFunction(Op Opcode) {
  switch (Opcode) {
  case Op::FunctionParameter:
    fail("a parameter must follow its OpFunction");
  case Op::ConditionalCapabilityINTEL:
  case Op::ConditionalExtensionINTEL:
  case Op::ConditionalEntryPointINTEL:
  case Op::SpecConstantTargetINTEL:
  case Op::SpecConstantArchitectureINTEL:
  case Op::SpecConstantCapabilitiesINTEL:
    fail("the module holds variants for several targets; choose one with "
         "--fnvar-spec-enable");
  default:
    fail("the instruction is not supported outside a function");
  }
}

} // namespace

spv::Instruction ModuleReader::instructionAt(uint32_t Offset) const {
  return spv::Instruction(Offset ? &Binary.words()[Offset] : nullptr);
}

/// The index has checked that Name may be an id.
ModuleReader::Slot &ModuleReader::addSlot(Id Name) {
  return Name < Slots.size() ? Slots[Name] : SparseSlots[Name];
}

const ModuleReader::Slot *ModuleReader::findSlot(Id Name) const {
  if (Name < Slots.size())
    return &Slots[Name];
  if (Name >= spv::BinaryModule::MaxIdBound)
    return nullptr;
  auto Found = SparseSlots.find(Name);
  return Found == SparseSlots.end() ? nullptr : &Found->second;
}

ModuleReader::Slot &ModuleReader::sparseSlot(Id Name) {
  const Slot *Found = findSlot(Name);
  if (!Found || !Found->Definition)
    fail("id " + Twine(Name) + " is not defined");
  return const_cast<Slot &>(*Found);
}

StringRef ModuleReader::name(Id Name) const {
  const Slot *Found = findSlot(Name);
  return Found && Found->Name ? instructionAt(Found->Name).string(2) : "";
}

ArrayRef<Decoration> ModuleReader::allDecorations(Id Name) const {
  if (!Inherited.empty())
    if (const Slot *Found = findSlot(Name); Found && Found->HasInherited)
      return Inherited.at(Name);
  std::span<const Decoration> All = Input.allDecorations(Name);
  return {All.data(), All.size()};
}

ArrayRef<Decoration> ModuleReader::decorations(Id Name) const {
  ArrayRef<Decoration> All = allDecorations(Name);
  return {All.begin(), partition_point(All, [](const Decoration &D) {
            return D.Member == Decoration::NoMember;
          })};
}

ArrayRef<Decoration> ModuleReader::memberDecorations(Id Name) const {
  return allDecorations(Name).drop_front(decorations(Name).size());
}

SmallVector<Id> ModuleReader::constituents(spv::Instruction Inst,
                                           unsigned First) const {
  SmallVector<Id> All;
  append_range(All, Inst.from(First));
  for (Inst = Inst.next();
       Inst != *Binary.end() && isContinuation(Inst.opcode());
       Inst = Inst.next()) {
    bool RepeatsResult =
        Inst.opcode() == Op::CompositeConstructContinuedINTEL &&
        isType(definition(Inst[1]));
    append_range(All, Inst.from(RepeatsResult ? 3 : 1));
  }
  return All;
}

/// Inst lies outside functions, or is a type, a constant or a global variable.
void ModuleReader::indexDefinition(spv::Instruction Inst) {
  blame(Inst);
  Op Opcode = Inst.opcode();
  if (isConstant(Opcode) || isVariable(Opcode)) {
    if (isVariable(Opcode))
      slot(Inst[2]).IsInFunction = false;
    if (Opcode == Op::ConstantFunctionPointerINTEL)
      slot(Inst[3]).HasAddressTaken = true;
    return Declarations.push_back(Inst[2]);
  }
  switch (Opcode) {
  case Op::ExtInstImport:
    extInstSet(Inst[1]);
    [[fallthrough]];
  case Op::String:
  case Op::ExtInst:
  case Op::ExtInstWithForwardRefsKHR:
    Notes.push_back(Inst);
    return;
  case Op::DecorationGroup:
  case Op::AsmTargetINTEL:
  case Op::AsmINTEL:
  case Op::AliasDomainDeclINTEL:
  case Op::AliasScopeDeclINTEL:
  case Op::AliasScopeListDeclINTEL:
    return;
  default:
    if (!isType(Inst))
      refuseOutsideFunction(Opcode);
    Declarations.push_back(Inst[1]);
  }
}

void ModuleReader::indexStatement(spv::Instruction Inst) {
  blame(Inst);
  switch (Inst.opcode()) {
  case Op::Name:
    if (!noteFastMathMark(Inst))
      addSlot(Inst[1]).Name = Inst.data() - Binary.words().data();
    return;
  case Op::MemberDecorate:
  case Op::MemberDecorateString:
  case Op::MemberDecorateIdEXT:
  case Op::GroupMemberDecorate:
    HasMemberDecorations = true;
    return;
  case Op::EntryPoint:
    EntryPoints.push_back({Inst, Inst.string(3)});
    return;
  case Op::ExecutionMode:
  case Op::ExecutionModeId:
    ExecutionModes.push_back(Inst);
    return;
  case Op::Source:
  case Op::SourceContinued:
  case Op::SourceExtension:
  case Op::ModuleProcessed:
    Notes.push_back(Inst);
    return;
  case Op::Capability:
  case Op::Extension:
  case Op::MemoryModel:
    return;
  default:
    if (!spv::subjectOf(Inst))
      refuseOutsideFunction(Inst.opcode());
  }
}

/// Reads as far as the first block.
void ModuleReader::indexFunction(const spv::Unit &Function) {
  FunctionInfo &Info =
      Functions.insert({Function.Result, {Function.First}}).first->second;
  Info.End = spv::Instruction(Function.End.data() - 1);
  Info.Line = Function.Line;
  for (spv::Instruction Inst : spv::Run{Info.Begin.next(), Info.End}) {
    blame(Inst);
    Op Opcode = Inst.opcode();
    if (Opcode == Op::Label) {
      Info.Body = Inst;
      return;
    }
    if (Opcode == Op::FunctionParameter)
      Info.Params.push_back(Inst[2]);
    else if (Opcode == Op::Line || Opcode == Op::NoLine)
      Info.Line = Opcode == Op::Line ? Inst : spv::Instruction();
    else if (Opcode != Op::ExtInst && Opcode != Op::Nop &&
             !isContinuation(Opcode) && !isConstant(Opcode) && !isType(Inst) &&
             !isSharedVariable(Inst))
      fail("the instruction precedes the function's first block");
  }
}

void ModuleReader::index() {
  Slots.resize(std::min<size_t>(Binary.idBound(), Binary.words().size()));
  Input.forEachDefinition(
      [&](Id Name, uint32_t Offset, const spv::Unit &Owner) {
        Slot &S = Name < Slots.size() ? Slots[Name] : addSlot(Name);
        S.Definition = Offset;
        S.IsInFunction = Name != Owner.Result;
      });

  // All three lists are in the module's order, which this keeps.
  auto Statement = Input.statements().begin(), Stray = Input.strays().begin();
  for (const spv::Unit &Each : Input.units()) {
    while (Statement != Input.statements().end() &&
           Statement->data() < Each.First.data())
      indexStatement(*Statement++);
    // The most common by far, and with nothing to check.
    if (Each.opcode() == Op::Constant) {
      Declarations.push_back(Each.Result);
      continue;
    }
    if (Each.opcode() != Op::Function) {
      indexDefinition(Each.First);
      continue;
    }
    indexFunction(Each);
    while (Stray != Input.strays().end() && Stray->data() < Each.End.data())
      indexDefinition(*Stray++);
  }
  while (Statement != Input.statements().end())
    indexStatement(*Statement++);
}

} // namespace spirv_bridge
