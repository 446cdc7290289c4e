// A program, whose kernels are compiled one by one and share its variables.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_PROGRAM_H
#define SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_PROGRAM_H

#include "Backends/CUDA/Compiler.h"

namespace spirv_bridge::core::cuda {

/// A kernel's general form, which whoever needs it first compiles.
class Draft {
public:
  Draft(std::shared_ptr<const Source> From, std::string Name)
      : From(std::move(From)), Name(std::move(Name)) {}
  /// Throws Fault::Build each time if the kernel cannot be compiled.
  std::shared_ptr<const Code> finish();

private:
  const std::shared_ptr<const Source> From;
  const std::string Name;
  std::mutex Lock;
  std::shared_ptr<const Code> Done;
  std::exception_ptr Failure;
};

class Program final : public NativeProgram,
                      public std::enable_shared_from_this<Program> {
public:
  Program(Device &Target, std::span<const uint32_t> Words,
          const SpecConstants &Constants, const std::string &Options);

  std::shared_ptr<NativeKernel> createKernel(const std::string &Name) override;
  /// The first call waits for the device.
  Address addressOfVariable(uint32_t Id);

  Device &Target;
  const std::shared_ptr<const Source> Input;

private:
  std::shared_ptr<Draft> start(const std::string &Name);
  void readAhead(const std::string &Name);

  std::mutex VariablesLock;
  std::optional<Code> Variables;

  /// In the module's order.
  std::vector<std::string> Names;
  std::map<std::string, std::shared_ptr<Draft>> Drafts;
  /// The place after the last kernel that was made, and how many in a row have
  /// followed the module's order.
  size_t Next = 0, Streak = 0;
};

/// The kernel keeps its program alive.
std::shared_ptr<NativeKernel> makeKernel(std::shared_ptr<Program> Owner,
                                         std::string Name,
                                         std::shared_ptr<Draft> General);

} // namespace spirv_bridge::core::cuda

#endif // SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_PROGRAM_H
