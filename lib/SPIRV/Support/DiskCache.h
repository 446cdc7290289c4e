// The cache of compiled code on disk, which any number of threads and processes
// may use at once. It needs only LLVMSupport. A cache that cannot be read or
// written is no error.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_SUPPORT_DISKCACHE_H
#define SPIRV_BRIDGE_SUPPORT_DISKCACHE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace spirv_bridge::disk_cache {

/// A hash in hexadecimal digits, which also tells where each part ends.
std::string keyOf(llvm::ArrayRef<llvm::StringRef> Parts);

/// Changes when the library that holds this address is replaced.
std::string versionOfLibrary(const void *Inside);

/// Nothing for an entry that is missing or damaged.
std::optional<std::string> read(llvm::StringRef Key);

/// Drops the entries that were used longest ago, to stay near the size limit.
void write(llvm::StringRef Key, llvm::StringRef Contents);

} // namespace spirv_bridge::disk_cache

#endif // SPIRV_BRIDGE_SUPPORT_DISKCACHE_H
