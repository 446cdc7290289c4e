// Compares what a kernel requires with what a device has.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Core/Support.h"

#include "../../PTX/Features.h"

#include <algorithm>

namespace spirv_bridge::core {

std::optional<Error> exceedsGroupLimits(const Size3 &Size,
                                        const DeviceFacts &Facts) {
  const auto Exceeds = [&](Fault Code, const std::string &Limit) {
    return Error(Code, "work-group size " + toText(Size) +
                           " exceeds the device's " + Limit);
  };
  const auto Total = multiply(Size);
  if (Facts.MaxWorkGroupSize != 0 &&
      (!Total || *Total > Facts.MaxWorkGroupSize))
    return Exceeds(Fault::WorkGroupSize,
                   std::to_string(Facts.MaxWorkGroupSize) + " work-items");
  for (size_t I = 0; I < Size.size(); ++I)
    if (Facts.MaxWorkItemSizes[I] != 0 && Size[I] > Facts.MaxWorkItemSizes[I])
      return Exceeds(Fault::WorkItemSize, toText(Facts.MaxWorkItemSizes));
  return std::nullopt;
}

std::string exceedsLocalMemory(size_t Size, const DeviceFacts &Facts) {
  return std::to_string(Size) +
         " bytes of work-group memory exceed the device's " +
         std::to_string(Facts.LocalMemory);
}

/// The PTX compiler's table has a name for all that any back end refuses, and
/// several capabilities may share one.
static std::string featureOf(spv::Capability Which) {
  const ptx::Feature *Row = ptx::refusalOf(Which);
  return Row ? std::string(Row->Name) : "capability " + spv::nameOf(Which);
}

void checkDeclarations(const Declarations &Used, const Device &Target,
                       Verdict &Found) {
  std::vector<std::string> &Limits = Found.ExceededLimits;
  for (const spv::Capability Each : Used.Capabilities) {
    const Support Answer = Target.native().supportsCapability(Each);
    if (Answer == Support::Unknown)
      Found.Warnings.push_back("the driver does not list capability " +
                               spv::nameOf(Each));
    if (Answer != Support::No)
      continue;
    std::string Refusal = "the device does not support " + featureOf(Each);
    if (std::ranges::count(Limits, Refusal) == 0)
      Limits.push_back(std::move(Refusal));
  }
  for (const std::string_view Name : Used.Extensions) {
    const Support Answer = Target.native().supportsExtension(Name);
    if (Answer == Support::No)
      Limits.push_back("the device cannot run " + std::string(Name));
    if (Answer == Support::Unknown)
      Found.Warnings.push_back("the driver does not list " + std::string(Name));
  }
}

/// What only the driver or the program can supply.
static void checkSymbols(const ModuleInfo &Module, const KernelInfo &Kernel,
                         Verdict &Found) {
  for (const std::string_view Name : Kernel.Imports)
    Found.Warnings.push_back("the module does not define '" +
                             std::string(Name) + "'");
  for (const spv::Id Variable : Kernel.SharedVariables)
    if (Module.lacksValue(Variable))
      Found.Warnings.push_back("if variable '" +
                               Module.variables().at(Variable).Name +
                               "' is a device_global, write the address of "
                               "its memory to it before the launch");
}

Verdict checkSupport(const ModuleInfo &Module, const KernelInfo &Kernel,
                     Device &Target) {
  const DeviceFacts &Facts = Target.facts();
  const Requirements &Requires = Kernel.Requires;
  Verdict Found;
  for (const AspectId Aspect : Requires.Aspects) {
    if (Target.has(Aspect))
      continue;
    if (Facts.UnknownAspects.contains(Aspect) ||
        !std::ranges::binary_search(AllAspects, Aspect))
      Found.Warnings.push_back("the driver does not say whether it has " +
                               nameOf(Aspect));
    else
      Found.MissingAspects.push_back(Aspect);
  }

  std::vector<std::string> &Limits = Found.ExceededLimits;
  if (Requires.WorkGroupSize)
    if (const auto Reason = exceedsGroupLimits(*Requires.WorkGroupSize, Facts))
      Limits.push_back(std::string("required ") + Reason->what());
  if (Requires.SubGroupSize && !Facts.SubGroupSizes.empty() &&
      std::ranges::count(Facts.SubGroupSizes, *Requires.SubGroupSize) == 0)
    Limits.push_back("required sub-group size " +
                     std::to_string(*Requires.SubGroupSize) +
                     " is not one of the device's");
  if (Facts.LocalMemory != 0 && Requires.LocalMemory > Facts.LocalMemory)
    Limits.push_back(exceedsLocalMemory(Requires.LocalMemory, Facts));
  if (Facts.GroupStack != 0 && Kernel.PrivateMemory > Facts.GroupStack)
    Limits.push_back(std::to_string(Kernel.PrivateMemory) +
                     " bytes of private memory exceed the driver's stack of " +
                     std::to_string(Facts.GroupStack));
  // A driver would wait for the work-group only, or for ever.
  if (Kernel.HasDeviceBarrier)
    Limits.emplace_back("a barrier of the whole device needs all work-groups "
                        "to run at once, which no launch promises");
  if (!Facts.TakesSPIRV) {
    Limits.emplace_back("the device does not take SPIR-V");
    return Found;
  }
  if (Facts.AddressBits != 0 && Module.addressBits() != Facts.AddressBits)
    Limits.push_back("the module has " + std::to_string(Module.addressBits()) +
                     "-bit addresses and the device " +
                     std::to_string(Facts.AddressBits) + "-bit ones");
  // Drivers do build much that is newer than they say.
  if (Facts.SPIRVVersion != 0 && Module.version() > Facts.SPIRVVersion)
    Found.Warnings.push_back("the module is SPIR-V " +
                             spv::versionName(Module.version()) +
                             " and the driver lists versions up to " +
                             spv::versionName(Facts.SPIRVVersion));
  // A missing aspect says it all; its capabilities would only repeat it.
  if (Found.MissingAspects.empty())
    checkDeclarations(Kernel.Uses, Target, Found);
  if (Kernel.Recurses && !Facts.Recursion)
    Found.Warnings.emplace_back(
        "the driver does not say whether it takes recursion");
  checkSymbols(Module, Kernel, Found);
  return Found;
}

std::string Verdict::describe() const {
  if (ok())
    return "ok";
  std::string Text;
  for (const AspectId Aspect : MissingAspects)
    Text += (Text.empty() ? "missing " : ", ") + nameOf(Aspect);
  if (std::ranges::any_of(MissingAspects, [](AspectId Aspect) {
        return Aspect == AspectId::ext_spirv_bridge_hw_thread_queries ||
               Aspect == AspectId::ext_spirv_bridge_hw_thread_max_query;
      }))
    Text += " (translate with --spirv-hw-threads=portable)";
  for (const std::string &Limit : ExceededLimits)
    Text += (Text.empty() ? "" : "; ") + Limit;
  return Text;
}

void warnOfLaunches(const KernelInfo &Kernel, const Device &Target,
                    Verdict &Found) {
  const DeviceFacts &Facts = Target.facts();
  std::vector<std::string> &Warnings = Found.Warnings;
  for (size_t I = 0; I < Kernel.Parameters.size(); ++I)
    if (Kernel.Parameters[I].Kind == ParameterKind::Opaque)
      Warnings.push_back("this runtime cannot pass argument " +
                         std::to_string(I) + ", an image, sampler or pipe");
  // Only what lives across a barrier is needed for all work-items at once.
  if (Facts.GroupStack == 0 || !Kernel.HasBarrier || Kernel.PrivateMemory == 0)
    return;
  const auto &Required = Kernel.Requires.WorkGroupSize;
  const uint64_t Fitting = Facts.GroupStack / Kernel.PrivateMemory;
  if (Fitting != 0 &&
      Fitting < (Required ? multiply(*Required) : Facts.MaxWorkGroupSize))
    Warnings.push_back("the private memory of more than " +
                       std::to_string(Fitting) +
                       " work-items in a group may overflow the driver's "
                       "stack, whose size `ulimit -s` sets");
}

} // namespace spirv_bridge::core
