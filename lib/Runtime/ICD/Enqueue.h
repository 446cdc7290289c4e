// What all commands share: the wait list, the event and blocking.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_ICD_ENQUEUE_H
#define SPIRV_BRIDGE_RUNTIME_ICD_ENQUEUE_H

#include "ICD/Entry.h"

namespace spirv_bridge::icd {

/// A command's last three parameters, and whether its call blocks.
struct Events {
  cl_uint Count;
  const cl_event *WaitList;
  cl_event *Result;
  cl_bool Blocks = CL_FALSE;
};

std::vector<core::EventPtr> dependencies(const Queue &On, const Events &Given,
                                         cl_int IfInvalid);

/// `Submit` takes the queue and the dependencies, and gives the core's event.
template <class Action>
cl_int enqueue(cl_command_queue Handle, cl_command_type Type,
               const Events &Given, const Action &Submit,
               const char *Function = __builtin_FUNCTION()) {
  const auto Body = [&](Queue &On) {
    core::EventPtr Done =
        Submit(On, dependencies(On, Given, CL_INVALID_EVENT_WAIT_LIST));
    if (Given.Blocks)
      Done->wait();
    if (Given.Result)
      *Given.Result =
          Ref<Event>::make(On.Home, On, std::move(Done), Type).publish();
  };
  return with<Queue>(Handle, Body, Function);
}

/// `Map` is like `Submit`, but gives a core::Buffer::Mapped.
template <class Action>
void *enqueueMap(cl_command_queue Handle, cl_command_type Type,
                 const Events &Given, cl_int *Status, const Action &Map,
                 const char *Function = __builtin_FUNCTION()) {
  void *Pointer = nullptr;
  const auto Submit = [&](Queue &On, core::Dependencies After) {
    core::Buffer::Mapped Made = Map(On, After);
    Pointer = Made.Pointer;
    return Made.Ready;
  };
  const cl_int Code = enqueue(Handle, Type, Given, Submit, Function);
  if (Status)
    *Status = Code;
  return Code == CL_SUCCESS ? Pointer : nullptr;
}

// The checks that buffers and pointers have in common.

/// Copies, unless the two ranges overlap.
core::EventPtr copyApart(Queue &On, core::Dependencies After,
                         const core::Location &To, const core::Location &From,
                         size_t Size);
/// The pattern has the size of a type of OpenCL C, and the range is aligned to
/// that.
core::EventPtr fillAligned(Queue &On, core::Dependencies After,
                           const core::Location &To, const void *Pattern,
                           size_t PatternSize, size_t Size);
core::MapAccess readMapFlags(cl_map_flags Flags);
/// Also refuses what the object's flags forbid.
core::MapAccess readMapFlags(cl_map_flags Flags, const Memory &Mapped);
void checkMigrationFlags(cl_mem_migration_flags Flags);

} // namespace spirv_bridge::icd

#endif // SPIRV_BRIDGE_RUNTIME_ICD_ENQUEUE_H
