// Reads a module's kernels. Their requirements are what the code shows together
// with what the record adds, so a module that has no record, or was linked with
// others after it was written, is still checked.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/ModuleInfo.h"

#include "Binary/Constructors.h"
#include "Binary/Requirements.h"

#include <algorithm>
#include <utility>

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

void sortUnique(auto &List) {
  std::ranges::sort(List);
  List.erase(std::ranges::unique(List).begin(), List.end());
}

/// The low half of the operand is the element, and the high half its count.
std::string hintedType(spv::Word Operand) {
  constexpr std::array Elements{"char", "short", "int",   "long",
                                "half", "float", "double"};
  const spv::Word Element = Operand & 0xFFFF, Count = Operand >> 16;
  if (Element >= Elements.size())
    return "";
  return Elements[Element] + (Count > 1 ? std::to_string(Count) : "");
}

} // namespace

bool KernelInfo::needs(AspectId Aspect) const {
  return std::ranges::binary_search(Requires.Aspects, Aspect);
}

std::string KernelInfo::attributes() const {
  std::string Text;
  const auto Add = [&](const char *Attribute, const std::string &Operands) {
    Text += (Text.empty() ? "" : " ") + (Attribute + ("(" + Operands + ")"));
  };
  const auto Sizes = [](const Size3 &Size) {
    return std::to_string(Size[0]) + "," + std::to_string(Size[1]) + "," +
           std::to_string(Size[2]);
  };
  if (Requires.WorkGroupSize)
    Add("reqd_work_group_size", Sizes(*Requires.WorkGroupSize));
  if (WorkGroupSizeHint)
    Add("work_group_size_hint", Sizes(*WorkGroupSizeHint));
  if (!VectorTypeHint.empty())
    Add("vec_type_hint", VectorTypeHint);
  if (Requires.SubGroupSize)
    Add("intel_reqd_sub_group_size", std::to_string(*Requires.SubGroupSize));
  return Text;
}

ModuleInfo::ModuleInfo(std::shared_ptr<const spv::Slicer> Whole)
    : Parts(std::move(Whole)), Index(Parts->index()), Types(Index),
      Uses(Index, Types) {
  for (const Instruction Inst : Index.statements())
    Index.locate(Inst, [&] { read(Inst); });
  for (const spv::Unit &Each : Index.units())
    Index.locate(Each.First, [&] {
      forEachAspect(Uses[Each].Own.Bits,
                    [&](AspectId Which) { Declared.insert(Which); });
      if (const std::optional<uint32_t> SpecId = specIdOf(Each.Result))
        SpecSizes[*SpecId] = Types[Each.First.resultType()].Size;
      if (spv::isVariable(Each.opcode()))
        readVariable(Each);
    });
  // The records come ahead of the variables that they describe.
  for (const spv::Unit &Each : Index.units())
    Index.locate(Each.First, [&] { read(Each.First); });
  if (!HasMemoryModel)
    throw Failure("invalid SPIR-V: the module has no OpMemoryModel");
  for (auto &[Id, Variable] : Variables)
    if (MayBeSYCL && Variable.Offset == 0 && Variable.ApartSize == 0)
      recognizeDeviceGlobal(Variable);
  for (KernelInfo &Kernel : Kernels)
    sortUnique(Kernel.Requires.Aspects);
  separateConstructors();
}

void ModuleInfo::separateConstructors() {
  std::multimap<uint32_t, KernelInfo> ByPriority;
  for (KernelInfo &Each : std::exchange(Kernels, {}))
    if (Each.IsInitializer || Each.IsFinalizer)
      ByPriority.emplace(spv::priorityOf(Each.Name), std::move(Each));
    else
      Kernels.push_back(std::move(Each));
  if (ByPriority.empty())
    return;

  const auto Add = [](KernelInfo &To, const KernelInfo &From) {
    const auto Join = [](auto &Own, const auto &Others) {
      Own.insert(Own.end(), Others.begin(), Others.end());
      sortUnique(Own);
    };
    Join(To.Requires.Aspects, From.Requires.Aspects);
    Join(To.Imports, From.Imports);
    Join(To.SharedVariables, From.SharedVariables);
    To.SpecIds.insert(From.SpecIds.begin(), From.SpecIds.end());
  };
  const auto UsageOf = [&](const KernelInfo &Kernel) {
    return Uses[*Index.unitOf(Kernel.Function)].Reached;
  };
  KernelInfo Common;
  Usage CommonUsage;
  for (const auto &[Priority, Each] : ByPriority) {
    Add(Common, Each);
    CommonUsage |= UsageOf(Each);
    if (Each.IsInitializer)
      Constructors.push_back(Each);
    if (Each.IsFinalizer)
      Destructors.push_back(Each);
  }
  std::ranges::reverse(Destructors);
  ByName.clear();
  ByFunction.clear();
  for (KernelInfo &Kernel : Kernels) {
    ByName.emplace(Kernel.Name, &Kernel - Kernels.data());
    Add(Kernel, Common);
    Kernel.Uses = Uses.declarationsFor(UsageOf(Kernel) |= CommonUsage);
  }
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
  case Op::ExtInstImport:
    ForeignNotes |=
        Index.instructionSet(Inst[1]) == spv::InstructionSet::OtherNonSemantic;
    return;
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
    readArgumentTypes(Inst.string(2));
    return readRecord(Inst.string(2));
  default:
    return;
  }
}

void ModuleInfo::readEntryPoint(Instruction Inst) {
  KernelInfo Kernel{std::string(Inst.string(3)), Inst[2]};
  if (!Index.is(Kernel.Function, Op::Function))
    throw Failure("the entry point is not a function of the module");
  if (!ByName.emplace(Kernel.Name, Kernels.size()).second)
    throw Failure("two kernels are named '" + Kernel.Name + "'");
  ByFunction.emplace(Kernel.Function, Kernels.size());

  Kernel.IsInitializer = spv::isInitializerName(Kernel.Name);
  Kernel.IsFinalizer = Kernel.Name.starts_with(spv::FinalizerPrefix);
  readReached(Kernel);
  readParameters(Kernel);
  Kernels.push_back(std::move(Kernel));
}

std::optional<uint32_t> ModuleInfo::specIdOf(spv::Id Constant) const {
  const auto *Said = Index.decoration(Constant, spv::Decoration::SpecId);
  return Said && !Index.is(Constant, Op::DecorationGroup)
             ? std::optional((*Said)[0])
             : std::nullopt;
}

void ModuleInfo::readReached(KernelInfo &Kernel) const {
  const spv::Unit &Body = *Index.unitOf(Kernel.Function);
  const Usage &Used = Uses[Body].Reached;
  forEachAspect(Used.Bits, [&](AspectId Which) {
    Kernel.Requires.Aspects.push_back(Which);
  });
  Kernel.Uses = Uses.declarationsFor(Used);
  for (const spv::Unit *Each : Uses.findReached(Body, feature::Import))
    Kernel.Imports.push_back(Index.symbolName(Each->Result));
  for (const spv::Unit *Each : Uses.findReached(Body, feature::SpecConstant))
    if (const std::optional<uint32_t> SpecId = specIdOf(Each->Result))
      Kernel.SpecIds.insert(*SpecId);
  Kernel.SharedVariables = sharedVariablesBehind(Kernel.Function);
  uint64_t Local = 0;
  for (const spv::Unit *Each : Uses.findReached(Body, feature::LocalVariable))
    if (Each->opcode() != Op::Function)
      spv::addSize(Local, Types[Index.heldType(Each->First)].Size);
  Kernel.Requires.LocalMemory = Local;
  Kernel.PrivateMemory = Uses[Body].PrivateMemory;
  Kernel.Recurses = Uses[Body].Recurses;
  Kernel.HasBarrier = Used.Bits & feature::Barrier;
  Kernel.HasDeviceBarrier = Used.Bits & feature::DeviceBarrier;
}

void ModuleInfo::readExecutionMode(Instruction Inst) {
  using enum spv::ExecutionMode;
  const auto Sizes = [&]() -> std::optional<Size3> {
    if (Inst.opcode() == Op::ExecutionMode)
      return Size3{Inst[3], Inst[4], Inst[5]};
    // Sizes that depend on specialization are left to the driver.
    const auto X = Index.constant(Inst[3]), Y = Index.constant(Inst[4]),
               Z = Index.constant(Inst[5]);
    return X && Y && Z ? std::optional(Size3{*X, *Y, *Z}) : std::nullopt;
  };
  for (auto [Each, End] = ByFunction.equal_range(Inst[1]); Each != End;
       ++Each) {
    KernelInfo &Kernel = Kernels[Each->second];
    switch (spv::ExecutionMode(Inst[2])) {
    case SubgroupSize:
      Kernel.Requires.SubGroupSize = Inst[3];
      break;
    case LocalSize:
    case LocalSizeId:
      Kernel.Requires.WorkGroupSize = Sizes();
      break;
    case LocalSizeHint:
    case LocalSizeHintId:
      Kernel.WorkGroupSizeHint = Sizes();
      break;
    case VecTypeHint:
      Kernel.VectorTypeHint = hintedType(Inst[3]);
      break;
    case Initializer:
      Kernel.IsInitializer = true;
      break;
    case Finalizer:
      Kernel.IsFinalizer = true;
      break;
    default:
      break;
    }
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

const KernelInfo *ModuleInfo::find(const std::string &Name) const {
  const auto Found = ByName.find(Name);
  return Found == ByName.end() ? nullptr : &Kernels[Found->second];
}

DriverModule ModuleInfo::whole() const {
  const std::span<const uint32_t> Words = Index.binary().words();
  DriverModule All{{Words.begin(), Words.end()}, {}};
  for (const auto &[SpecId, Size] : SpecSizes)
    All.SpecIds.insert(SpecId);
  return All;
}

DriverModule ModuleInfo::extract(const std::vector<const KernelInfo *> &Wanted,
                                 std::span<const VariableInfo *const> Named,
                                 spv::Notes WithNotes) const {
  std::vector<std::string_view> Names;
  for (const KernelInfo *Kernel : Wanted)
    Names.push_back(Kernel->Name);
  std::vector<spv::Id> Roots;
  for (const VariableInfo *Variable : Named)
    Roots.push_back(Variable->Id);
  const spv::ModuleSlice Kept = Parts->cut(Names, WithNotes, Roots);
  DriverModule Result;
  Usage Used;
  for (const spv::Unit *Each : Kept.units()) {
    Used |= Uses[*Each].Own;
    if (const std::optional<uint32_t> SpecId = specIdOf(Each->Result))
      Result.SpecIds.insert(*SpecId);
  }
  const Declarations Needed = Uses.declarationsFor(Used);
  Result.Words = Kept.words(&Needed);
  return Result;
}

} // namespace spirv_bridge::core
