// Gives a module that was read the address spaces of another target.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RETARGET_RETARGET_H
#define SPIRV_BRIDGE_RETARGET_RETARGET_H

#include "IR/AddressSpaces.h"
#include "spirv-bridge/Options.h"

namespace llvm {
class Module;
} // namespace llvm

namespace spirv_bridge {

namespace spv {
class Index;
} // namespace spv

/// Applies the address spaces and the triple that Opts ask for to M, which was
/// read from Binary.
void retarget(llvm::Module &M, const spv::Index &Input,
              const ReadOptions &Opts);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_RETARGET_RETARGET_H
