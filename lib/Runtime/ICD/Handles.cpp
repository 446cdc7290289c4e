// The slots behind handles.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ICD/Handles.h"

#include <cstdlib>
#include <new>

namespace spirv_bridge::icd {

Slot &Pool::take() {
  const std::scoped_lock Guard(Lock);
  if (NumEmpty > Quarantine) {
    --NumEmpty;
    return *std::exchange(OldestEmpty, OldestEmpty->NextEmpty);
  }
  if (Fresh == 0) {
    // Zeroes are empty slots.
    void *Chunk = std::calloc(bytesOfChunk(NumChunks), 1);
    if (!Chunk)
      throw std::bad_alloc();
    Chunks.at(NumChunks) = static_cast<std::byte *>(Chunk);
    Fresh = bytesOfChunk(NumChunks++);
  }
  Fresh -= SlotSize;
  auto &New = *reinterpret_cast<Slot *>(Chunks[NumChunks - 1] + Fresh);
  New.Table = dispatchTable();
  return New;
}

void Pool::giveBack(Slot &Empty) {
  const std::scoped_lock Guard(Lock);
  (NumEmpty++ == 0 ? OldestEmpty : NewestEmpty->NextEmpty) = &Empty;
  NewestEmpty = &Empty;
}

} // namespace spirv_bridge::icd
