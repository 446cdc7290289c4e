// Finds out which of two forms is faster, by timing a few of the program's own
// launches in each. Both give the same bytes, and no launch waits for the
// result.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_CONTEST_H
#define SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_CONTEST_H

#include "Backends/CUDA/Form.h"

namespace spirv_bridge::core::cuda {

class Contest {
public:
  /// The holder runs until the challenger has proved faster.
  Contest(Device &Target, const Form &Holder, const Form &Challenger)
      : Target(Target), Forms{&Holder, &Challenger} {}

  void launch(const Grid &Blocks, CUstream_st *Stream);

private:
  /// Null while a timed launch has not ended.
  const Form *findWinner();

  Device &Target;
  const std::array<const Form *, 2> Forms;
  std::atomic<const Form *> Winner = nullptr;

  std::mutex Lock;
  /// The events around each timed launch. The forms take turns.
  std::vector<std::pair<EventHandle, EventHandle>> Timed;
};

} // namespace spirv_bridge::core::cuda

#endif // SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_CONTEST_H
