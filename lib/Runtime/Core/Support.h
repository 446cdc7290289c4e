// The check of a kernel's requirements against a device.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_CORE_SUPPORT_H
#define SPIRV_BRIDGE_RUNTIME_CORE_SUPPORT_H

#include "Core/Device.h"
#include "Module/ModuleInfo.h"

namespace spirv_bridge::core {

/// Why a device cannot run a kernel, if it cannot.
struct Verdict {
  std::vector<AspectId> MissingAspects;
  /// One phrase for each limit of the device that the kernel goes beyond.
  std::vector<std::string> ExceededLimits;
  /// One phrase for each thing that the driver does not confirm. They refuse
  /// nothing: the driver decides.
  std::vector<std::string> Warnings;

  bool ok() const { return MissingAspects.empty() && ExceededLimits.empty(); }
  /// "ok", or every reason on one line, with the remedy where there is one.
  std::string describe() const;
};

Verdict checkSupport(const ModuleInfo &Module, const KernelInfo &Kernel,
                     Device &Target);
/// Adds what speaks against these capabilities and extensions.
void checkDeclarations(const Declarations &Used, const Device &Target,
                       Verdict &Found);
/// Adds what may go wrong with a launch even though the kernel builds.
void warnOfLaunches(const KernelInfo &Kernel, const Device &Target,
                    Verdict &Found);

/// Why the device cannot have work-groups of this size, if it cannot.
std::optional<Error> exceedsGroupLimits(const Size3 &Size,
                                        const DeviceFacts &Facts);
std::string exceedsLocalMemory(size_t Size, const DeviceFacts &Facts);

} // namespace spirv_bridge::core

#endif // SPIRV_BRIDGE_RUNTIME_CORE_SUPPORT_H
