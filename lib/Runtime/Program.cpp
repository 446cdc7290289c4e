// Chooses among the builds of a source, and has the driver compile as much of
// the chosen one as is safe.
//
// A driver may refuse a whole module, or end the process, over what one kernel
// uses. So kernels are compiled together only if the same doubts hang over
// them, and apart if that fails. The exception is kernels that share a
// variable: apart, each would get a copy of its own.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/ModuleInfo.h"
#include "State.h"

#include <algorithm>
#include <list>
#include <utility>

namespace spirv_bridge::runtime {
namespace detail {
namespace {

using KernelList = std::vector<const KernelInfo *>;
using Doubts = std::set<std::string>;

bool isStateful(const KernelInfo *Kernel) {
  return !Kernel->SharedVariables.empty();
}

/// What the driver made of some kernels.
struct Instance {
  std::shared_ptr<NativeProgram> Native;
  /// In the order that its accessors know.
  std::vector<const VariableInfo *> Variables;
  /// Instead of `Native`.
  std::exception_ptr Failure;
};

struct Build {
  Build(std::shared_ptr<const ModuleInfo> Source, const device &Device);

  const KernelInfo *findRunnable(const std::string &Name) const {
    const KernelInfo *Kernel = Module->find(Name);
    return Runnable.contains(Kernel) ? Kernel : nullptr;
  }
  void shareDoubts();
  KernelList groupOf(const KernelInfo &Kernel) const;

  std::shared_ptr<const ModuleInfo> Module;
  /// The kernels that the device can run.
  std::map<const KernelInfo *, Doubts> Runnable;
  size_t Stateful = 0;
  bool HasNativeQueries = false;
  /// Whether the driver can have the module as it is, with its debug info.
  bool FitsWhole = false;
  /// By their kernels; the empty list stands for the whole module.
  std::map<KernelList, Instance> Instances;
};

Build::Build(std::shared_ptr<const ModuleInfo> Source, const device &Device)
    : Module(std::move(Source)) {
  for (const KernelInfo &Kernel : Module->kernels()) {
    const kernel_support Verdict = checkSupport(*Module, Kernel, Device);
    if (!Verdict.ok())
      continue;
    Runnable[&Kernel].insert(Verdict.warnings.begin(), Verdict.warnings.end());
    HasNativeQueries |=
        Kernel.needs(aspect::ext_spirv_bridge_hw_thread_queries);
    Stateful += isStateful(&Kernel) ? 1 : 0;
  }
  shareDoubts();
  if (Runnable.empty() || Module->hasForeignNotes())
    return;

  const auto &[First, Common] = *Runnable.begin();
  kernel_support Whole;
  checkDeclarations(Module->declared(), *Access::state(Device)->Native, Whole);
  FitsWhole =
      groupOf(*First).size() == Module->kernels().size() && Whole.ok() &&
      std::ranges::includes(
          Common, Doubts(Whole.warnings.begin(), Whole.warnings.end())) &&
      std::ranges::all_of(Module->declaredAspects(),
                          [&](aspect Aspect) { return Device.has(Aspect); });
}

/// Kernels that variables join get each other's doubts, and so one group.
void Build::shareDoubts() {
  std::map<spv::Id, KernelList> Users;
  for (const auto &[Kernel, Own] : Runnable)
    for (const spv::Id Variable : Kernel->SharedVariables)
      Users[Variable].push_back(Kernel);
  std::set<const KernelInfo *> Seen;
  for (const auto &[Start, Unused] : Runnable) {
    if (!Seen.insert(Start).second)
      continue;
    KernelList Joined{Start};
    Doubts All;
    for (size_t I = 0; I < Joined.size(); ++I) {
      All.merge(Runnable.at(Joined[I]));
      for (const spv::Id Variable : Joined[I]->SharedVariables)
        for (const KernelInfo *Other : std::exchange(Users[Variable], {}))
          if (Seen.insert(Other).second)
            Joined.push_back(Other);
    }
    for (const KernelInfo *Kernel : Joined)
      Runnable.at(Kernel) = All;
  }
}

KernelList Build::groupOf(const KernelInfo &Kernel) const {
  const Doubts &Own = Runnable.at(&Kernel);
  KernelList Group;
  for (const auto &[Other, Its] : Runnable)
    if (Its == Own)
      Group.push_back(Other);
  return Group;
}

const Instance &succeeded(const Instance &Tried) {
  if (Tried.Failure)
    std::rethrow_exception(Tried.Failure);
  return Tried;
}

} // namespace

struct ProgramState {
  ProgramState(device Device, std::string Options)
      : Device(std::move(Device)), Options(std::move(Options)) {}

  device Device;
  std::string Options;
  std::mutex Lock;
  SpecConstants Constants;
  /// In order of preference.
  std::list<Build> Builds;
  /// The build whose variables are in use, once some are.
  const Build *VariablesHome = nullptr;

  Instance compile(const Build &From, const KernelList &Kernels) const;
  const Instance &attempt(Build &From, const KernelList &Kernels) const;
  const Instance &instanceFor(Build &From, const KernelInfo &Kernel) const;
  std::list<Build *> candidatesFor(const std::string &Name);
  kernel createKernel(Build &From, const KernelInfo &Kernel);
  [[noreturn]] void refuse(const std::string &Name,
                           const std::string &Reason) const;
  [[noreturn]] void refuse(const std::string &Name) const;
};

Instance ProgramState::compile(const Build &From,
                               const KernelList &Kernels) const {
  const ModuleInfo &Module = *From.Module;
  Image Code = Kernels.empty() ? Module.whole() : Module.extract(Kernels);
  std::set<spv::Id> Used;
  for (const KernelInfo &Each : Module.kernels())
    if (Kernels.empty() || std::ranges::binary_search(Kernels, &Each))
      Used.insert(Each.SharedVariables.begin(), Each.SharedVariables.end());
  Instance Result;
  for (const auto &[Id, Variable] : Module.variables())
    if (Used.contains(Id))
      Result.Variables.push_back(&Variable);
  if (!Result.Variables.empty())
    addAccessors(Code, Result.Variables, Module.addressBits());

  SpecConstants Present = Constants;
  std::erase_if(Present, [&](const auto &Constant) {
    return !Code.SpecIds.contains(Constant.first);
  });
  Result.Native =
      Access::state(Device)->Native->build(Code.Words, Present, Options);
  if (std::ranges::any_of(Result.Variables, &VariableInfo::Offset))
    linkVariables(Device, *Result.Native);
  return Result;
}

const Instance &ProgramState::attempt(Build &From,
                                      const KernelList &Kernels) const {
  if (!From.Instances.contains(Kernels)) {
    try {
      From.Instances.emplace(Kernels, compile(From, Kernels));
    } catch (const exception &Cause) {
      if (Cause.code() != errc::build)
        throw;
      From.Instances[Kernels].Failure = std::current_exception();
    }
  }
  return From.Instances.at(Kernels);
}

const Instance &ProgramState::instanceFor(Build &From,
                                          const KernelInfo &Kernel) const {
  if (From.FitsWhole)
    if (const Instance &Whole = attempt(From, {}); Whole.Native)
      return Whole;
  KernelList Group = From.groupOf(Kernel);
  if (const Instance &Together = attempt(From, Group); Together.Native)
    return Together;
  const Instance &Alone = succeeded(attempt(From, {&Kernel}));
  if (!isStateful(&Kernel))
    return Alone;
  std::erase_if(Group, [&](const KernelInfo *Other) {
    return !isStateful(Other) || !attempt(From, {Other}).Native;
  });
  return succeeded(attempt(From, Group));
}

/// The builds to try for a kernel, best first.
std::list<Build *> ProgramState::candidatesFor(const std::string &Name) {
  std::list<Build *> Found;
  for (Build &Each : Builds)
    if (const KernelInfo *Kernel = Each.findRunnable(Name))
      if (!isStateful(Kernel) || !VariablesHome || VariablesHome == &Each ||
          !VariablesHome->Module->find(Name))
        Found.push_back(&Each);
  const auto Merit = [&](const Build *Each) {
    const KernelInfo *Kernel = Each->findRunnable(Name);
    return std::tuple(isStateful(Kernel) ? Each->Stateful : 0,
                      Each->HasNativeQueries,
                      -std::ssize(Each->Runnable.at(Kernel)));
  };
  Found.sort(
      [&](const Build *A, const Build *B) { return Merit(A) > Merit(B); });
  return Found;
}

kernel ProgramState::createKernel(Build &From, const KernelInfo &Kernel) {
  auto Native = instanceFor(From, Kernel).Native->createKernel(Kernel.Name);
  // A size that is a specialization constant shows only now.
  const DeviceFacts &Facts = Access::state(Device)->facts();
  if (Facts.LocalMemory != 0 && Native->facts().LocalMemory > Facts.LocalMemory)
    refuse(Kernel.Name, exceedsLocalMemory(Native->facts().LocalMemory, Facts));
  if (isStateful(&Kernel) && !VariablesHome)
    VariablesHome = &From;
  return makeKernel(Device, {From.Module, &Kernel}, std::move(Native));
}

void ProgramState::refuse(const std::string &Name,
                          const std::string &Reason) const {
  throw exception(errc::kernel_not_supported,
                  "kernel '" + Name + "' cannot run on " +
                      Access::state(Device)->describe() + ": " + Reason);
}

/// Gives the reasons of the build that comes closest.
void ProgramState::refuse(const std::string &Name) const {
  std::vector<kernel_support> Verdicts;
  for (const Build &Each : Builds)
    if (const KernelInfo *Kernel = Each.Module->find(Name))
      Verdicts.push_back(checkSupport(*Each.Module, *Kernel, Device));
  if (Verdicts.empty())
    failNoSuchKernel(Name, *Builds.front().Module);
  const kernel_support Closest =
      std::ranges::min(Verdicts, {}, [](const kernel_support &Verdict) {
        return Verdict.missing_aspects.size() + Verdict.exceeded_limits.size();
      });
  refuse(Name, Closest.ok() ? "the module's variables are already those of a "
                              "build in which it cannot"
                            : to_string(Closest));
}

} // namespace detail

using namespace detail;

program::program(const device &Device, const spirv_module &Module,
                 const std::string &BuildOptions)
    : program(Device, std::vector{Module}, BuildOptions) {}

program::program(const device &Device, const std::vector<spirv_module> &Builds,
                 const std::string &BuildOptions)
    : State(makeState<ProgramState>(Device, BuildOptions)) {
  if (Builds.empty())
    throw exception(errc::invalid, "a program needs at least one module");
  for (const spirv_module &Module : Builds)
    State->Builds.emplace_back(Access::state(Module), Device);
  State->Builds.sort([](const Build &A, const Build &B) {
    return A.Runnable.size() > B.Runnable.size();
  });
}

void program::set_specialization_constant(uint32_t SpecId, const void *Bytes,
                                          size_t Size) {
  const std::scoped_lock Guard(State->Lock);
  const std::string Name = "specialization constant " + std::to_string(SpecId);
  bool Found = false;
  for (const Build &Each : State->Builds) {
    const auto &Sizes = Each.Module->specConstants();
    const auto Constant = Sizes.find(SpecId);
    if (Constant == Sizes.end())
      continue;
    if (Constant->second != Size)
      throw exception(errc::invalid, Name + " takes " +
                                         std::to_string(Constant->second) +
                                         " bytes, not " + std::to_string(Size));
    Found = true;
  }
  if (!Found)
    throw exception(errc::invalid, "the module has no " + Name);
  const auto *First = static_cast<const std::byte *>(Bytes);
  State->Constants[SpecId].assign(First, First + Size);
  for (Build &Each : State->Builds)
    Each.Instances.clear();
  State->VariablesHome = nullptr;
}

kernel program::get_kernel(const std::string &Name) const {
  const std::scoped_lock Guard(State->Lock);
  std::exception_ptr FirstFailure;
  for (Build *Each : State->candidatesFor(Name)) {
    try {
      return State->createKernel(*Each, *Each->findRunnable(Name));
    } catch (const exception &) {
      if (!FirstFailure)
        FirstFailure = std::current_exception();
    }
  }
  if (FirstFailure)
    std::rethrow_exception(FirstFailure);
  State->refuse(Name);
}

module_variable program::get_variable(const std::string &Name) const {
  const std::scoped_lock Guard(State->Lock);
  std::set<std::string> Users;
  for (const Build &Each : State->Builds)
    if (const VariableInfo *Variable = Each.Module->findVariable(Name))
      for (const auto &[Kernel, Own] : Each.Runnable)
        if (std::ranges::count(Kernel->SharedVariables, Variable->Id) != 0)
          Users.insert(Kernel->Name);

  std::exception_ptr Failure = std::make_exception_ptr(
      exception(errc::invalid,
                "no kernel that " + Access::state(State->Device)->describe() +
                    " can run uses a variable named '" + Name + "'"));
  for (const std::string &User : Users)
    for (Build *Each : State->candidatesFor(User)) {
      try {
        const Instance &Built =
            State->instanceFor(*Each, *Each->findRunnable(User));
        const auto Found = std::ranges::find(Built.Variables,
                                             Each->Module->findVariable(Name));
        if (Found == Built.Variables.end())
          continue;
        if (!State->VariablesHome)
          State->VariablesHome = Each;
        return makeVariable(State->Device, *Built.Native, **Found,
                            Found - Built.Variables.begin());
      } catch (const exception &) {
        Failure = std::current_exception();
      }
    }
  std::rethrow_exception(Failure);
}

} // namespace spirv_bridge::runtime
