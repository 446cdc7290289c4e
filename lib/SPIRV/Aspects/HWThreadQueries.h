// Recognises the hardware-thread queries, as calls and as variables.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_ASPECTS_HWTHREADQUERIES_H
#define SPIRV_BRIDGE_ASPECTS_HWTHREADQUERIES_H

#include "Aspects/CodeNeeds.h"

namespace spirv_bridge {

enum class HWThreadQuery : uint8_t { SubDeviceId, GlobalId, LocalId, Max };

/// The query that the declaration of a function or variable stands for.
std::optional<HWThreadQuery> hwThreadQuery(const llvm::GlobalValue &Symbol);

void addHWThreadAspects(AspectList &Needs, HWThreadQuery Query);

constexpr bool isHWThreadAspect(Aspect Which) {
  return Which == Aspect::ext_spirv_bridge_hw_thread_queries ||
         Which == Aspect::ext_spirv_bridge_hw_thread_max_query;
}

} // namespace spirv_bridge

#endif
