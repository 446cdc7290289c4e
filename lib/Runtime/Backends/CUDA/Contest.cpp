// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/CUDA/Contest.h"

#include <cmath>

namespace spirv_bridge::core::cuda {

/// The shortest of each form's times counts, as other work can only add to one.
constexpr size_t LaunchesEach = 3;

const Form *Contest::findWinner() {
  std::array Shortest{INFINITY, INFINITY};
  for (size_t Turn = 0; Turn < Timed.size(); ++Turn) {
    float Time = 0;
    if (driver().EventElapsedTime(&Time, Timed[Turn].first.get(),
                                  Timed[Turn].second.get()) != Success)
      return nullptr;
    Shortest[Turn % 2] = std::min(Shortest[Turn % 2], Time);
  }
  Timed.clear();
  return Forms[Shortest[1] < Shortest[0]];
}

void Contest::launch(const Grid &Blocks, CUstream_st *Stream) {
  if (const Form *Known = Winner)
    return Known->launch(Blocks, Stream);
  const std::unique_lock Guard(Lock, std::try_to_lock);
  if (!Guard || Winner)
    return Forms[0]->launch(Blocks, Stream);
  const InContext Current(Target.context());
  if (Timed.size() == 2 * LaunchesEach) {
    const Form *Found = Winner = findWinner();
    return (Found ? Found : Forms[0])->launch(Blocks, Stream);
  }
  EventHandle Start = record(Target, Stream, /*IsTimed=*/true);
  Forms[Timed.size() % 2]->launch(Blocks, Stream);
  Timed.emplace_back(std::move(Start),
                     record(Target, Stream, /*IsTimed=*/true));
}

} // namespace spirv_bridge::core::cuda
