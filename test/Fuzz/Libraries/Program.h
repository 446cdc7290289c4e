// What each program here defines.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_TEST_FUZZ_LIBRARIES_PROGRAM_H
#define SPIRV_BRIDGE_TEST_FUZZ_LIBRARIES_PROGRAM_H

#include <cstdint>

/// In has Words random words, and Out as many to fill.
extern "C" void compute(uint32_t *Out, const uint32_t *In);
constexpr int Words = 512;

#endif // SPIRV_BRIDGE_TEST_FUZZ_LIBRARIES_PROGRAM_H
