// One form of a kernel, loaded into the device.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_FORM_H
#define SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_FORM_H

#include "Backends/CUDA/Program.h"

namespace spirv_bridge::core::cuda {

/// What a launch takes beside the function and the stream.
struct Grid {
  /// The block's sizes and then the grid's, as ptx.h counts them.
  std::array<uint32_t, 6> Sizes;
  uint32_t SharedBytes;
  void **Parameters;
};

inline uint32_t mergedBlocks(const spirv_bridge_ptx_kernel &Kernel) {
  const auto [X, Y, Z] = Kernel.merged_blocks;
  return X * Y * Z;
}

struct Form {
  /// This waits for the device. The context must be current.
  Form(Program &Owner, std::shared_ptr<const Code> Given);
  /// The dynamic shared memory that each block of this form then takes.
  uint32_t sharedBytes(const Grid &Blocks) const;
  void launch(const Grid &Blocks, CUstream_st *Stream) const;

  const std::shared_ptr<const Code> Compiled;
  const spirv_bridge_ptx_kernel &Description;
  const LoadedKernel Kernel;
  /// What its registers allow.
  const size_t MaxGroupSize;
  /// In bytes. The dynamic shared memory is the most that a launch can have.
  const size_t StaticShared, DynamicShared, PrivateMemory;
};

} // namespace spirv_bridge::core::cuda

#endif // SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_FORM_H
