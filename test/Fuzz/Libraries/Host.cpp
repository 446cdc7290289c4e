// The host's counterpart of kernel.ll. It has the real run-time libraries.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Program.h"

#include <algorithm>

extern "C" void k(uint32_t *Out, const uint32_t *In) {
  std::fill_n(Out, Words, 0);
  compute(Out, In);
}
