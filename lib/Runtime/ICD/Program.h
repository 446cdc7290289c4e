// Programs and kernels.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_ICD_PROGRAM_H
#define SPIRV_BRIDGE_RUNTIME_ICD_PROGRAM_H

#include "Core/Program.h"
#include "ICD/Code.h"

namespace spirv_bridge::icd {

/// For a log: ends the last line.
inline std::string asLines(const std::string &Text) {
  return Text.empty() || Text.ends_with('\n') ? Text : Text + "\n";
}

/// A program on one device.
struct Build {
  cl_build_status Status = CL_BUILD_NONE;
  std::string Options, Log;
  std::optional<Code> Binary;
  /// Both are set once the binary is an executable, and has been built.
  core::ModulePtr Module;
  core::ProgramPtr Executable;
};

struct Program {
  SPIRV_BRIDGE_HANDLE(cl_program, CL_INVALID_PROGRAM);
  enum class Origin : uint8_t { Source, IL, Binary, Link };

  const Ref<Context> Home;
  const DeviceList Devices;
  const Origin From;
  /// The source or the SPIR-V, and what the latter holds.
  const std::string Text;
  const core::ModulePtr Given;

  /// Guards the rest. Only logs change while there are kernels.
  std::mutex Lock;
  Constants Specialization;
  /// Has an entry for each device.
  std::map<const Device *, Build> Builds = unbuilt(Devices);
  std::atomic<size_t> NumKernels = 0;

  static std::map<const Device *, Build> unbuilt(const DeviceList &Devices);
  /// That of the first device that has an executable. Needs the lock.
  const Build &anyExecutable() const;
  /// Refuses a device that has none.
  core::ProgramPtr executableFor(const Device &Target);
};

/// The chosen devices, or all of them for an empty list.
DeviceList chooseDevices(const DeviceList &All, cl_uint Count,
                         const cl_device_id *Handles);

struct Kernel {
  SPIRV_BRIDGE_HANDLE(cl_kernel, CL_INVALID_KERNEL);
  Kernel(Program &From, core::KernelInfoPtr Info, const Code &Unit);
  Kernel(const Kernel &Original);
  ~Kernel() { --Owner->NumKernels; }

  const Ref<Context> Home;
  const Ref<Program> Owner;
  const core::KernelInfoPtr Info;
  const std::string Attributes;
  const bool NeedsUniformGroups;

  /// Guards the rest. A launch may run a callback that uses the kernel.
  mutable std::recursive_mutex Lock;
  core::Arguments Arguments;
  std::vector<std::pair<const Device *, core::KernelPtr>> Compiled;

  /// Compiles it, the first time. Warnings and errors go into the build log.
  core::Kernel &on(const Device &Target);
};

} // namespace spirv_bridge::icd

#endif // SPIRV_BRIDGE_RUNTIME_ICD_PROGRAM_H
