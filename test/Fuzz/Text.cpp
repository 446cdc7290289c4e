// Any text must parse or be refused, and what parses must survive printing.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/Text.h"
#include "Binary/Failure.h"

#include <cstdlib>

using namespace spirv_bridge;

static std::string print(const std::vector<spv::Word> &Words) {
  return spv::printText(
      spv::BinaryModule({reinterpret_cast<const char *>(Words.data()),
                         Words.size() * sizeof(spv::Word)}));
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  std::vector<spv::Word> Words;
  try {
    Words = spv::parseText({reinterpret_cast<const char *>(Data), Size});
  } catch (const Failure &) {
    return 0;
  }
  std::string Text = print(Words);
  std::vector<spv::Word> Again = spv::parseText(Text);
  // The words themselves may differ in the padding after a string.
  if (Again.size() != Words.size() || print(Again) != Text)
    std::abort();
  return 0;
}
