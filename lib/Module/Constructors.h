// Gives the constructors and destructors of a module one form.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_MODULE_CONSTRUCTORS_H
#define SPIRV_BRIDGE_MODULE_CONSTRUCTORS_H

#include "Module/Slicer.h"

namespace spirv_bridge::spv {

/// The module with each of them as an entry point that has the name which
/// Binary/Constructors.h describes, and neither a mode nor a place in a list.
/// Whoever launches those is then the only one to run them, on any driver.
/// Empty if there is nothing to change. Throws Failure for one that takes
/// arguments.
std::vector<Word> withPlainConstructors(const Slicer &Module);

} // namespace spirv_bridge::spv

#endif // SPIRV_BRIDGE_MODULE_CONSTRUCTORS_H
