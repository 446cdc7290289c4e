// The driver copies pageable memory through a pinned buffer on one thread,
// whose memcpy is several times as slow as the bus. Here several threads take
// turns at the pieces, each with two buffers, so that one fills while the other
// moves.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/CUDA/Transfers.h"

#include <algorithm>
#include <future>
#include <sched.h>

namespace spirv_bridge::core::cuda {
namespace {

constexpr size_t PieceSize = size_t(1) << 20, MostThreads = 8;
constexpr size_t StagingSize = PieceSize * 2 * MostThreads;

/// Pinned memory, which the device keeps for the next copy.
class Staging {
public:
  Staging(Device &Target, size_t Size)
      : Start(
            static_cast<std::byte *>(Target.allocate(MemoryKind::Host, Size))),
        Target(Target), Size(Size) {}
  Staging(const Staging &) = delete;
  ~Staging() {
    if (Start)
      Target.release(Start, MemoryKind::Host, Size);
  }

  /// Null if there was no room.
  std::byte *const Start;

private:
  Device &Target;
  size_t Size;
};

class StagedCopy {
public:
  StagedCopy(Device &Target, CUstream_st *Stream, std::byte *Pageable,
             Address OnDevice, size_t Size)
      : Target(Target), Stream(Stream), Pageable(Pageable), OnDevice(OnDevice),
        Size(Size) {}

  /// One thread's share, through the two pieces at `Pinned`.
  void run(std::byte *Pinned, bool Uploads) {
    const InContext Current(Target.context());
    std::array Slots{Slot{Pinned}, Slot{Pinned + PieceSize}};
    for (size_t Turn = 0, Misses = 0; Misses < Slots.size(); ++Turn) {
      Slot &Next = Slots[Turn % Slots.size()];
      if (Next.Moved) {
        check(driver().EventSynchronize(Next.Moved.get()), "a copy");
        if (!Uploads)
          std::memcpy(Pageable + Next.Offset, Next.Pinned, lengthAt(Next));
        Next.Moved.reset();
      }
      Next.Offset = Taken.fetch_add(PieceSize);
      if (Next.Offset < Size)
        start(Next, Uploads);
      else
        ++Misses;
    }
  }

private:
  struct Slot {
    std::byte *Pinned;
    size_t Offset = 0;
    EventHandle Moved;
  };

  size_t lengthAt(const Slot &Piece) const {
    return std::min(PieceSize, Size - Piece.Offset);
  }

  void start(Slot &Piece, bool Uploads) {
    Address To = OnDevice + Piece.Offset, From = addressOf(Piece.Pinned);
    if (Uploads)
      std::memcpy(Piece.Pinned, Pageable + Piece.Offset, lengthAt(Piece));
    else
      std::swap(To, From);
    check(driver().MemcpyAsync(To, From, lengthAt(Piece), Stream),
          "cuMemcpyAsync");
    Piece.Moved = record(Target, Stream, /*IsTimed=*/false);
  }

  Device &Target;
  CUstream_st *Stream;
  std::byte *Pageable;
  Address OnDevice;
  size_t Size;
  std::atomic<size_t> Taken = 0;
};

size_t usableProcessors() {
  cpu_set_t Allowed;
  return sched_getaffinity(0, sizeof Allowed, &Allowed) == 0
             ? CPU_COUNT(&Allowed)
             : 1;
}

/// The number of threads that take part is a multiple of the period, so each
/// has one vector to store.
constexpr char RepeatKernel[] = R"(.version 7.0
.target sm_70
.address_size 64
.visible .entry repeat(.param .u64 start_, .param .u64 period_,
                       .param .u64 count_, .param .u64 threads_) {
  .reg .u32 block, size, thread;
  .reg .u64 start, period, count, threads, index, place, low, high;
  .reg .pred done, seed;
  ld.param.u64 start, [start_];
  ld.param.u64 period, [period_];
  ld.param.u64 count, [count_];
  ld.param.u64 threads, [threads_];
  mov.u32 block, %ctaid.x;
  mov.u32 size, %ntid.x;
  mov.u32 thread, %tid.x;
  cvt.u64.u32 index, thread;
  mad.wide.u32 index, block, size, index;
  setp.ge.u64 done, index, threads;
  @done ret;
  rem.u64 place, index, period;
  mad.lo.u64 place, place, 16, start;
  ld.global.v2.u64 {low, high}, [place];
  setp.lt.u64 seed, index, period;
  @seed add.u64 index, index, threads;
next:
  setp.ge.u64 done, index, count;
  @done ret;
  mad.lo.u64 place, index, 16, start;
  st.global.v2.u64 [place], {low, high};
  add.u64 index, index, threads;
  bra next;
})";

} // namespace

bool isPageable(const void *Pointer) {
  // The call for a single attribute would fail, which NVIDIA's sanitizer
  // reports.
  int Which = PointerMemoryType, Type = 0;
  void *Answer = &Type;
  driver().PointerGetAttributes(1, &Which, &Answer, addressOf(Pointer));
  return Type == 0;
}

bool readSmall(Device &Target, CUstream_st *Stream, void *Destination,
               const void *Source, size_t Size) {
  if (Size > LargestSmallCopy || !isPageable(Destination) || isPageable(Source))
    return false;
  const Staging Pinned(Target, LargestSmallCopy);
  if (!Pinned.Start)
    return false;
  check(driver().MemcpyAsync(addressOf(Pinned.Start), addressOf(Source), Size,
                             Stream),
        "cuMemcpyAsync");
  const int Status = driver().StreamSynchronize(Stream);
  Target.afterWait(Status);
  check(Status, "a command");
  std::memcpy(Destination, Pinned.Start, Size);
  return true;
}

bool copyInStages(Device &Target, CUstream_st *Stream, void *Destination,
                  const void *Source, size_t Size) {
  constexpr size_t LeastPiecesEach = 2;
  // Below that, starting the threads takes what they save.
  if (Size < 4 * LeastPiecesEach * PieceSize)
    return false;
  const size_t Threads = std::min(
      {MostThreads, usableProcessors(), Size / (LeastPiecesEach * PieceSize)});
  const bool Uploads = isPageable(Source);
  if (Threads < 2 || Uploads == isPageable(Destination))
    return false;
  const Staging Pinned(Target, StagingSize);
  if (!Pinned.Start)
    return false;
  // After a failure, pieces may still be on their way.
  const Owned<CUstream_st, &Api::StreamSynchronize> Drained(Stream);

  StagedCopy Whole(Target, Stream,
                   static_cast<std::byte *>(Uploads ? const_cast<void *>(Source)
                                                    : Destination),
                   addressOf(Uploads ? Destination : Source), Size);
  const auto Share = [&](size_t Index) {
    Whole.run(Pinned.Start + (Index * 2 * PieceSize), Uploads);
  };
  std::vector<std::future<void>> Others;
  for (size_t Index = 1; Index < Threads; ++Index)
    Others.push_back(std::async(Share, Index));
  Share(0);
  for (std::future<void> &Each : Others)
    Each.get();
  return true;
}

CUkern_st *findRepeatKernel(Device &Target) {
  std::call_once(Target.HasRepeat, [&] {
    Target.whenIdle([&Target] {
      try {
        Target.RepeatCode = std::make_unique<Module>(Target, RepeatKernel);
        Target.Repeat = Target.RepeatCode->kernel("repeat").Handle;
      } catch (const Error &) {
        // Copies do the same, more slowly.
        Target.Repeat = nullptr;
      }
    });
  });
  return Target.Repeat;
}

void repeatByKernel(CUkern_st *Kernel, CUstream_st *Stream, Address Start,
                    uint64_t Period, uint64_t Count) {
  constexpr unsigned Block = 256, VectorsEach = 8;
  uint64_t Threads = divideRoundingUp(Count, VectorsEach * Period) * Period;
  std::array<void *, 4> Given{&Start, &Period, &Count, &Threads};
  launch(Kernel,
         {{unsigned(divideRoundingUp(Threads, Block)), 1, 1},
          {Block, 1, 1},
          0,
          Stream},
         Given.data());
}

} // namespace spirv_bridge::core::cuda
