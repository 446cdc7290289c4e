// Which barriers no OpenCL C function, and no plain launch, can give.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_BINARY_BARRIERS_H
#define SPIRV_BRIDGE_BINARY_BARRIERS_H

#include "Binary/Grammar.h"

#include <optional>

namespace spirv_bridge::spv {

/// Whether an OpControlBarrier with this execution scope waits for other
/// work-groups. Semantics is nothing if it is only known at run time.
///
/// Julia writes a work-group's barrier with all operands 0, which is
/// CrossDevice. No device has that, so such a barrier counts as a work-group's
/// as long as it orders no memory.
inline bool waitsBeyondWorkGroup(uint64_t Execution,
                                 std::optional<uint64_t> Semantics) {
  using enum MemorySemantics;
  if (Execution == Word(Scope::CrossDevice))
    return !Semantics ||
           hasAny(MemorySemantics(*Semantics),
                  WorkgroupMemory | CrossWorkgroupMemory | ImageMemory);
  return Execution != Word(Scope::Workgroup) &&
         Execution != Word(Scope::Subgroup) &&
         Execution != Word(Scope::Invocation);
}

} // namespace spirv_bridge::spv

#endif // SPIRV_BRIDGE_BINARY_BARRIERS_H
