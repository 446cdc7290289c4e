// Chooses among the builds of a source, and has the driver compile as much of
// the chosen one as the device can run.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/ModuleInfo.h"
#include "State.h"

#include <algorithm>
#include <list>

namespace spirv_bridge::runtime {
namespace detail {

struct Build {
  std::shared_ptr<const ModuleInfo> Module;
  /// The kernels that the device can run.
  std::vector<const KernelInfo *> Runnable;
  /// All of them in one program, so that they share the module's variables.
  std::shared_ptr<NativeProgram> Together;
  std::exception_ptr TogetherFailed;
  std::map<const KernelInfo *, std::shared_ptr<NativeProgram>> Alone;
};

struct ProgramState {
  ProgramState(device Device, std::string Options)
      : Device(std::move(Device)), Options(std::move(Options)) {}

  device Device;
  std::string Options;
  std::mutex Lock;
  SpecConstants Constants;
  /// In order of preference.
  std::list<Build> Builds;

  std::shared_ptr<NativeProgram> compile(const Image &Code) const {
    SpecConstants Present = Constants;
    std::erase_if(Present, [&](const auto &Constant) {
      return !Code.SpecIds.contains(Constant.first);
    });
    return Access::state(Device)->Native->build(Code.Words, Present, Options);
  }

  NativeProgram &programFor(Build &From, const KernelInfo &Kernel) const;
  [[noreturn]] void refuse(const std::string &Name) const;
};

NativeProgram &ProgramState::programFor(Build &From,
                                        const KernelInfo &Kernel) const {
  const ModuleInfo &Module = *From.Module;
  if (!From.Together && !From.TogetherFailed) {
    const bool FitsWhole =
        From.Runnable.size() == Module.kernels().size() &&
        std::ranges::all_of(Module.declaredAspects(),
                            [&](aspect Aspect) { return Device.has(Aspect); });
    try {
      From.Together =
          compile(FitsWhole ? Module.whole() : Module.extract(From.Runnable));
    } catch (const exception &) {
      From.TogetherFailed = std::current_exception();
    }
  }
  if (From.Together)
    return *From.Together;
  // The fault may be a neighbour's, in a way that no aspect describes. A kernel
  // that shares variables cannot be built alone: it would get its own copies.
  if (From.Runnable.size() == 1 || Kernel.UsesSharedVariables)
    std::rethrow_exception(From.TogetherFailed);
  std::shared_ptr<NativeProgram> &Alone = From.Alone[&Kernel];
  if (!Alone)
    Alone = compile(Module.extract({&Kernel}));
  return *Alone;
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
  throw exception(errc::kernel_not_supported,
                  "kernel '" + Name + "' cannot run on " +
                      Access::state(Device)->describe() + ": " +
                      to_string(Closest));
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
  for (const spirv_module &Module : Builds) {
    Build &Added = State->Builds.emplace_back();
    Added.Module = Access::state(Module);
    for (const KernelInfo &Kernel : Added.Module->kernels())
      if (checkSupport(*Added.Module, Kernel, Device).ok())
        Added.Runnable.push_back(&Kernel);
  }
  // One order serves all kernels, which keeps as many as possible in one build:
  // those with native queries first, then those that leave out the fewest.
  const auto Merit = [](const Build &Each) {
    const bool Native =
        std::ranges::any_of(Each.Runnable, [](const KernelInfo *Kernel) {
          return Kernel->needs(aspect::ext_spirv_bridge_hw_thread_queries);
        });
    return std::pair(Native, Each.Runnable.size());
  };
  State->Builds.sort(
      [&](const Build &A, const Build &B) { return Merit(A) > Merit(B); });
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
    Each = {Each.Module, Each.Runnable};
}

kernel program::get_kernel(const std::string &Name) const {
  const std::scoped_lock Guard(State->Lock);
  for (Build &Each : State->Builds) {
    const KernelInfo *Kernel = Each.Module->find(Name);
    if (!Kernel || !std::ranges::binary_search(Each.Runnable, Kernel))
      continue;
    return makeKernel(State->Device, {Each.Module, Kernel},
                      State->programFor(Each, *Kernel).createKernel(Name));
  }
  State->refuse(Name);
}

} // namespace spirv_bridge::runtime
