// Reads a module's kernels. Their requirements are what the code shows together
// with what the record adds, so a module that has no record, or was linked with
// others after it was written, is still checked.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/ModuleInfo.h"

#include "Binary/Failure.h"
#include "Binary/Requirements.h"

#include <algorithm>

namespace spirv_bridge::runtime::detail {
using spv::Instruction;
using spv::Op;

namespace {

struct AspectSource {
  aspect Aspect;
  Features Feature;
  std::optional<spv::Capability> Capability;
};
constexpr std::array<AspectSource, 6> AspectSources{{
    {aspect::fp16, feature::HalfArithmetic, spv::Capability::Float16},
    {aspect::fp64, feature::Double, spv::Capability::Float64},
    {aspect::image, feature::Image, spv::Capability::ImageBasic},
    {aspect::atomic64, feature::Atomic64, spv::Capability::Int64Atomics},
    {aspect::ext_spirv_bridge_hw_thread_queries, feature::HWThreads,
     spv::Capability::HWThreadQueryINTEL},
    {aspect::ext_spirv_bridge_hw_thread_max_query, feature::HWThreadMax,
     std::nullopt},
}};

} // namespace

bool KernelInfo::needs(aspect Aspect) const {
  return std::ranges::binary_search(Requires.aspects, Aspect);
}

ModuleInfo::ModuleInfo(std::string_view Bytes) try : Index(Bytes) {
  for (const Instruction Inst : Index.preamble()) {
    try {
      read(Inst);
    } catch (const Failure &Cause) {
      Index.binary().fail(Inst, Cause.what());
    }
  }
  if (!HasMemoryModel)
    throw Failure("invalid SPIR-V: the module has no OpMemoryModel");
  for (KernelInfo &Kernel : Kernels) {
    std::vector<aspect> &Aspects = Kernel.Requires.aspects;
    std::ranges::sort(Aspects);
    Aspects.erase(std::unique(Aspects.begin(), Aspects.end()), Aspects.end());
  }
  for (const ModuleIndex::Unit &Each : Index.units())
    for (const AspectSource &Source : AspectSources)
      if (Each.Own & Source.Feature)
        Declared.insert(Source.Aspect);
  readSpecConstants();
} catch (const Failure &Cause) {
  throw exception(errc::invalid, Cause.what());
}

void ModuleInfo::read(Instruction Inst) {
  switch (Inst.opcode()) {
  case Op::Capability:
    for (const AspectSource &Source : AspectSources)
      if (spv::Capability(Inst[1]) == Source.Capability)
        Declared.insert(Source.Aspect);
    return;
  case Op::MemoryModel:
    if (spv::MemoryModel(Inst[2]) != spv::MemoryModel::OpenCL)
      throw exception(errc::invalid,
                      "the module is a shader; only kernels can be run");
    HasMemoryModel = true;
    return;
  case Op::EntryPoint:
    return readEntryPoint(Inst);
  case Op::ExecutionMode:
  case Op::ExecutionModeId:
    return readExecutionMode(Inst);
  case Op::String:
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
  for (const AspectSource &Source : AspectSources)
    if (Body.Reached & Source.Feature)
      Kernel.Requires.aspects.push_back(Source.Aspect);
  Kernel.UsesSharedVariables = Body.Reached & feature::SharedVariable;
  for (Instruction Next = Function;
       Next != Body.End && Next.opcode() != Op::Label; Next = Next.next())
    if (Next.opcode() == Op::FunctionParameter)
      Kernel.Parameters.push_back(describeParameter(Next[1]));
  Kernels.push_back(std::move(Kernel));
}

kernel_parameter ModuleInfo::describeParameter(spv::Id Type) const {
  using enum parameter_kind;
  const TypeInfo &Is = Index.type(Type);
  if (Is.Storage == spv::StorageClass::Workgroup)
    return {parameter_kind::local_memory};
  // A structure is passed by value as a pointer to a private copy.
  if (Is.Storage == spv::StorageClass::Function)
    return {value, Index.type(Is.Pointee).Size};
  if (Is.Storage)
    return {pointer};
  const Instruction Defined = Index.definition(Type);
  const bool IsStruct = Defined && Defined.opcode() == Op::TypeStruct;
  return {Is.Size != 0 || IsStruct ? value : opaque, Is.Size};
}

void ModuleInfo::readExecutionMode(Instruction Inst) {
  const auto Mode = spv::ExecutionMode(Inst[2]);
  for (auto [Each, End] = ByFunction.equal_range(Inst[1]); Each != End;
       ++Each) {
    kernel_requirements &Requires = Kernels[Each->second].Requires;
    if (Mode == spv::ExecutionMode::SubgroupSize)
      Requires.sub_group_size = Inst[3];
    if (Mode == spv::ExecutionMode::LocalSize)
      Requires.work_group_size = {Inst[3], Inst[4], Inst[5]};
    if (Mode != spv::ExecutionMode::LocalSizeId)
      continue;
    // Sizes that depend on specialization are left to the driver.
    const auto X = Index.constant(Inst[3]), Y = Index.constant(Inst[4]),
               Z = Index.constant(Inst[5]);
    if (X && Y && Z)
      Requires.work_group_size = {*X, *Y, *Z};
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
  kernel_requirements &Requires = Kernels[Found->second].Requires;
  for (const uint32_t Number : Entry.Aspects)
    Requires.aspects.push_back(aspect(Number));
  if (const auto &Size = Entry.WorkGroupSize; Size && !Requires.work_group_size)
    Requires.work_group_size = {(*Size)[0], (*Size)[1], (*Size)[2]};
  if (!Requires.sub_group_size)
    Requires.sub_group_size = Entry.SubGroupSize;
}

void ModuleInfo::readSpecConstants() {
  for (const ModuleIndex::Unit &Each : Index.units())
    if (Each.First && spv::lookup(Each.First.opcode()))
      if (const auto SpecId = Index.decorations(Each.First.result()).SpecId)
        SpecSizes[*SpecId] = Index.type(Each.First.resultType()).Size;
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

} // namespace spirv_bridge::runtime::detail
