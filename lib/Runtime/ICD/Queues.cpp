// Queues, and the commands that only order others.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ICD/Enqueue.h"

using namespace spirv_bridge;
using namespace spirv_bridge::icd;

namespace {

cl_command_queue createQueue(Context &Home, Device &Target,
                             cl_command_queue_properties Flags,
                             core::QueuePriority Priority,
                             std::vector<cl_queue_properties> Properties) {
  const core::QueueOptions Options{
      .Priority = Priority,
      .Profiling = bool(Flags & CL_QUEUE_PROFILING_ENABLE),
      .OutOfOrder = bool(Flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)};
  require((Flags & ~(CL_QUEUE_PROFILING_ENABLE |
                     CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)) == 0,
          CL_INVALID_VALUE, "the queue's flags are not valid");
  return Ref<Queue>::make(Home, Target,
                          Home.Core->createQueue(Target.Core, Options), Flags,
                          std::move(Properties))
      .publish();
}

core::QueuePriority priorityOf(cl_queue_properties Hint) {
  switch (Hint) {
  case CL_QUEUE_PRIORITY_HIGH_KHR:
    return core::QueuePriority::High;
  case CL_QUEUE_PRIORITY_MED_KHR:
    return core::QueuePriority::Normal;
  case CL_QUEUE_PRIORITY_LOW_KHR:
    return core::QueuePriority::Low;
  default:
    refuse(CL_INVALID_VALUE, "the priority is not high, medium or low");
  }
}

core::EventPtr mark(Queue &On, core::Dependencies After) {
  return core::enqueueMarker(*On.Core, After);
}

core::EventPtr bar(Queue &On, core::Dependencies After) {
  return core::enqueueBarrier(*On.Core, After);
}

} // namespace

std::vector<core::EventPtr>
icd::dependencies(const Queue &On, const Events &Given, cl_int IfInvalid) {
  std::vector<core::EventPtr> After;
  for (cl_event Each : listOf(Given.Count, Given.WaitList, IfInvalid))
    After.push_back(findIn<Event>(On.Home, Each, IfInvalid)->Core);
  return After;
}

cl_command_queue clCreateCommandQueue(cl_context Handle, cl_device_id Target,
                                      cl_command_queue_properties Flags,
                                      cl_int *Status) {
  return with<Context>(Handle, Status, [&](Context &Home) {
    return createQueue(Home, findAmong(Home.Devices, Target), Flags,
                       core::QueuePriority::Normal, {});
  });
}

cl_command_queue
clCreateCommandQueueWithProperties(cl_context Handle, cl_device_id Target,
                                   const cl_queue_properties *List,
                                   cl_int *Status) {
  return with<Context>(Handle, Status, [&](Context &Home) {
    Device &Chosen = findAmong(Home.Devices, Target);
    cl_command_queue_properties Flags = 0;
    core::QueuePriority Priority = core::QueuePriority::Normal;
    bool HasSize = false;
    std::vector Properties =
        readProperties(List, CL_INVALID_VALUE, [&](auto Name, auto Value) {
          if (Name == CL_QUEUE_PROPERTIES)
            Flags = Value;
          else if (Name == CL_QUEUE_PRIORITY_KHR)
            Priority = priorityOf(Value);
          else if (Name == CL_QUEUE_SIZE)
            HasSize = true;
          else
            refuse(CL_INVALID_VALUE, "a property is not supported");
        });
    require(!(Flags & CL_QUEUE_ON_DEVICE), CL_INVALID_QUEUE_PROPERTIES,
            "the driver has no queues on the device");
    require(!HasSize, CL_INVALID_VALUE, "a queue on the host has no size");
    return createQueue(Home, Chosen, Flags, Priority, std::move(Properties));
  });
}

cl_int clRetainCommandQueue(cl_command_queue Handle) {
  return retain<Queue>(Handle);
}

cl_int clReleaseCommandQueue(cl_command_queue Handle) {
  return release<Queue>(Handle);
}

cl_int clGetCommandQueueInfo(cl_command_queue Handle,
                             cl_command_queue_info What, size_t Room,
                             void *Value, size_t *Size) {
  return with<Queue>(Handle, [&](Queue &Asked) {
    const Answer Reply{Room, Value, Size};
    switch (What) {
    case CL_QUEUE_CONTEXT:
      return Reply.handle(Asked.Home.get());
    case CL_QUEUE_DEVICE:
      return Reply.handle(&Asked.Target);
    case CL_QUEUE_REFERENCE_COUNT:
      return Reply.referenceCount(Asked);
    case CL_QUEUE_PROPERTIES:
      return Reply.as<cl_command_queue_properties>(Asked.Flags);
    case CL_QUEUE_PROPERTIES_ARRAY:
      return Reply.list(Asked.Properties);
    case CL_QUEUE_DEVICE_DEFAULT:
      return Reply.handle<Queue>(nullptr);
    case CL_QUEUE_SIZE:
      refuse(CL_INVALID_COMMAND_QUEUE);
    default:
      Answer::unknown();
    }
  });
}

cl_int clFlush(cl_command_queue Handle) {
  // The core starts each command as soon as it can.
  return with<Queue>(Handle, [](Queue &) {});
}

cl_int clFinish(cl_command_queue Handle) {
  return with<Queue>(Handle, [](Queue &Awaited) {
    try {
      Awaited.Core->wait();
    } catch (const core::Error &Cause) {
      // A command that a user event has cancelled says so only by its event.
      if (Cause.code() != core::Fault::DependencyFailed)
        throw;
    }
  });
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue Handle, cl_uint Count,
                                   const cl_event *WaitList, cl_event *Result) {
  return enqueue(Handle, CL_COMMAND_MARKER, {Count, WaitList, Result}, mark);
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue Handle, cl_uint Count,
                                    const cl_event *WaitList,
                                    cl_event *Result) {
  return enqueue(Handle, CL_COMMAND_BARRIER, {Count, WaitList, Result}, bar);
}

cl_int clEnqueueMarker(cl_command_queue Handle, cl_event *Result) {
  return enqueue(Handle, CL_COMMAND_MARKER, {0, nullptr, Result},
                 [&](Queue &On, core::Dependencies After) {
                   require(Result, CL_INVALID_VALUE, "the event is null");
                   return mark(On, After);
                 });
}

cl_int clEnqueueBarrier(cl_command_queue Handle) {
  return enqueue(Handle, CL_COMMAND_BARRIER, {}, bar);
}

cl_int clEnqueueWaitForEvents(cl_command_queue Handle, cl_uint Count,
                              const cl_event *WaitList) {
  return with<Queue>(Handle, [&](Queue &On) {
    require(Count != 0 && WaitList, CL_INVALID_VALUE, "there is no event");
    bar(On, dependencies(On, {Count, WaitList}, CL_INVALID_EVENT));
  });
}
