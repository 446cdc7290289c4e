// What the two steps of lowering traps share.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_LEGALIZE_FLOW_TRAPS_H
#define SPIRV_BRIDGE_LEGALIZE_FLOW_TRAPS_H

#include "Legalize/Passes.h"

namespace spirv_bridge {

/// The block by which a work-item that has trapped leaves each function.
using TrapExits = llvm::MapVector<llvm::Function *, llvm::BasicBlock *>;

/// Keeps such a work-item from leaving a kernel while others wait for it.
void leaveBarriers(const TrapExits &Exits, Rebuilder &R);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_LEGALIZE_FLOW_TRAPS_H
