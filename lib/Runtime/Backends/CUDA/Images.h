// Images and samplers in the form that the PTX compiler's kernels take.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_IMAGES_H
#define SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_IMAGES_H

#include "Backends/CUDA/CUDA.h"

namespace spirv_bridge::core::cuda {

/// A launch's arguments, with each image and sampler as its eight bytes.
class PlainArguments {
public:
  PlainArguments(Device &Target, std::span<const Argument> Given);
  PlainArguments(const PlainArguments &) = delete;

  std::vector<Argument> Copies;

private:
  std::vector<uint64_t> Handles;
};

} // namespace spirv_bridge::core::cuda

#endif // SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_IMAGES_H
