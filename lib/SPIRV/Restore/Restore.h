// The passes that follow the reader.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RESTORE_RESTORE_H
#define SPIRV_BRIDGE_RESTORE_RESTORE_H

#include "spirv-bridge/Options.h"

namespace llvm {
class Module;
} // namespace llvm

namespace spirv_bridge {

/// Takes SPIR-V friendly IR, with builtin variables as `__spirv_BuiltIn<Name>`
/// globals, to the builtins that Opts asks for. With HasDeviceBarriers, a
/// scope that is only known at run time may be that of the device, as in
/// SPV_INTEL_device_barrier.
void restoreBuiltins(llvm::Module &M, const ReadOptions &Opts,
                     bool HasDeviceBarriers = false);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_RESTORE_RESTORE_H
