// The host's end of the ring that ptx.h describes.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/CUDA/Output.h"

#include <cstdio>
#include <utility>

namespace spirv_bridge::core::cuda {
namespace {

constexpr size_t RingWords = (size_t(4) << 20) / sizeof(uint64_t);
constexpr size_t HostBytes = (RingWords + 1) * sizeof(uint64_t);

} // namespace

Output::Output(Device &Target) : Target(Target) {
  // The device's atomics are 15 times slower in host memory.
  void *Claimed = Target.allocate(MemoryKind::Device, sizeof(uint64_t));
  Words = static_cast<uint64_t *>(Target.allocate(MemoryKind::Host, HostBytes));
  if (!Words || !Claimed)
    throw Error(Fault::OutOfMemory, "there is no memory left for printf");
  std::memset(Words, 0, HostBytes);
  CUstream_st *Stream = Target.serviceStream();
  check(driver().MemsetD8Async(addressOf(Claimed), 0, sizeof(uint64_t), Stream),
        "cuMemsetAsync");
  check(driver().StreamSynchronize(Stream), "cuStreamSynchronize");
  Ring = {.words = addressOf(Words),
          .read = addressOf(Words + RingWords),
          .claimed = addressOf(Claimed),
          .num_words = RingWords};
  Reader = std::jthread([this](const std::stop_token &Stop) { poll(Stop); });
}

Output::~Output() {
  Reader = {};
  Target.release(Words, MemoryKind::Host, HostBytes);
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  Target.release(reinterpret_cast<void *>(Ring.claimed), MemoryKind::Device,
                 sizeof(uint64_t));
}

void Output::poll(const std::stop_token &Stop) {
  using namespace std::chrono_literals;
  constexpr std::chrono::microseconds Shortest = 100us, Longest = 50ms;
  std::mutex Unshared;
  std::unique_lock Guard(Unshared);
  std::condition_variable_any Stopped;
  for (auto Nap = Shortest; !Stop.stop_requested();) {
    Nap = flush() ? Shortest : std::min(2 * Nap, Longest);
    Stopped.wait_for(Guard, Stop, Nap, [] { return false; });
  }
}

bool Output::flush(bool AfterFault) {
  const std::scoped_lock Guard(Lock);
  const std::atomic_ref Read(Words[RingWords]);
  const uint64_t Start = Read;
  uint64_t Position = Start;
  std::vector<uint64_t> Record;
  std::string Text;
  while (Position - Start < RingWords) {
    const uint64_t First = std::atomic_ref(Words[Position % RingWords]);
    const uint32_t Size = First;
    if (First >> 32 != SPIRV_BRIDGE_PTX_RECORD_MARK || Size == 0 ||
        Size > RingWords) {
      if (!AfterFault)
        break;
      ++Position;
      continue;
    }
    Record.clear();
    for (const uint64_t End = Position + Size; Position < End; ++Position)
      Record.push_back(std::exchange(Words[Position % RingWords], 0));
    if (Size == 1)
      std::fputs("spirv-bridge: a printf of more than 4 MiB failed\n", stderr);
    else
      formatRecord(std::span(Record).subspan(1), Text);
  }
  if (Position == Start)
    return false;
  Read = Position;
  std::fwrite(Text.data(), 1, Text.size(), stdout);
  std::fflush(stdout);
  return true;
}

Output &Device::output() {
  if (Output *Known = Printed)
    return *Known;
  const std::scoped_lock Guard(OutputLock);
  if (!Printed)
    Printed = new Output(*this);
  return *Printed;
}

void Device::afterWait(int Status) {
  if (Output *Known = Printed)
    Known->flush(Status != Success);
  runIdleActions();
}

} // namespace spirv_bridge::core::cuda
