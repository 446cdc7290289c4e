// Files of compiled code, by key. The cache only saves time: an entry that
// cannot be read is absent, and one that cannot be written is not kept.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_DISKCACHE_H
#define SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_DISKCACHE_H

#include <optional>
#include <string>

namespace spirv_bridge::core::cuda {

std::optional<std::string> readFromCache(const std::string &Key);
void writeToCache(const std::string &Key, const std::string &Contents);

} // namespace spirv_bridge::core::cuda

#endif // SPIRV_BRIDGE_RUNTIME_BACKENDS_CUDA_DISKCACHE_H
