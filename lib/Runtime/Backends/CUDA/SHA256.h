// SHA-256 (FIPS 180-4), which the runtime cannot take from LLVM.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_SHA256_H
#define SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_SHA256_H

#include <string>
#include <string_view>

namespace spirv_bridge::core {

/// In hexadecimal.
std::string sha256(std::string_view Bytes);

} // namespace spirv_bridge::core

#endif // SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_SHA256_H
