// One source on one device. It is built when a kernel is first asked for.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_CORE_PROGRAM_H
#define SPIRV_BRIDGE_RUNTIME_CORE_PROGRAM_H

#include "Core/Kernel.h"
#include "Core/Variable.h"

namespace spirv_bridge::core {

using ModulePtr = std::shared_ptr<const ModuleInfo>;

/// Copies the bytes; Fault::InvalidModule unless they are a module of kernels.
ModulePtr readModule(std::string_view Bytes);
/// Fault::UnknownKernel, with the names that the module has.
KernelInfoPtr findKernel(const ModulePtr &Module, const std::string &Name);

struct ProgramOptions {
  /// For the driver's compiler.
  std::string BuildOptions;
  /// Whether a SYCL device_global stands for its value, and has its pointer
  /// set. False for a SYCL runtime, which does that itself: every variable is
  /// then just its bytes.
  bool SetsUpDeviceGlobals = true;
};

/// Any number of threads can use it at once.
class Program {
public:
  /// Takes alternative builds of one source. Each kernel comes from one that
  /// the device can run: with native hardware-thread queries if possible.
  Program(ContextPtr Home, DevicePtr Target, std::span<const ModulePtr> Builds,
          ProgramOptions Options = {});
  ~Program();

  /// Applies to the kernels asked for afterwards, which start with variables of
  /// their own. Fault::UnknownConstant, or Fault::InvalidValue for the size.
  void setConstant(uint32_t SpecId, std::span<const std::byte> Value);

  /// Fault::KernelNotSupported, before the driver sees the kernel, when the
  /// device cannot run it; Fault::Build, with the log, when the driver refuses.
  KernelPtr kernel(const std::string &Name);
  /// Lets the back end start on the kernel in the background, if it can. Errors
  /// are left for kernel().
  void prepare(const std::string &Name);
  /// Builds the kernels that use it, if any do.
  VariablePtr variable(const std::string &Name);

private:
  struct Build;
  struct Compiled;
  using KernelList = std::vector<const KernelInfo *>;
  using VariableList = std::vector<const VariableInfo *>;

  /// Without kernels, this compiles the variables in Apart, or else the whole.
  Compiled compile(const Build &From, const KernelList &Kernels,
                   const VariableList &Apart = {}) const;
  Compiled &compiledApart(Build &From, const VariableInfo &Wanted) const;
  Compiled &attempt(Build &From, const KernelList &Kernels) const;
  Compiled &compiledFor(Build &From, const KernelInfo &Wanted) const;
  Compiled &constructed(const Build &From, Compiled &Built) const;
  std::list<Build *> candidatesFor(const std::string &Name);
  struct Started;
  Started startKernel(Build &From, const KernelInfo &Wanted);
  [[noreturn]] void refuse(const std::string &Name,
                           const std::string &Reason) const;
  [[noreturn]] void refuse(const std::string &Name) const;

  const ContextPtr Home;
  const DevicePtr Target;
  const ProgramOptions Options;
  std::mutex Lock;
  SpecConstants Constants;
  /// In order of preference.
  std::list<Build> Builds;
  /// The build whose variables are in use, once some are.
  const Build *VariablesHome = nullptr;
};
using ProgramPtr = std::shared_ptr<Program>;

} // namespace spirv_bridge::core

#endif // SPIRV_BRIDGE_RUNTIME_CORE_PROGRAM_H
