// Copies and fills that are faster than the driver's own. All of these need the
// device's context to be current.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_TRANSFERS_H
#define SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_TRANSFERS_H

#include "Backends/CUDA/CUDA.h"

namespace spirv_bridge::core::cuda {

/// Whether it is host memory that the driver has not pinned.
bool isPageable(const void *Pointer);

/// The most that the driver copies from pageable memory without waiting for the
/// stream.
constexpr size_t LargestSmallCopy = size_t(64) << 10;

/// Makes a small copy into pageable memory, behind the stream's commands. False
/// if it is another kind of copy.
bool readSmall(Device &Target, CUstream_st *Stream, void *Destination,
               const void *Source, size_t Size);

/// Copies between pageable memory and a device's, and waits. False, with
/// nothing done, for any other copy and for one that is too small to gain.
bool copyInStages(Device &Target, CUstream_st *Stream, void *Destination,
                  const void *Source, size_t Size);

/// Of what repeatByKernel takes.
constexpr size_t VectorSize = 16;
/// Loads the kernel when the device is next idle, since that waits for it. Null
/// until then.
CUkern_st *findRepeatKernel(Device &Target);
/// Repeats the first `Period` vectors until there are `Count`.
void repeatByKernel(CUkern_st *Kernel, CUstream_st *Stream, Address Start,
                    uint64_t Period, uint64_t Count);

} // namespace spirv_bridge::core::cuda

#endif // SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_TRANSFERS_H
