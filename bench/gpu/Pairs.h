// Checks and times pairs: the same work through our driver and through NVIDIA's
// compiler. docs/gpu-performance.md has the method and the figures.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BENCH_GPU_PAIRS_H
#define SPIRV_BRIDGE_BENCH_GPU_PAIRS_H

#include "Timing.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <ctime>
#include <string>
#include <thread>

namespace bench {

/// Each array has this many words, far more than a GPU's cache holds.
constexpr size_t NumWords = size_t(1) << 25, NumBytes = 4 * NumWords;
using Words = std::vector<uint32_t>;

inline Words randomBits(uint64_t Seed) {
  Words Bits(NumWords);
  for (uint32_t &Each : Bits) {
    Seed = Seed * 6364136223846793005 + 1442695040888963407;
    Each = Seed >> 32;
  }
  return Bits;
}

/// From 0 to below 1.
inline Words randomFloats(uint64_t Seed) {
  Words Floats = randomBits(Seed);
  for (uint32_t &Each : Floats)
    Each = std::bit_cast<uint32_t>(float(Each >> 8) * 0x1p-24F);
  return Floats;
}

struct Side {
  Action Launch, Wait;
  /// Both concern the whole output array.
  Action Clear;
  std::function<void(Words &)> Read;
};

struct Pair {
  std::string Name;
  /// By how much floats may differ, relative to 1 or to their size if that is
  /// more. With 0 the outputs must have the same bytes.
  double Tolerance;
  /// Ours, and NVIDIA's.
  std::array<Side, 2> Sides;
};

inline bool givesOneResult(const Pair &Both) {
  static std::array Outputs{Words(NumWords), Words(NumWords)};
  for (const size_t Index : {0, 1}) {
    const Side &Each = Both.Sides[Index];
    Each.Clear();
    Each.Launch();
    Each.Wait();
    Each.Read(Outputs[Index]);
  }
  const auto IsClose = [&](uint32_t Ours, uint32_t Theirs) {
    const float Wanted = std::bit_cast<float>(Theirs);
    return Ours == Theirs ||
           (Both.Tolerance != 0 &&
            std::abs(std::bit_cast<float>(Ours) - Wanted) <=
                Both.Tolerance * std::max(std::abs(Wanted), 1.F));
  };
  const auto [Ours, Theirs] =
      std::ranges::mismatch(Outputs[0], Outputs[1], IsClose);
  if (Ours != Outputs[0].end())
    std::fprintf(stderr, "%s: WRONG: word %td is %#x, and NVIDIA's is %#x\n",
                 Both.Name.c_str(), Ours - Outputs[0].begin(), *Ours, *Theirs);
  else if (std::ranges::none_of(Outputs[1], std::identity()))
    std::fprintf(stderr, "%s: WRONG: nothing was written\n", Both.Name.c_str());
  else
    return true;
  return false;
}

/// Of one launch, in a batch that is long enough to hide the wait for it.
inline double millisecondsEach(const Side &Each) {
  constexpr double BatchTime = 4;
  constexpr int MostLaunches = 100;
  const auto Batch = [&](int Launches) {
    const double All = millisecondsOf([&] {
      for (int Launch = 0; Launch < Launches; ++Launch)
        Each.Launch();
      Each.Wait();
    });
    return All / Launches;
  };
  // The first launch also switches the GPU to this side's context.
  Batch(1);
  return Batch(std::min(int(std::ceil(BatchTime / Batch(1))), MostLaunches));
}

/// Returns when no thread of the process compiles any more.
inline void awaitQuiet() {
  std::clock_t Before = 0;
  do {
    Before = std::clock();
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  } while (std::clock() - Before > CLOCKS_PER_SEC / 50);
}

/// Prints each pair's name and milliseconds. Returns whether all were right.
inline bool compare(const std::vector<Pair> &Pairs) {
  constexpr int WarmUps = 8, Rounds = 7;
  for (const Pair &Both : Pairs)
    for (int Round = 0; Round < WarmUps; ++Round)
      for (const Side &Each : Both.Sides) {
        Each.Launch();
        Each.Wait();
      }
  awaitQuiet();

  bool AreRight = !Pairs.empty();
  for (const Pair &Both : Pairs) {
    std::array<std::vector<double>, 2> Times;
    for (int Round = 0; Round < Rounds; ++Round)
      for (const size_t Index : {0, 1})
        Times[Index].push_back(millisecondsEach(Both.Sides[Index]));
    const double Ours = median(Times[0]), Theirs = median(Times[1]);
    if (givesOneResult(Both))
      std::printf("%s %.5f %.5f\n", Both.Name.c_str(), Ours, Theirs);
    else
      AreRight = false;
    std::fflush(stdout);
  }
  return AreRight;
}

} // namespace bench

#endif // SPIRV_BRIDGE_BENCH_GPU_PAIRS_H
