// From SPIR-V to code that the driver has assembled. Nothing here waits for the
// device, so any thread can do it at any time.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_COMPILER_H
#define SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_COMPILER_H

#include "Backends/CUDA/CUDA.h"
#include "spirv-bridge/ptx.h"

namespace spirv_bridge::core::cuda {

/// One form of a kernel, or a program's variables.
struct Code {
  const spirv_bridge_ptx_kernel &kernel() const { return Result->kernels[0]; }

  std::shared_ptr<const spirv_bridge_ptx_result> Result;
  std::unique_ptr<Module> Assembled;
  /// The compiler's warnings, and what the assembler said if it was asked to.
  std::string Log;
};

/// A module as the runtime handed it over.
class Source {
public:
  Source(Device &Target, std::span<const uint32_t> Words,
         const SpecConstants &Constants, const std::string &Options);

  /// Flags are those of ptx.h. Both throw Fault::Build.
  Code compileKernel(const std::string &Name, uint32_t Flags = 0,
                     const spirv_bridge_ptx_promises &Promises = {}) const;
  Code compileVariables() const;

  Device &Target;

private:
  Code compile(std::span<const char *const> Kernels, uint32_t Flags,
               const spirv_bridge_ptx_promises &Promises) const;

  std::shared_ptr<const spirv_bridge_ptx_program> Opened;
  std::vector<spirv_bridge_ptx_constant> Constants;
  bool IsVerbose;
};

} // namespace spirv_bridge::core::cuda

#endif // SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_COMPILER_H
