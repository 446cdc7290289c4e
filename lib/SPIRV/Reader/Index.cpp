// The first step: one pass that finds the definition, name and decorations of
// each id and the bounds of each function. Nothing is copied out of the module.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reader/ModuleReader.h"
#include "Reader/Read.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// Producers differ on whether a continuation repeats the result.
bool isContinuation(Op Opcode) {
  return spv::continuesDeclaration(Opcode) ||
         Opcode == Op::CompositeConstructContinuedINTEL;
}

/// Such a variable is a global, even where a producer has put it in a function.
bool isSharedVariable(spv::Instruction Inst) {
  using enum spv::StorageClass;
  return (Inst.opcode() == Op::Variable ||
          Inst.opcode() == Op::UntypedVariableKHR) &&
         is_contained({CrossWorkgroup, Workgroup, UniformConstant},
                      spv::StorageClass(Inst[3]));
}

} // namespace

ExtInstSet parseExtInstSet(std::string_view Name) {
  auto Known =
      StringSwitch<std::optional<ExtInstSet>>(Name)
          .Case("OpenCL.std", ExtInstSet::OpenCLStd)
          .Case("SPIRV.debug", ExtInstSet::LegacyDebug)
          .Case("DebugInfo", ExtInstSet::LegacyDebug)
          .Case("OpenCL.DebugInfo.100", ExtInstSet::OpenCLDebug100)
          .Case("NonSemantic.Shader.DebugInfo.100", ExtInstSet::ShaderDebug100)
          .Case("NonSemantic.Shader.DebugInfo.200", ExtInstSet::ShaderDebug200)
          .Case("NonSemantic.AuxData", ExtInstSet::AuxData)
          .StartsWith("NonSemantic.", ExtInstSet::OtherNonSemantic)
          .Default(std::nullopt);
  if (!Known)
    fail("the extended instruction set '" + Twine(Name) + "' is not supported");
  return *Known;
}

bool hasCapability(const spv::BinaryModule &Binary, spv::Capability Cap) {
  for (spv::Instruction Inst : Binary) {
    if (Inst.opcode() == Op::MemoryModel)
      break;
    if (Inst.opcode() == Op::Capability && Inst[1] == Word(Cap))
      return true;
  }
  return false;
}

void checkId(Id Name) {
  // Modules that were edited by hand often overstep their own bound.
  if (Name == 0 || Name >= spv::BinaryModule::MaxIdBound)
    fail("id " + Twine(Name) + " is not between 0 and the limit of " +
         Twine(spv::BinaryModule::MaxIdBound));
}

spv::Instruction ModuleReader::instructionAt(uint32_t Offset) const {
  return spv::Instruction(Offset ? &Binary.words()[Offset] : nullptr);
}

ModuleReader::Slot &ModuleReader::addSlot(Id Name) {
  checkId(Name);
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

spv::Instruction ModuleReader::find(Id Name) const {
  const Slot *Found = findSlot(Name);
  return instructionAt(Found ? Found->Definition : 0);
}

spv::Instruction ModuleReader::definition(Id Name) const {
  spv::Instruction Found = find(Name);
  if (!Found)
    fail("id " + Twine(Name) + " is not defined");
  return Found;
}

StringRef ModuleReader::name(Id Name) const {
  const Slot *Found = findSlot(Name);
  return Found && Found->Name ? instructionAt(Found->Name).string(2) : "";
}

ExtInstSet ModuleReader::extInstSet(Id Name) const {
  if (definition(Name).opcode() != Op::ExtInstImport)
    fail("id " + Twine(Name) + " is not an extended instruction set");
  return ExtInstSets.lookup(Name);
}

ArrayRef<Decoration> ModuleReader::allDecorations(Id Name) const {
  const Slot *Found = findSlot(Name);
  if (!Found || !Found->FirstDecoration)
    return {};
  // Most runs are short, so the search widens from the start.
  auto Rest = ArrayRef(Decorations).drop_front(Found->FirstDecoration - 1);
  size_t Bound = 1;
  while (Bound < Rest.size() && Rest[Bound].Target == Name)
    Bound *= 2;
  return {Rest.begin(),
          partition_point(Rest.take_front(Bound), [&](const Decoration &D) {
            return D.Target == Name;
          })};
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

void ModuleReader::sortDecorations() {
  // NoMember wraps round to 0, and the operands' address keeps the order.
  auto Key = [](const Decoration &D) {
    return std::pair(uint64_t(D.Target) << 32 | Word(D.Member + 1),
                     D.Operands.data());
  };
  // After the first time, only those that were added since are out of order.
  auto Rest = std::ranges::is_sorted_until(Decorations, {}, Key);
  std::ranges::sort(Rest, Decorations.end(), {}, Key);
  std::vector<Decoration> Merged(Decorations.size());
  std::ranges::merge(Decorations.begin(), Rest, Rest, Decorations.end(),
                     Merged.begin(), {}, Key, Key);
  Decorations = std::move(Merged);
  for (size_t Position = Decorations.size(); Position; --Position) {
    const Decoration &D = Decorations[Position - 1];
    addSlot(D.Target).FirstDecoration = Position;
    HasMemberDecorations |= D.Member != Decoration::NoMember;
  }
}

void ModuleReader::applyGroups(ArrayRef<spv::Instruction> Applications) {
  std::vector<Decoration> Added;
  for (spv::Instruction Inst : Applications) {
    blame(Inst);
    if (definition(Inst[1]).opcode() != Op::DecorationGroup)
      fail("id " + Twine(Inst[1]) + " is not a decoration group");
    ArrayRef<Decoration> Group = decorations(Inst[1]);
    bool ToMembers = Inst.opcode() == Op::GroupMemberDecorate;
    for (unsigned Index = 2; Index < Inst.size(); Index += 1 + ToMembers) {
      addSlot(Inst[Index]);
      spend(Group.size());
      for (const Decoration &D : Group)
        Added.push_back({Inst[Index],
                         ToMembers ? Inst[Index + 1] : Decoration::NoMember,
                         D.Kind, D.Operands});
    }
  }
  append_range(Decorations, Added);
  sortDecorations();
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

/// Inst lies outside functions.
void ModuleReader::indexDeclaration(spv::Instruction Inst) {
  switch (Inst.opcode()) {
  case Op::Name:
    if (!noteFastMathMark(Inst))
      addSlot(Inst[1]).Name = Inst.data() - Binary.words().data();
    return;
  case Op::Decorate:
  case Op::DecorateId:
  case Op::DecorateString:
    addSlot(Inst[1]);
    Decorations.push_back({Inst[1], Decoration::NoMember,
                           spv::Decoration(Inst[2]), Inst.from(2).subspan(1)});
    return;
  case Op::MemberDecorate:
  case Op::MemberDecorateString:
  case Op::MemberDecorateIdEXT:
    addSlot(Inst[1]);
    Decorations.push_back(
        {Inst[1], Inst[2], spv::Decoration(Inst[3]), Inst.from(3).subspan(1)});
    return;
  case Op::EntryPoint:
    EntryPoints.push_back({Inst, Inst.string(3)});
    return;
  case Op::ExecutionMode:
  case Op::ExecutionModeId:
    ExecutionModes.push_back(Inst);
    return;
  case Op::ExtInstImport:
    ExtInstSets[Inst[1]] = parseExtInstSet(Inst.string(2));
    [[fallthrough]];
  case Op::Source:
  case Op::SourceContinued:
  case Op::SourceExtension:
  case Op::String:
  case Op::ModuleProcessed:
  case Op::ExtInst:
  case Op::ExtInstWithForwardRefsKHR:
    Notes.push_back(Inst);
    return;
  case Op::Variable:
  case Op::UntypedVariableKHR:
    Declarations.push_back(Inst[2]);
    return;
  case Op::Nop:
  case Op::Capability:
  case Op::Extension:
  case Op::MemoryModel:
  case Op::MemberName:
  case Op::DecorationGroup:
  case Op::TypeForwardPointer:
  case Op::AsmTargetINTEL:
  case Op::AsmINTEL:
  case Op::AliasDomainDeclINTEL:
  case Op::AliasScopeDeclINTEL:
  case Op::AliasScopeListDeclINTEL:
    return;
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

void ModuleReader::index() {
  Slots.resize(std::min<size_t>(Binary.idBound(), Binary.words().size()));
  std::vector<spv::Instruction> GroupApplications;
  FunctionInfo *Open = nullptr;
  spv::Instruction Line;

  for (spv::Instruction Inst : Binary) {
    blame(Inst);
    Op Opcode = Inst.opcode();
    if (isContinuation(Opcode))
      continue;
    const spv::Token &Info = Inst.token();
    if (Info.HasResult) {
      Id Name = Inst[1 + Info.HasResultType];
      Slot &S = addSlot(Name);
      if (S.Definition)
        fail("id " + Twine(Name) + " is defined twice");
      S.Definition = Inst.data() - Binary.words().data();
      if (isSharedVariable(Inst)) {
        Declarations.push_back(Name);
        continue;
      }
      S.IsInFunction = Open;
      if (Opcode == Op::ConstantFunctionPointerINTEL)
        addSlot(Inst[3]).HasAddressTaken = true;
      if (Info.HasResultType ? isConstant(Opcode) : isType(Inst)) {
        Declarations.push_back(Name);
        continue;
      }
    }

    switch (Opcode) {
    case Op::Line:
    case Op::NoLine:
      HasLines |= Opcode == Op::Line;
      if (!Open || !Open->Body)
        (Open ? Open->Line : Line) =
            Opcode == Op::Line ? Inst : spv::Instruction();
      break;
    case Op::Function:
      if (Open)
        fail("the function before this one has no end");
      Open = &Functions.insert({Inst[2], {Inst}}).first->second;
      Open->Line = std::exchange(Line, {});
      break;
    case Op::FunctionParameter:
      if (!Open || Open->Body)
        fail("a parameter must follow its OpFunction");
      Open->Params.push_back(Inst[2]);
      break;
    case Op::FunctionEnd:
      if (!Open)
        fail("there is no function to end");
      std::exchange(Open, nullptr)->End = Inst;
      break;
    case Op::GroupDecorate:
    case Op::GroupMemberDecorate:
      GroupApplications.push_back(Inst);
      break;
    default:
      if (!Open)
        indexDeclaration(Inst);
      else if (!Open->Body && Opcode == Op::Label)
        Open->Body = Inst;
      else if (!Open->Body && Opcode != Op::ExtInst && Opcode != Op::Nop)
        fail("the instruction precedes the function's first block");
    }
  }
  if (Open)
    fail("the module ends inside a function");

  sortDecorations();
  if (!GroupApplications.empty())
    applyGroups(GroupApplications);
}

} // namespace spirv_bridge
