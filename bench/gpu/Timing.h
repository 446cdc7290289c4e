// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BENCH_GPU_TIMING_H
#define SPIRV_BRIDGE_BENCH_GPU_TIMING_H

#include <algorithm>
#include <chrono>
#include <functional>
#include <vector>

namespace bench {

using Action = std::function<void()>;

inline double millisecondsOf(const Action &Run) {
  using Clock = std::chrono::steady_clock;
  const auto Start = Clock::now();
  Run();
  return std::chrono::duration<double, std::milli>(Clock::now() - Start)
      .count();
}

inline double median(std::vector<double> Times) {
  std::ranges::sort(Times);
  return Times[Times.size() / 2];
}

} // namespace bench

#endif // SPIRV_BRIDGE_BENCH_GPU_TIMING_H
