// Reads a module's kernels. Their requirements are what the code shows together
// with what the record adds, so a module that has no record, or was linked with
// others after it was written, is still checked.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/ModuleInfo.h"

#include "Binary/DeviceGlobals.h"
#include "Binary/Failure.h"
#include "Binary/Requirements.h"

#include <algorithm>

namespace spirv_bridge::core {
using spv::Instruction;
using spv::Op;

namespace {

template <class Visitor>
void forEachAspect(Features Bits, const Visitor &Visit) {
  for (size_t I = 0; I < needs::Rules.size(); ++I)
    if (Bits & feature::ofRule(I))
      Visit(needs::Rules[I].Aspect);
  if (Bits & feature::HWThreads)
    Visit(AspectId::ext_spirv_bridge_hw_thread_queries);
  if (Bits & feature::HWThreadMax)
    Visit(AspectId::ext_spirv_bridge_hw_thread_max_query);
}

} // namespace

bool KernelInfo::needs(AspectId Aspect) const {
  return std::ranges::binary_search(Requires.Aspects, Aspect);
}

ModuleInfo::ModuleInfo(std::string_view Bytes) : Index(Bytes) {
  readDefinitions();
  for (const Instruction Inst : Index.preamble()) {
    try {
      read(Inst);
    } catch (const Failure &Cause) {
      Index.binary().fail(Inst, Cause.what());
    }
  }
  if (!HasMemoryModel)
    throw Failure("invalid SPIR-V: the module has no OpMemoryModel");
  for (auto &[Id, Variable] : Variables)
    if (MayBeSYCL && Variable.Offset == 0 && !lacksValue(Id))
      recognizeDeviceGlobal(Variable);
  for (KernelInfo &Kernel : Kernels) {
    std::vector<AspectId> &Aspects = Kernel.Requires.Aspects;
    std::ranges::sort(Aspects);
    Aspects.erase(std::unique(Aspects.begin(), Aspects.end()), Aspects.end());
  }
  for (const ModuleIndex::Unit &Each : Index.units())
    forEachAspect(Each.Own.Bits,
                  [&](AspectId Which) { Declared.insert(Which); });
}

void ModuleInfo::read(Instruction Inst) {
  switch (Inst.opcode()) {
  case Op::Capability:
    for (const needs::Rule &Each : needs::Rules)
      if (spv::Capability(Inst[1]) == Each.Capability)
        Declared.insert(Each.Aspect);
    if (spv::Capability(Inst[1]) == spv::Capability::HWThreadQueryINTEL)
      Declared.insert(AspectId::ext_spirv_bridge_hw_thread_queries);
    return;
  case Op::ExtInstImport: {
    const std::string_view Set = Inst.string(2);
    ForeignNotes |= Set.starts_with("NonSemantic.") &&
                    Set != "NonSemantic.AuxData" &&
                    !Set.starts_with("NonSemantic.Shader.DebugInfo.");
    return;
  }
  case Op::MemoryModel:
    if (spv::MemoryModel(Inst[2]) != spv::MemoryModel::OpenCL)
      throw Failure("the module is a shader; only kernels can be run");
    HasMemoryModel = true;
    return;
  case Op::EntryPoint:
    return readEntryPoint(Inst);
  case Op::ExecutionMode:
  case Op::ExecutionModeId:
    return readExecutionMode(Inst);
  case Op::Source:
    // DPC++ names the first.
    MayBeSYCL |=
        spv::SourceLanguage(Inst[1]) == spv::SourceLanguage::OpenCL_CPP ||
        spv::SourceLanguage(Inst[1]) == spv::SourceLanguage::SYCL;
    return;
  case Op::String:
    readDeviceGlobal(Inst.string(2));
    return readRecord(Inst.string(2));
  default:
    return;
  }
}

void ModuleInfo::readEntryPoint(Instruction Inst) {
  KernelInfo Kernel{std::string(Inst.string(3)), Inst[2]};
  const Instruction Function = Index.definition(Kernel.Function);
  if (!Function || Function.opcode() != Op::Function)
    throw Failure("the entry point is not a function of the module");
  if (!ByName.emplace(Kernel.Name, Kernels.size()).second)
    throw Failure("two kernels are named '" + Kernel.Name + "'");
  ByFunction.emplace(Kernel.Function, Kernels.size());

  const ModuleIndex::Unit &Body = Index.units()[*Index.unitOf(Kernel.Function)];
  readReached(Kernel, *Index.unitOf(Kernel.Function));
  for (Instruction Next = Function;
       Next != Body.End && Next.opcode() != Op::Label; Next = Next.next())
    if (Next.opcode() == Op::FunctionParameter)
      Kernel.Parameters.push_back(describeParameter(Next[1]));
  Kernels.push_back(std::move(Kernel));
}

void ModuleInfo::readReached(KernelInfo &Kernel, uint32_t Unit) const {
  const Usage &Used = Index.units()[Unit].Reached;
  forEachAspect(Used.Bits, [&](AspectId Which) {
    Kernel.Requires.Aspects.push_back(Which);
  });
  Kernel.Uses = Index.declarationsFor(Used);
  for (const Instruction Each : Index.findReached(Unit, feature::Import))
    Kernel.Imports.push_back(Index.decorations(Each.result()).LinkageName);
  for (const Instruction Each : Index.findReached(Unit, feature::SpecConstant))
    if (const auto SpecId = Index.decorations(Each.result()).SpecId)
      Kernel.SpecIds.insert(*SpecId);
  for (const Instruction Each :
       Index.findReached(Unit, feature::SharedVariable))
    Kernel.SharedVariables.push_back(Each.result());
  uint64_t Local = 0;
  for (const Instruction Each : Index.findReached(Unit, feature::LocalVariable))
    if (Each.opcode() != Op::Function)
      addSize(Local, Index.type(Index.heldType(Each)).Size);
  Kernel.Requires.LocalMemory = Local;
  Kernel.PrivateMemory = Index.units()[Unit].PrivateMemory;
  Kernel.Recurses = Index.units()[Unit].Recurses;
  Kernel.HasBarrier = Used.Bits & feature::Barrier;
}

Parameter ModuleInfo::describeParameter(spv::Id Type) const {
  using enum ParameterKind;
  const TypeInfo &Is = Index.type(Type);
  if (Is.Storage == spv::StorageClass::Workgroup)
    return {ParameterKind::LocalMemory};
  // A structure is passed by value as a pointer to a private copy.
  if (Is.Storage == spv::StorageClass::Function)
    return {Value, Index.type(Is.Pointee).Size};
  if (Is.Storage)
    return {Pointer};
  const Instruction Defined = Index.definition(Type);
  const bool IsStruct = Defined && Defined.opcode() == Op::TypeStruct;
  return {Is.Size != 0 || IsStruct ? Value : Opaque, Is.Size};
}

void ModuleInfo::readExecutionMode(Instruction Inst) {
  const auto Mode = spv::ExecutionMode(Inst[2]);
  for (auto [Each, End] = ByFunction.equal_range(Inst[1]); Each != End;
       ++Each) {
    Requirements &Requires = Kernels[Each->second].Requires;
    if (Mode == spv::ExecutionMode::SubgroupSize)
      Requires.SubGroupSize = Inst[3];
    if (Mode == spv::ExecutionMode::LocalSize)
      Requires.WorkGroupSize = {Inst[3], Inst[4], Inst[5]};
    if (Mode != spv::ExecutionMode::LocalSizeId)
      continue;
    // Sizes that depend on specialization are left to the driver.
    const auto X = Index.constant(Inst[3]), Y = Index.constant(Inst[4]),
               Z = Index.constant(Inst[5]);
    if (X && Y && Z)
      Requires.WorkGroupSize = {*X, *Y, *Z};
  }
}

void ModuleInfo::readRecord(std::string_view Text) {
  if (!spv::requirementsVersion(Text))
    return;
  const spv::RequirementsEntry Entry = spv::parseRequirements(Text);
  const auto Found = ByName.find(Entry.Name);
  if (Entry.Kind != spv::RequirementsEntry::Subject::Kernel ||
      Found == ByName.end())
    return;
  Requirements &Requires = Kernels[Found->second].Requires;
  for (const uint32_t Number : Entry.Aspects)
    Requires.Aspects.push_back(AspectId(Number));
  if (const auto &Size = Entry.WorkGroupSize; Size && !Requires.WorkGroupSize)
    Requires.WorkGroupSize = {(*Size)[0], (*Size)[1], (*Size)[2]};
  if (!Requires.SubGroupSize)
    Requires.SubGroupSize = Entry.SubGroupSize;
}

void ModuleInfo::readDefinitions() {
  for (const ModuleIndex::Unit &Each : Index.units()) {
    if (!(Each.Own.Bits & (feature::SpecConstant | feature::SharedVariable)) ||
        Each.First.opcode() == Op::Function)
      continue;
    const spv::Id Id = Each.First.result();
    const Decorations &Said = Index.decorations(Id);
    if (Said.SpecId)
      SpecSizes[*Said.SpecId] = Index.type(Each.First.resultType()).Size;
    if (!(Each.Own.Bits & feature::SharedVariable) || Said.Imported)
      continue;
    const uint64_t Size = Index.type(Index.heldType(Each.First)).Size;
    for (const std::string_view Name :
         {Said.LinkageName, Said.Name, Said.HostName})
      if (!Name.empty() && Size != 0 &&
          VariableNames.try_emplace(Name, Id).second)
        Variables.try_emplace(Id, VariableInfo{Id, std::string(Name), 0, Size});
  }
}

void ModuleInfo::readDeviceGlobal(std::string_view Text) {
  const auto Said = spv::DeviceGlobal::parse(Text);
  const VariableInfo *Found = Said ? findVariable(Said->Name) : nullptr;
  if (!Found)
    return;
  if (Said->Offset == 0) {
    WithoutValue.insert(Found->Id);
    return;
  }
  const uint64_t Whole =
      Index.type(Index.heldType(Index.definition(Found->Id))).Size;
  if (Said->Offset < addressBits() / 8 || Said->Offset > Whole ||
      Said->Size > Whole - Said->Offset)
    throw Failure("the record of device_global '" + Said->Name +
                  "' does not fit the variable");
  Variables[Found->Id].Offset = Said->Offset;
  Variables[Found->Id].Size = Said->Size;
}

/// For a module without our record. SYCL gives host access to device_globals
/// only. With image scope, one holds just its value. Without, it holds a global
/// pointer and then the value, with arrays of bytes for any padding.
void ModuleInfo::recognizeDeviceGlobal(VariableInfo &Variable) {
  const auto Members = [&](spv::Id Type) {
    const Instruction Inst = Index.definition(Type);
    return Inst && Inst.opcode() == Op::TypeStruct ? Inst.from(2)
                                                   : std::span<const spv::Id>();
  };
  const auto IsBytes = [&](spv::Id Type) {
    const Instruction Inst = Index.definition(Type);
    if (!Inst || Inst.opcode() != Op::TypeArray)
      return false;
    const Instruction Element = Index.definition(Inst[2]);
    return Element && Element.opcode() == Op::TypeInt && Element[2] == 8;
  };
  if (Index.decorations(Variable.Id).HostName.empty())
    return;
  spv::Id Holder = Index.heldType(Index.definition(Variable.Id));
  if (const auto Outer = Members(Holder);
      !Outer.empty() && Index.decorations(Outer[0]).Name.find(
                            "device_global_base") != std::string_view::npos)
    Holder = Outer[0];
  const auto Parts = Members(Holder);
  if (Parts.empty() ||
      Index.type(Parts[0]).Storage != spv::StorageClass::CrossWorkgroup)
    return;
  if (Parts.size() == 1) {
    WithoutValue.insert(Variable.Id);
    return;
  }
  const bool Padded =
      Parts.size() > 2 && IsBytes(Parts[1]) && !IsBytes(Parts[2]);
  const TypeInfo &Value = Index.type(Parts[Padded ? 2 : 1]);
  Variable.Offset =
      alignUp((addressBits() / 8) + (Padded ? Index.type(Parts[1]).Size : 0),
              Index.decorations(Holder).Packed ? 1 : Value.Alignment);
  Variable.Size = Value.Size;
}

const VariableInfo *ModuleInfo::findVariable(std::string_view Name) const {
  const auto Found = VariableNames.find(Name);
  return Found == VariableNames.end() ? nullptr : &Variables.at(Found->second);
}

const KernelInfo *ModuleInfo::find(const std::string &Name) const {
  const auto Found = ByName.find(Name);
  return Found == ByName.end() ? nullptr : &Kernels[Found->second];
}

Image ModuleInfo::whole() const {
  const std::span<const uint32_t> Words = Index.binary().words();
  Image All{{Words.begin(), Words.end()}, {}};
  for (const auto &[SpecId, Size] : SpecSizes)
    All.SpecIds.insert(SpecId);
  return All;
}

} // namespace spirv_bridge::core
