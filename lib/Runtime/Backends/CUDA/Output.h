// What a device's kernels print, on its way to the standard output.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_OUTPUT_H
#define SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_OUTPUT_H

#include "Backends/CUDA/CUDA.h"
#include "spirv-bridge/ptx.h"

#include <condition_variable>
#include <thread>

namespace spirv_bridge::core::cuda {

/// A thread empties the ring while kernels run. It never calls the driver, so
/// a kernel that waits for room cannot be stuck behind a call that waits for
/// it.
class Output {
public:
  /// The context must be current.
  explicit Output(Device &Target);
  Output(const Output &) = delete;
  ~Output();

  const spirv_bridge_ptx_output_ring &ring() const { return Ring; }
  /// Prints the records that are complete. After a fault, some never will be,
  /// and those behind them are printed too. Returns whether there were any.
  bool flush(bool AfterFault = false);

private:
  void poll(const std::stop_token &Stop);

  Device &Target;
  spirv_bridge_ptx_output_ring Ring{};
  /// The ring, and behind it the position that has been read.
  uint64_t *Words = nullptr;
  std::mutex Lock;
  std::jthread Reader;
};

/// Adds what one call of printf prints. Record lacks its first word.
void formatRecord(std::span<const uint64_t> Record, std::string &Text);

} // namespace spirv_bridge::core::cuda

#endif // SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_OUTPUT_H
