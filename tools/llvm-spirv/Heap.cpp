// A module is a great many small objects, and faulting their pages in one at a
// time takes up to a quarter of the time to parse it. So grow the heap once and
// ask for huge pages. Only those that are touched take memory.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Heap.h"

#if defined(__linux__) && __has_include(<gnu/libc-version.h>)
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

void llvm_spirv::prepareHeapFor(size_t InputBytes) {
  constexpr size_t KiB = 1024, MiB = KiB * KiB;
  // Below this, clearing a huge page costs more than it saves.
  if (InputBytes < 128 * KiB)
    return;
  int Growth = std::min(InputBytes * 128, 1024 * MiB);
  auto Start = reinterpret_cast<uintptr_t>(sbrk(0));
  mallopt(M_MMAP_THRESHOLD, 2 * MiB);
  mallopt(M_TRIM_THRESHOLD, 2047 * MiB);
  mallopt(M_TOP_PAD, Growth);
  void *volatile MoreThanIsFree = std::malloc(MiB);
  std::free(MoreThanIsFree);
  mallopt(M_TOP_PAD, 128 * KiB);

  auto End = reinterpret_cast<uintptr_t>(sbrk(0));
  Start -= Start % getpagesize();
  madvise(reinterpret_cast<void *>(Start), End - Start, MADV_HUGEPAGE);
}
#else
void llvm_spirv::prepareHeapFor(size_t) {}
#endif
