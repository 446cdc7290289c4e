// Runs the constructors and destructors of a module.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_CORE_CONSTRUCTORS_H
#define SPIRV_BRIDGE_RUNTIME_CORE_CONSTRUCTORS_H

#include "Core/Kernel.h"

namespace spirv_bridge::core {

/// Launches the constructors in `Built`, an instance of `Module`, and waits.
/// Returns the program to use from then on. Once it and its kernels have been
/// released and the commands so far have ended, the destructors are launched.
std::shared_ptr<NativeProgram> construct(std::shared_ptr<NativeProgram> Built,
                                         const ModuleInfo &Module,
                                         const ContextPtr &Home,
                                         const DevicePtr &Target);

} // namespace spirv_bridge::core

#endif // SPIRV_BRIDGE_RUNTIME_CORE_CONSTRUCTORS_H
