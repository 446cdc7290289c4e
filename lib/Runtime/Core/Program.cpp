// Chooses among the builds of a source, and has the driver compile as much of
// the chosen one as is safe.
//
// A driver may refuse a whole module, or end the process, over what one kernel
// uses. So kernels are compiled together only if the same doubts hang over
// them, and apart if that fails. The exception is kernels that share a
// variable: apart, each would get a copy of its own.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Core/Program.h"

#include "Binary/Failure.h"
#include "Core/Constructors.h"
#include "Core/Process.h"
#include "Core/Support.h"
#include "Module/Constructors.h"
#include "Module/FunctionNames.h"

#include <algorithm>
#include <list>
#include <utility>

namespace spirv_bridge::core {

using Doubts = std::set<std::string>;

static bool isStateful(const KernelInfo *Kernel) {
  return !Kernel->SharedVariables.empty();
}

/// What the driver made of some kernels.
struct Program::Compiled {
  std::shared_ptr<NativeProgram> Native;
  /// In the order that its accessors know.
  std::vector<const VariableInfo *> Variables;
  /// Instead of `Native`.
  std::exception_ptr Failure;
  std::map<const KernelInfo *, std::shared_ptr<NativeKernel>> Kernels;
  std::vector<BufferPtr> Memory;
  bool IsConstructed = false;

  Compiled &orThrow() {
    if (Failure)
      std::rethrow_exception(Failure);
    return *this;
  }
};

struct Program::Started {
  std::shared_ptr<NativeKernel> Native;
  std::vector<BufferPtr> Memory;
};

struct Program::Build {
  Build(ModulePtr Source, Device &Target);

  const KernelInfo *findRunnable(const std::string &Name) const {
    const KernelInfo *Kernel = Module->find(Name);
    return Runnable.contains(Kernel) ? Kernel : nullptr;
  }
  void shareDoubts();
  KernelList groupOf(const KernelInfo &Kernel) const;
  /// The variables whose users have this one built with them. One that no
  /// kernel uses goes with those that its initial value points to.
  std::vector<spv::Id> anchorsOf(spv::Id Variable) const {
    return InUse.contains(Variable) ? std::vector{Variable}
                                    : Module->sharedVariablesBehind(Variable);
  }

  ModulePtr Module;
  /// The kernels that the device can run.
  std::map<const KernelInfo *, Doubts> Runnable;
  /// The variables that those can write.
  std::set<spv::Id> InUse;
  size_t Stateful = 0;
  bool HasNativeQueries = false;
  /// Whether the driver can have the module as it is, with its debug info.
  bool FitsWhole = false;
  /// By their kernels; the empty list stands for the whole module.
  std::map<KernelList, Compiled> Attempts;
  /// The variables that go with no kernel.
  std::map<VariableList, Compiled> Apart;
};

Program::Build::Build(ModulePtr Source, Device &Target)
    : Module(std::move(Source)) {
  for (const KernelInfo &Kernel : Module->kernels()) {
    const Verdict Found = checkSupport(*Module, Kernel, Target);
    if (!Found.ok())
      continue;
    Runnable[&Kernel].insert(Found.Warnings.begin(), Found.Warnings.end());
    HasNativeQueries |=
        Kernel.needs(AspectId::ext_spirv_bridge_hw_thread_queries);
    InUse.insert(Kernel.SharedVariables.begin(), Kernel.SharedVariables.end());
    Stateful += isStateful(&Kernel) ? 1 : 0;
  }
  shareDoubts();
  if (Runnable.empty() || Module->hasForeignNotes())
    return;

  const auto &[First, Common] = *Runnable.begin();
  Verdict Whole;
  checkDeclarations(Module->declared(), Target, Whole);
  FitsWhole =
      groupOf(*First).size() == Module->kernels().size() && Whole.ok() &&
      std::ranges::includes(
          Common, Doubts(Whole.Warnings.begin(), Whole.Warnings.end())) &&
      std::ranges::all_of(Module->declaredAspects(),
                          [&](AspectId Aspect) { return Target.has(Aspect); });
}

/// Its variables, and 0 for the functions that pointers lead to: a pointer that
/// one kernel stores is good only in the same program.
static std::vector<spv::Id> sharedBy(const KernelInfo &Kernel) {
  std::vector<spv::Id> Shared = Kernel.SharedVariables;
  if (std::ranges::count(Kernel.Uses.Capabilities,
                         spv::Capability::FunctionPointersINTEL) != 0)
    Shared.push_back(0);
  return Shared;
}

/// Kernels that variables join get each other's doubts, and so one group.
void Program::Build::shareDoubts() {
  std::map<spv::Id, KernelList> Users;
  for (const auto &[Kernel, Own] : Runnable)
    for (const spv::Id Variable : sharedBy(*Kernel))
      Users[Variable].push_back(Kernel);
  std::set<const KernelInfo *> Seen;
  for (const auto &[Start, Unused] : Runnable) {
    if (!Seen.insert(Start).second)
      continue;
    KernelList Joined{Start};
    Doubts All;
    for (size_t I = 0; I < Joined.size(); ++I) {
      All.merge(Runnable.at(Joined[I]));
      for (const spv::Id Variable : sharedBy(*Joined[I]))
        for (const KernelInfo *Other : std::exchange(Users[Variable], {}))
          if (Seen.insert(Other).second)
            Joined.push_back(Other);
    }
    for (const KernelInfo *Kernel : Joined)
      Runnable.at(Kernel) = All;
  }
}

Program::KernelList Program::Build::groupOf(const KernelInfo &Kernel) const {
  const Doubts &Own = Runnable.at(&Kernel);
  KernelList Group;
  for (const auto &[Other, Its] : Runnable)
    if (Its == Own)
      Group.push_back(Other);
  return Group;
}

ModulePtr readModule(std::string_view Bytes) try {
  auto Parts = std::make_shared<const spv::Slicer>(Bytes);
  const auto Replace = [&](const std::vector<spv::Word> &Words) {
    if (!Words.empty())
      Parts = std::make_shared<const spv::Slicer>(spv::bytesOf(Words));
  };
  Replace(spv::withPlainConstructors(*Parts));
  Replace(spv::withoutMisleadingNames(Parts->index()));
  return std::make_shared<const ModuleInfo>(std::move(Parts));
} catch (const Failure &Cause) {
  throw Error(Fault::InvalidModule, Cause.what());
}

KernelInfoPtr findKernel(const ModulePtr &Module, const std::string &Name) {
  if (const KernelInfo *Found = Module->find(Name))
    return {Module, Found};
  constexpr size_t MostNamed = 20;
  std::string Known;
  const auto &All = Module->kernels();
  for (const KernelInfo &Each :
       std::span(All).first(std::min(All.size(), MostNamed)))
    Known += (Known.empty() ? "" : ", ") + Each.Name;
  if (All.size() > MostNamed)
    Known += " and " + std::to_string(All.size() - MostNamed) + " more";
  throw Error(Fault::UnknownKernel, "the module has no kernel named '" + Name +
                                        "'; it has " +
                                        (Known.empty() ? "none" : Known));
}

Program::Program(ContextPtr Home, DevicePtr Target,
                 std::span<const ModulePtr> Modules, ProgramOptions Options)
    : Home(std::move(Home)), Target(std::move(Target)),
      Options(std::move(Options)) {
  if (Modules.empty())
    throw Error(Fault::InvalidValue, "a program needs at least one module");
  for (const ModulePtr &Module : Modules)
    Builds.emplace_back(Module, *this->Target);
  Builds.sort([](const Build &A, const Build &B) {
    return A.Runnable.size() > B.Runnable.size();
  });
}

Program::~Program() { keepIfDriversAreGone(Builds); }

Program::Compiled Program::compile(const Build &From, const KernelList &Kernels,
                                   const VariableList &Apart) const try {
  refuseInForkedChild();
  const ModuleInfo &Module = *From.Module;
  const bool IsWhole = Kernels.empty() && Apart.empty();
  std::set<spv::Id> Used;
  for (const KernelInfo &Each : Module.kernels())
    if (IsWhole || std::ranges::binary_search(Kernels, &Each))
      Used.insert(Each.SharedVariables.begin(), Each.SharedVariables.end());
  Compiled Result{.Variables = Apart};
  for (const auto &[Id, Variable] : Module.variables())
    if (std::ranges::any_of(From.anchorsOf(Id),
                            [&](spv::Id Each) { return Used.contains(Each); }))
      Result.Variables.push_back(&Variable);
  DriverModule Code = IsWhole ? Module.whole()
                              : Module.extract(Kernels, Result.Variables,
                                               Target->facts().TakesAnyDebugInfo
                                                   ? spv::Notes::Keep
                                                   : spv::Notes::Drop);
  if (!Result.Variables.empty())
    addAccessors(Code, Result.Variables, Module.addressBits());

  SpecConstants Present = Constants;
  std::erase_if(Present, [&](const auto &Constant) {
    return !Code.SpecIds.contains(Constant.first);
  });
  Result.Native =
      Target->native().build(Code.Words, Present, Options.BuildOptions);
  if (Options.SetsUpDeviceGlobals)
    Result.Memory =
        setUpDeviceGlobals(Home, Target, *Result.Native, Result.Variables);
  return Result;
} catch (const Failure &Cause) {
  throw Error(Fault::InvalidModule, Cause.what());
}

Program::Compiled &Program::attempt(Build &From,
                                    const KernelList &Kernels) const {
  if (!From.Attempts.contains(Kernels)) {
    try {
      From.Attempts.emplace(Kernels, compile(From, Kernels));
    } catch (const Error &Cause) {
      if (Cause.code() != Fault::Build)
        throw;
      From.Attempts[Kernels].Failure = std::current_exception();
    }
  }
  return From.Attempts.at(Kernels);
}

Program::Compiled &Program::compiledFor(Build &From,
                                        const KernelInfo &Kernel) const {
  if (From.FitsWhole)
    if (Compiled &Whole = attempt(From, {}); Whole.Native)
      return Whole;
  KernelList Group = From.groupOf(Kernel);
  if (Compiled &Together = attempt(From, Group); Together.Native)
    return Together;
  Compiled &Alone = attempt(From, {&Kernel}).orThrow();
  if (!isStateful(&Kernel))
    return Alone;
  std::erase_if(Group, [&](const KernelInfo *Other) {
    return !isStateful(Other) || !attempt(From, {Other}).Native;
  });
  return attempt(From, Group).orThrow();
}

/// Not every instance that is compiled comes to be used, and only one that does
/// runs its constructors.
Program::Compiled &Program::constructed(const Build &From,
                                        Compiled &Built) const {
  if (Built.orThrow().IsConstructed)
    return Built;
  try {
    Built.Native = construct(Built.Native, *From.Module, Home, Target);
  } catch (const Error &) {
    // Some may have run, and must not run again.
    Built.Failure = std::current_exception();
    throw;
  }
  Built.IsConstructed = true;
  return Built;
}

/// The builds to try for a kernel, best first.
std::list<Program::Build *> Program::candidatesFor(const std::string &Name) {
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

Program::Started Program::startKernel(Build &From, const KernelInfo &Wanted) {
  const std::scoped_lock Guard(Lock);
  Compiled &Built = constructed(From, compiledFor(From, Wanted));
  std::shared_ptr<NativeKernel> &Native = Built.Kernels[&Wanted];
  if (!Native)
    Native = Built.Native->createKernel(Wanted.Name);
  if (isStateful(&Wanted) && !VariablesHome)
    VariablesHome = &From;
  return {Native, Built.Memory};
}

void Program::refuse(const std::string &Name, const std::string &Reason) const {
  throw Error(Fault::KernelNotSupported,
              "kernel '" + Name + "' cannot run on " + Target->describe() +
                  ": " + Reason);
}

/// Gives the reasons of the build that comes closest.
void Program::refuse(const std::string &Name) const {
  std::vector<Verdict> Verdicts;
  for (const Build &Each : Builds)
    if (const KernelInfo *Kernel = Each.Module->find(Name))
      Verdicts.push_back(checkSupport(*Each.Module, *Kernel, *Target));
  if (Verdicts.empty())
    findKernel(Builds.front().Module, Name);
  const Verdict Closest =
      std::ranges::min(Verdicts, {}, [](const Verdict &Each) {
        return Each.MissingAspects.size() + Each.ExceededLimits.size();
      });
  refuse(Name, Closest.ok() ? "the module's variables are already those of a "
                              "build in which it cannot"
                            : Closest.describe());
}

void Program::setConstant(uint32_t SpecId, std::span<const std::byte> Value) {
  const std::scoped_lock Guard(Lock);
  const std::string Name = "specialization constant " + std::to_string(SpecId);
  bool Found = false;
  for (const Build &Each : Builds) {
    const auto &Sizes = Each.Module->specConstants();
    const auto Constant = Sizes.find(SpecId);
    if (Constant == Sizes.end())
      continue;
    if (Constant->second != Value.size())
      throw Error(Fault::InvalidValue,
                  Name + " takes " + std::to_string(Constant->second) +
                      " bytes, not " + std::to_string(Value.size()));
    Found = true;
  }
  if (!Found)
    throw Error(Fault::UnknownConstant, "the module has no " + Name);
  Constants[SpecId].assign(Value.begin(), Value.end());
  for (Build &Each : Builds) {
    Each.Attempts.clear();
    Each.Apart.clear();
  }
  VariablesHome = nullptr;
}

void Program::prepare(const std::string &Name) try {
  std::unique_lock Guard(Lock);
  const std::list<Build *> Candidates = candidatesFor(Name);
  Guard.unlock();
  if (!Candidates.empty())
    startKernel(*Candidates.front(), *Candidates.front()->findRunnable(Name));
} catch (const Error &) {
  return;
}

KernelPtr Program::kernel(const std::string &Name) {
  std::unique_lock Guard(Lock);
  const std::list<Build *> Candidates = candidatesFor(Name);
  // Other threads can compile other kernels meanwhile.
  Guard.unlock();
  std::exception_ptr FirstFailure;
  for (Build *Each : Candidates) {
    try {
      const KernelInfo *Info = Each->findRunnable(Name);
      auto [Native, Memory] = startKernel(*Each, *Info);
      auto Made =
          std::make_shared<Kernel>(Target, KernelInfoPtr(Each->Module, Info),
                                   std::move(Native), std::move(Memory));
      // A size that is a specialization constant shows only now.
      const DeviceFacts &Limits = Target->facts();
      if (Limits.LocalMemory != 0 &&
          Made->facts().LocalMemory > Limits.LocalMemory)
        refuse(Name, exceedsLocalMemory(Made->facts().LocalMemory, Limits));
      return Made;
    } catch (const Error &) {
      if (!FirstFailure)
        FirstFailure = std::current_exception();
    }
  }
  if (FirstFailure)
    std::rethrow_exception(FirstFailure);
  refuse(Name);
}

/// Those that can be written or hold addresses are built together, since they
/// may point to each other. A plain constant is built alone.
Program::Compiled &Program::compiledApart(Build &From,
                                          const VariableInfo &Wanted) const {
  VariableList Together{&Wanted};
  if (!From.anchorsOf(Wanted.Id).empty()) {
    Together.clear();
    for (const auto &[Id, Variable] : From.Module->variables())
      if (const std::vector<spv::Id> Anchors = From.anchorsOf(Id);
          &Variable == &Wanted ||
          (!Anchors.empty() && std::ranges::none_of(Anchors, [&](spv::Id Each) {
            return From.InUse.contains(Each);
          })))
        Together.push_back(&Variable);
  }
  if (!From.Apart.contains(Together))
    From.Apart.emplace(Together, compile(From, {}, Together));
  return From.Apart.at(Together);
}

VariablePtr Program::variable(const std::string &Name) {
  const std::scoped_lock Guard(Lock);
  const auto Expose = [&](const Build &From, Compiled &Built) -> VariablePtr {
    const auto Found =
        std::ranges::find(Built.Variables, From.Module->findVariable(Name));
    if (Found == Built.Variables.end())
      return nullptr;
    constructed(From, Built);
    VariableInfo Info = **Found;
    if (!Options.SetsUpDeviceGlobals) {
      Info.Offset = 0;
      Info.Size = Info.WholeSize;
    }
    return std::make_shared<Variable>(Target, *Built.Native, Info,
                                      Found - Built.Variables.begin());
  };
  std::set<std::string> Users;
  Build *Holder = nullptr;
  for (Build &Each : Builds)
    if (const VariableInfo *Variable = Each.Module->findVariable(Name)) {
      Holder = Holder ? Holder : &Each;
      for (const spv::Id Anchor : Each.anchorsOf(Variable->Id))
        for (const auto &[Kernel, Own] : Each.Runnable)
          if (std::ranges::count(Kernel->SharedVariables, Anchor) != 0)
            Users.insert(Kernel->Name);
    }
  if (!Holder)
    throw Error(Fault::UnknownVariable,
                "the module has no variable named '" + Name + "'");
  if (Users.empty())
    return Expose(*Holder,
                  compiledApart(*Holder, *Holder->Module->findVariable(Name)));

  std::exception_ptr Failure = std::make_exception_ptr(
      Error(Fault::UnknownVariable,
            "variable '" + Name + "' is not in the build whose variables " +
                Target->describe() + " already uses"));
  for (const std::string &User : Users)
    for (Build *Each : candidatesFor(User)) {
      try {
        VariablePtr Found =
            Expose(*Each, compiledFor(*Each, *Each->findRunnable(User)));
        if (!Found)
          continue;
        if (!VariablesHome)
          VariablesHome = Each;
        return Found;
      } catch (const Error &) {
        Failure = std::current_exception();
      }
    }
  std::rethrow_exception(Failure);
}

} // namespace spirv_bridge::core
