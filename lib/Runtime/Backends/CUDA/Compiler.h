// From SPIR-V to a device's machine code, through a cache on disk.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_COMPILER_H
#define SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_COMPILER_H

#include "Backends/CUDA/CUDA.h"

namespace spirv_bridge::core::cuda {

/// A module as the runtime handed it over.
struct Source {
  Source(std::span<const uint32_t> Words, SpecConstants Constants);

  std::vector<uint32_t> Words;
  SpecConstants Constants;
  /// Of both.
  std::string Digest;
};

/// The members follow spirv_bridge_ptx_result.
struct Compiled {
  uint32_t Facts = 0;
  std::vector<uint32_t> Variables;
  std::string Entry, MachineCode;
};

/// Flags are those of spirv-bridge/ptx.h; Kernel is empty for the variables.
/// The context must be current. Throws Fault::Build.
Compiled compile(const Device &Target, const Source &Input,
                 const std::string &Kernel, uint32_t Flags);

} // namespace spirv_bridge::core::cuda

#endif // SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_COMPILER_H
