// Any entry of the requirements record is refused, or survives being written
// and read again.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/Requirements.h"
#include "Binary/Failure.h"

#include <cstdlib>

using namespace spirv_bridge;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  spv::RequirementsEntry Entry;
  try {
    Entry =
        spv::parseRequirements({reinterpret_cast<const char *>(Data), Size});
  } catch (const Failure &) {
    return 0;
  }
  if (spv::parseRequirements(spv::formatRequirements(Entry)) != Entry)
    std::abort();
  return 0;
}
