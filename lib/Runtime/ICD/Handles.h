// OpenCL's handles, and the references that keep their objects alive.
//
// The ICD loader reads a table of functions through every handle before the
// driver sees it, so even a stale handle has to point at that table. Objects
// therefore live in slots that are never unmapped. A handle is the address of a
// slot, and is checked against its type's pool before it is read.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_ICD_HANDLES_H
#define SPIRV_BRIDGE_RUNTIME_ICD_HANDLES_H

#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <utility>

namespace spirv_bridge::icd {

/// The driver's `cl_icd_dispatch`.
const void *dispatchTable();

/// The object follows it in memory.
struct alignas(std::max_align_t) Slot {
  const void *Table;
  /// All references, and those of them that the program owns. The slot is empty
  /// when there are none.
  std::atomic<uint32_t> Holds, Retains;
  Slot *NextEmpty;
};

/// Adds `Step` unless the count is 0.
inline bool changeUnlessZero(std::atomic<uint32_t> &Count, int Step) {
  for (uint32_t Old = Count.load(std::memory_order_relaxed); Old != 0;)
    if (Count.compare_exchange_weak(Old, Old + Step))
      return true;
  return false;
}

class Pool {
public:
  /// A slot stays empty, and its handle stale, until this many more are empty.
  static constexpr size_t Quarantine = 4096;

  explicit constexpr Pool(size_t ObjectSize)
      : SlotSize(std::bit_ceil(sizeof(Slot) + ObjectSize)) {}

  Slot &take();
  void giveBack(Slot &Empty);

  /// Adds a reference. Null unless the handle is that of a live object.
  Slot *hold(const void *Handle) const {
    for (size_t Index = NumChunks.load(); Index-- > 0;) {
      const size_t Offset = uintptr_t(Handle) - uintptr_t(Chunks[Index]);
      if (Offset >= bytesOfChunk(Index))
        continue;
      if ((Offset & (SlotSize - 1)) != 0)
        break;
      auto *Found = reinterpret_cast<Slot *>(Chunks[Index] + Offset);
      return changeUnlessZero(Found->Holds, 1) ? Found : nullptr;
    }
    return nullptr;
  }

private:
  size_t bytesOfChunk(size_t Index) const { return 256 * SlotSize << Index; }

  const size_t SlotSize;
  std::array<std::byte *, 32> Chunks{};
  std::atomic<size_t> NumChunks = 0;

  std::mutex Lock;
  /// The bytes of the last chunk that have never been used.
  size_t Fresh = 0;
  Slot *OldestEmpty = nullptr, *NewestEmpty = nullptr;
  size_t NumEmpty = 0;
};

template <class T> inline constinit Pool PoolOf{sizeof(T)};

template <class T> Slot &slotOf(const T &Object) {
  return reinterpret_cast<Slot *>(const_cast<T *>(&Object))[-1];
}

/// Null for null.
template <class T> typename T::Handle handleOf(const T *Object) {
  return Object ? reinterpret_cast<typename T::Handle>(&slotOf(*Object))
                : nullptr;
}

/// A counted reference, which the program's own count does not show.
template <class T> class Ref {
public:
  Ref() = default;
  Ref(T &Held) : Object(&Held) { ++slotOf(Held).Holds; }
  Ref(const Ref &Other) : Object(Other.Object) {
    if (Object)
      ++slotOf(*Object).Holds;
  }
  Ref(Ref &&Other) noexcept : Object(std::exchange(Other.Object, nullptr)) {}
  Ref &operator=(Ref Other) noexcept {
    std::swap(Object, Other.Object);
    return *this;
  }
  ~Ref() {
    if (!Object)
      return;
    if (Slot &Own = slotOf(*Object); --Own.Holds == 0) {
      Object->~T();
      PoolOf<T>.giveBack(Own);
    }
  }

  template <class... Parts> static Ref make(Parts &&...Given) {
    Slot &Own = PoolOf<T>.take();
    try {
      new (&Own + 1) T{std::forward<Parts>(Given)...};
    } catch (...) {
      PoolOf<T>.giveBack(Own);
      throw;
    }
    Own.Holds.store(1, std::memory_order_release);
    return Ref(&Own);
  }
  /// Empty for a handle that is null, stale, of another type or none of ours.
  static Ref find(const void *Handle) { return Ref(PoolOf<T>.hold(Handle)); }

  /// Hands this reference to the program.
  auto publish() && {
    ++slotOf(*Object).Retains;
    return handleOf(std::exchange(Object, nullptr));
  }
  /// Takes one back from it; empty if it has none.
  static Ref reclaim(T &Held) {
    Slot &Own = slotOf(Held);
    return Ref(changeUnlessZero(Own.Retains, -1) ? &Own : nullptr);
  }

  explicit operator bool() const { return Object; }
  T *get() const { return Object; }
  T &operator*() const { return *Object; }
  T *operator->() const { return Object; }

private:
  explicit Ref(Slot *Counted)
      : Object(Counted ? reinterpret_cast<T *>(Counted + 1) : nullptr) {}

  T *Object = nullptr;
};

} // namespace spirv_bridge::icd

#endif // SPIRV_BRIDGE_RUNTIME_ICD_HANDLES_H
