// What compilers write for the triple spirv64-amd-amdhsa, where SPIR-V has no
// words for what ROCm needs. These are the forms of LLVM's SPIR-V backend.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_SUPPORT_AMD_H
#define SPIRV_BRIDGE_SUPPORT_AMD_H

#include "Binary/Grammar.h"

namespace spirv_bridge::amd {

/// The low half of the generator word, which marks such a module.
inline constexpr spv::Word GeneratorVersion = 0xFFFF;

/// The length of an imported array in local memory that each launch sizes.
inline constexpr uint64_t UnsizedLength = 0xFFFFFFFF;

constexpr bool isMarked(spv::Word Generator) {
  return (Generator & 0xFFFF) == GeneratorVersion;
}

} // namespace spirv_bridge::amd

#endif // SPIRV_BRIDGE_SUPPORT_AMD_H
