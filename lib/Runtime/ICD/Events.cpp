// Events: waiting, status, callbacks and profiling.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ICD/Entry.h"

using namespace spirv_bridge;
using namespace spirv_bridge::icd;

namespace {

/// The failure of a user event.
struct Cancelled : core::Error {
  explicit Cancelled(cl_int Status)
      : Error(core::Fault::DependencyFailed,
              "a user event was given the status " + std::to_string(Status)),
        Status(Status) {}
  cl_int Status;
};

// OpenCL counts down from CL_QUEUED to CL_COMPLETE, which is 0.
cl_int toOpenCL(core::EventStatus Status) { return CL_QUEUED - cl_int(Status); }
core::EventStatus toCore(cl_int Status) {
  return core::EventStatus(CL_QUEUED - Status);
}

cl_int statusOfFailure(const Event &Failed,
                       const std::exception_ptr &Failure) try {
  std::rethrow_exception(Failure);
} catch (const Cancelled &Cause) {
  return Failed.Source ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
                       : Cause.Status;
} catch (...) {
  return caught().Code;
}

cl_int statusOf(const Event &Asked) try {
  return toOpenCL(Asked.Core->status());
} catch (...) {
  return statusOfFailure(Asked, std::current_exception());
}

} // namespace

cl_event clCreateUserEvent(cl_context Handle, cl_int *Status) {
  return with<Context>(Handle, Status, [](Context &Home) {
    return Ref<Event>::make(Home, Ref<Queue>(),
                            std::make_shared<core::HostEvent>(),
                            cl_command_type(CL_COMMAND_USER))
        .publish();
  });
}

cl_int clSetUserEventStatus(cl_event Handle, cl_int Status) {
  return with<Event>(Handle, [&](Event &User) {
    require(!User.Source, CL_INVALID_EVENT, "it is not a user event");
    require(Status <= CL_COMPLETE, CL_INVALID_VALUE,
            "the status is neither CL_COMPLETE nor negative");
    require(static_cast<core::HostEvent &>(*User.Core)
                .set(Status == CL_COMPLETE
                         ? nullptr
                         : std::make_exception_ptr(Cancelled(Status))),
            CL_INVALID_OPERATION, "the status has been set before");
  });
}

cl_int clRetainEvent(cl_event Handle) { return retain<Event>(Handle); }

cl_int clReleaseEvent(cl_event Handle) { return release<Event>(Handle); }

cl_int clWaitForEvents(cl_uint Count, const cl_event *Handles) {
  if (Count == 0 || !Handles)
    return CL_INVALID_VALUE;
  return with<Event>(Handles[0], [&](Event &First) {
    std::vector<Ref<Event>> Others;
    for (cl_event Each : std::span(Handles, Count).subspan(1))
      Others.push_back(findIn<Event>(First.Home, Each));
    std::optional<std::string> Failure;
    const auto Wait = [&](const Event &Awaited) {
      try {
        Awaited.Core->wait();
      } catch (...) {
        Failure = Failure.value_or(caught().Cause);
      }
    };
    Wait(First);
    for (const Ref<Event> &Each : Others)
      Wait(*Each);
    if (Failure)
      refuse(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, *Failure);
  });
}

cl_int clGetEventInfo(cl_event Handle, cl_event_info What, size_t Room,
                      void *Value, size_t *Size) {
  return with<Event>(Handle, [&](Event &Asked) {
    const Answer Reply{Room, Value, Size};
    switch (What) {
    case CL_EVENT_COMMAND_QUEUE:
      return Reply.handle(Asked.Source.get());
    case CL_EVENT_CONTEXT:
      return Reply.handle(Asked.Home.get());
    case CL_EVENT_COMMAND_TYPE:
      return Reply.as<cl_command_type>(Asked.Type);
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
      return Reply.as<cl_int>(statusOf(Asked));
    case CL_EVENT_REFERENCE_COUNT:
      return Reply.referenceCount(Asked);
    default:
      Answer::unknown();
    }
  });
}

cl_int clSetEventCallback(cl_event Handle, cl_int Status,
                          void (*Callback)(cl_event, cl_int, void *),
                          void *Data) {
  return with<Event>(Handle, [&](Event &Watched) {
    require(Callback, CL_INVALID_VALUE, "the callback is null");
    require(Status >= CL_COMPLETE && Status <= CL_SUBMITTED, CL_INVALID_VALUE,
            "the status is not submitted, running or complete");
    Watched.Core->whenReached(
        toCore(Status),
        [=, Kept = Ref(Watched)](const std::exception_ptr &Failure) {
          Callback(Handle, Failure ? statusOfFailure(*Kept, Failure) : Status,
                   Data);
        });
  });
}

cl_int clGetEventProfilingInfo(cl_event Handle, cl_profiling_info What,
                               size_t Room, void *Value, size_t *Size) {
  return with<Event>(Handle, [&](Event &Asked) {
    if (What < CL_PROFILING_COMMAND_QUEUED ||
        What > CL_PROFILING_COMMAND_COMPLETE)
      Answer::unknown();
    require(Asked.Source && Asked.Source->Core->options().Profiling,
            CL_PROFILING_INFO_NOT_AVAILABLE,
            "the event is not from a queue that profiles");
    if (statusOf(Asked) != CL_COMPLETE)
      refuse(CL_PROFILING_INFO_NOT_AVAILABLE);
    const core::CommandTimes Times = Asked.Core->times();
    const uint64_t Submitted = Times.Submitted.value_or(Times.Started);
    const std::array InOrder{Times.Queued.value_or(Submitted), Submitted,
                             Times.Started, Times.Ended, Times.Ended};
    Answer{Room, Value, Size}.as<cl_ulong>(
        InOrder[What - CL_PROFILING_COMMAND_QUEUED]);
  });
}
