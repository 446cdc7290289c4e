// spirv_module, and the check of a kernel's requirements against a device.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/ModuleInfo.h"
#include "State.h"

#include <algorithm>
#include <cerrno>
#include <fstream>

namespace spirv_bridge::runtime {
using namespace detail;

std::string detail::toText(const Size3 &Sizes) {
  return std::to_string(Sizes[0]) + "x" + std::to_string(Sizes[1]) + "x" +
         std::to_string(Sizes[2]);
}

std::optional<std::string>
detail::exceedsGroupLimits(const Size3 &Size, const DeviceFacts &Facts) {
  const auto Total = multiply(Size);
  if (Facts.MaxWorkGroupSize != 0 &&
      (!Total || *Total > Facts.MaxWorkGroupSize))
    return "work-group size " + toText(Size) + " exceeds the device's " +
           std::to_string(Facts.MaxWorkGroupSize) + " work-items";
  for (size_t I = 0; I < Size.size(); ++I)
    if (Facts.MaxWorkItemSizes[I] != 0 && Size[I] > Facts.MaxWorkItemSizes[I])
      return "work-group size " + toText(Size) + " exceeds the device's " +
             toText(Facts.MaxWorkItemSizes);
  return std::nullopt;
}

std::string detail::exceedsLocalMemory(size_t Size, const DeviceFacts &Facts) {
  return std::to_string(Size) +
         " bytes of work-group memory exceed the device's " +
         std::to_string(Facts.LocalMemory);
}

void detail::checkDeclarations(const Declarations &Used,
                               const NativeDevice &Device,
                               kernel_support &Verdict) {
  const auto Note = [&](Support Answer, const std::string &What) {
    if (Answer == Support::No)
      Verdict.exceeded_limits.push_back("the device cannot run " + What);
    if (Answer == Support::Unknown)
      Verdict.warnings.push_back("the driver does not list " + What);
  };
  for (const spv::Capability Each : Used.Capabilities)
    Note(Device.supportsCapability(Each), "capability " + spv::nameOf(Each));
  for (const std::string_view Name : Used.Extensions)
    Note(Device.supportsExtension(Name), std::string(Name));
}

/// What only the driver or the program can supply.
static void checkSymbols(const ModuleInfo &Module, const KernelInfo &Kernel,
                         kernel_support &Verdict) {
  for (const std::string_view Name : Kernel.Imports)
    Verdict.warnings.push_back("the module does not define '" +
                               std::string(Name) + "'");
  for (const spv::Id Variable : Kernel.SharedVariables)
    if (Module.lacksValue(Variable))
      Verdict.warnings.push_back("if variable '" +
                                 Module.variables().at(Variable).Name +
                                 "' is a device_global, write the address of "
                                 "its memory to it before the launch");
}

kernel_support detail::checkSupport(const ModuleInfo &Module,
                                    const KernelInfo &Kernel,
                                    const device &Device) {
  const DeviceFacts &Facts = Access::state(Device)->facts();
  const kernel_requirements &Requires = Kernel.Requires;
  kernel_support Support;
  for (const aspect Aspect : Requires.aspects) {
    if (Device.has(Aspect))
      continue;
    if (Facts.UnknownAspects.contains(Aspect) ||
        !std::ranges::binary_search(AllAspects, Aspect))
      Support.warnings.push_back("the driver does not say whether it has " +
                                 to_string(Aspect));
    else
      Support.missing_aspects.push_back(Aspect);
  }

  std::vector<std::string> &Limits = Support.exceeded_limits;
  if (Requires.work_group_size)
    if (const auto Reason =
            exceedsGroupLimits(*Requires.work_group_size, Facts))
      Limits.push_back("required " + *Reason);
  if (Requires.sub_group_size && !Facts.SubGroupSizes.empty() &&
      std::ranges::count(Facts.SubGroupSizes, *Requires.sub_group_size) == 0)
    Limits.push_back("required sub-group size " +
                     std::to_string(*Requires.sub_group_size) +
                     " is not one of the device's");
  if (Facts.LocalMemory != 0 && Requires.local_memory_size > Facts.LocalMemory)
    Limits.push_back(exceedsLocalMemory(Requires.local_memory_size, Facts));
  if (Facts.GroupStack != 0 && Kernel.PrivateMemory > Facts.GroupStack)
    Limits.push_back(std::to_string(Kernel.PrivateMemory) +
                     " bytes of private memory exceed the driver's stack of " +
                     std::to_string(Facts.GroupStack));
  if (!Facts.TakesSPIRV) {
    Limits.emplace_back("the device does not take SPIR-V");
    return Support;
  }
  if (Facts.AddressBits != 0 && Module.addressBits() != Facts.AddressBits)
    Limits.push_back("the module has " + std::to_string(Module.addressBits()) +
                     "-bit addresses and the device " +
                     std::to_string(Facts.AddressBits) + "-bit ones");
  // Drivers do build much that is newer than they say.
  if (Facts.SPIRVVersion != 0 && Module.version() > Facts.SPIRVVersion)
    Support.warnings.push_back("the module is SPIR-V " +
                               spv::versionName(Module.version()) +
                               " and the driver lists versions up to " +
                               spv::versionName(Facts.SPIRVVersion));
  // A missing aspect says it all; its capabilities would only repeat it.
  if (Support.missing_aspects.empty())
    checkDeclarations(Kernel.Uses, *Access::state(Device)->Native, Support);
  if (Kernel.Recurses && !Facts.Recursion)
    Support.warnings.emplace_back(
        "the driver does not say whether it takes recursion");
  checkSymbols(Module, Kernel, Support);
  return Support;
}

void detail::failNoSuchKernel(const std::string &Name,
                              const ModuleInfo &Module) {
  std::string Known;
  for (const KernelInfo &Kernel : Module.kernels())
    Known += (Known.empty() ? "" : ", ") + Kernel.Name;
  throw exception(errc::invalid, "the module has no kernel named '" + Name +
                                     "'; it has " +
                                     (Known.empty() ? "none" : Known));
}

std::string to_string(const kernel_support &Support) {
  if (Support.ok())
    return "ok";
  std::string Text;
  for (const aspect Aspect : Support.missing_aspects)
    Text += (Text.empty() ? "missing " : ", ") + to_string(Aspect);
  if (std::ranges::any_of(Support.missing_aspects, [](aspect Aspect) {
        return Aspect == aspect::ext_spirv_bridge_hw_thread_queries ||
               Aspect == aspect::ext_spirv_bridge_hw_thread_max_query;
      }))
    Text += " (translate with --spirv-hw-threads=portable)";
  for (const std::string &Limit : Support.exceeded_limits)
    Text += (Text.empty() ? "" : "; ") + Limit;
  return Text;
}

spirv_module::spirv_module(const void *Bytes, size_t Size)
    : State(std::make_shared<const ModuleInfo>(
          std::string_view(static_cast<const char *>(Bytes), Size))) {}

spirv_module spirv_module::from_file(const std::string &Path) {
  std::ifstream File(Path, std::ios::binary);
  std::string Contents;
  for (std::array<char, 1 << 14> Chunk;
       File.read(Chunk.data(), Chunk.size()).gcount() > 0;)
    Contents.append(Chunk.data(), File.gcount());
  if (!File.eof())
    throw exception(errc::invalid, "cannot read '" + Path + "': " +
                                       std::generic_category().message(errno));
  try {
    return {Contents.data(), Contents.size()};
  } catch (const exception &Cause) {
    throw exception(Cause.code(), Path + ": " + Cause.what());
  }
}

std::vector<std::string> spirv_module::get_kernel_names() const {
  std::vector<std::string> Names;
  for (const KernelInfo &Kernel : State->kernels())
    Names.push_back(Kernel.Name);
  return Names;
}

static const KernelInfo &named(const ModuleInfo &Module,
                               const std::string &Name) {
  if (const KernelInfo *Kernel = Module.find(Name))
    return *Kernel;
  failNoSuchKernel(Name, Module);
}

kernel_requirements
spirv_module::get_requirements(const std::string &Kernel) const {
  return named(*State, Kernel).Requires;
}

std::vector<kernel_parameter>
spirv_module::get_parameters(const std::string &Kernel) const {
  return named(*State, Kernel).Parameters;
}

std::map<uint32_t, size_t> spirv_module::get_specialization_constants() const {
  return State->specConstants();
}

std::map<std::string, size_t> spirv_module::get_variables() const {
  std::map<std::string, size_t> Sizes;
  for (const auto &[Id, Variable] : State->variables())
    Sizes.emplace(Variable.Name, Variable.Size);
  return Sizes;
}

/// What may go wrong with a launch even though the kernel builds.
static void warnOfLaunches(const KernelInfo &Kernel, const DeviceFacts &Facts,
                           std::vector<std::string> &Warnings) {
  for (size_t I = 0; I < Kernel.Parameters.size(); ++I)
    if (Kernel.Parameters[I].kind == parameter_kind::opaque)
      Warnings.push_back("this runtime cannot pass argument " +
                         std::to_string(I) + ", an image, sampler or pipe");
  // Only what lives across a barrier is needed for all work-items at once.
  if (Facts.GroupStack == 0 || !Kernel.HasBarrier || Kernel.PrivateMemory == 0)
    return;
  const auto &Required = Kernel.Requires.work_group_size;
  const uint64_t Fitting = Facts.GroupStack / Kernel.PrivateMemory;
  if (Fitting != 0 &&
      Fitting < (Required ? multiply(*Required) : Facts.MaxWorkGroupSize))
    Warnings.push_back("the private memory of more than " +
                       std::to_string(Fitting) +
                       " work-items in a group may overflow the driver's "
                       "stack, whose size `ulimit -s` sets");
}

kernel_support spirv_module::check(const std::string &Kernel,
                                   const device &Device) const {
  const KernelInfo &Checked = named(*State, Kernel);
  kernel_support Verdict = checkSupport(*State, Checked, Device);
  warnOfLaunches(Checked, Access::state(Device)->facts(), Verdict.warnings);
  return Verdict;
}

} // namespace spirv_bridge::runtime
