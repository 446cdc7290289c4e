// The device requirements of kernels, and hardware-thread queries for devices
// that lack them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_ASPECTS_ASPECTS_H
#define SPIRV_BRIDGE_ASPECTS_ASPECTS_H

#include "Binary/BinaryModule.h"
#include "spirv-bridge/Options.h"

namespace llvm {
class Module;
} // namespace llvm

namespace spirv_bridge {

/// Lowers every hardware-thread query to core builtins.
void lowerHWThreadQueries(llvm::Module &M);

/// The requirements record of M, as the texts of OpStrings.
std::vector<std::string> recordRequirements(llvm::Module &M,
                                            const WriteOptions &Opts);

/// Gives every function its complete `!sycl_used_aspects` list.
void annotateAspects(llvm::Module &M, const CommonOptions &Opts);

/// Restores the metadata that the record in Binary came from.
void restoreRequirements(llvm::Module &M, const spv::BinaryModule &Binary);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_ASPECTS_ASPECTS_H
