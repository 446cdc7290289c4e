// Error codes, and their causes in words.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ICD/Entry.h"

#include <cstdio>
#include <cstdlib>

namespace spirv_bridge::icd {

static cl_int codeOf(core::Fault Cause) {
  using enum core::Fault;
  switch (Cause) {
  case InvalidValue:
  case InvalidModule:
    return CL_INVALID_VALUE;
  case WrongDevice:
    return CL_INVALID_DEVICE;
  case Unsupported:
    return CL_INVALID_OPERATION;
  case OutOfMemory:
    return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  case Driver:
  case LocalMemory:
    return CL_OUT_OF_RESOURCES;
  case UnknownKernel:
    return CL_INVALID_KERNEL_NAME;
  case UnknownConstant:
    return CL_INVALID_SPEC_ID;
  case KernelNotSupported:
  case Build:
  case KernelCreation:
    return CL_INVALID_PROGRAM_EXECUTABLE;
  case ArgumentIndex:
    return CL_INVALID_ARG_INDEX;
  case ArgumentSize:
    return CL_INVALID_ARG_SIZE;
  case ArgumentValue:
  case UnknownVariable:
    return CL_INVALID_ARG_VALUE;
  case ArgumentUnset:
    return CL_INVALID_KERNEL_ARGS;
  case Dimensions:
    return CL_INVALID_WORK_DIMENSION;
  case GlobalSize:
    return CL_INVALID_GLOBAL_WORK_SIZE;
  case GlobalOffset:
    return CL_INVALID_GLOBAL_OFFSET;
  case WorkGroupSize:
    return CL_INVALID_WORK_GROUP_SIZE;
  case WorkItemSize:
    return CL_INVALID_WORK_ITEM_SIZE;
  case DependencyFailed:
    return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  case NotProfiled:
  case TimeUnknown:
    return CL_PROFILING_INFO_NOT_AVAILABLE;
  }
  return CL_OUT_OF_RESOURCES;
}

void refuse(cl_int Code, std::string_view Cause) {
  throw Refusal{Code, std::string(Cause)};
}

void refuseHandle(cl_int Code, const char *Type, const void *Handle) {
  refuse(Code,
         std::string("the ") + Type +
             (Handle ? " has been released, or never was one" : " is null"));
}

Refusal caught() try { throw; } catch (const Refusal &Own) {
  return Own;
} catch (const core::Error &Cause) {
  return {codeOf(Cause.code()), Cause.what()};
} catch (const std::bad_alloc &) {
  return {CL_OUT_OF_HOST_MEMORY, "out of memory"};
} catch (const std::exception &Cause) {
  return {CL_OUT_OF_RESOURCES, Cause.what()};
}

void tell(const std::string &Message) {
  const char *Wanted = std::getenv("SPIRV_BRIDGE_ERRORS");
  if (Wanted && Wanted == std::string_view("1"))
    std::fprintf(stderr, "spirv-bridge: %s\n", Message.c_str());
}

cl_int report(const char *Function, const Context *In) noexcept try {
  const auto [Code, Cause] = caught();
  if (Cause.empty())
    return Code;
  const std::string Message =
      Function + (": " + core::opencl::describe(Code)) + ": " + Cause;
  tell(Message);
  if (In && In->OnError)
    In->OnError(Message.c_str(), nullptr, 0, In->OnErrorData);
  return Code;
} catch (...) {
  return CL_OUT_OF_HOST_MEMORY;
}

void Answer::bytes(const void *Start, size_t Count) const {
  if (Value && Room < Count)
    refuse(CL_INVALID_VALUE, "the answer takes " + std::to_string(Count) +
                                 " bytes, not " + std::to_string(Room));
  if (Value && Count != 0)
    std::memcpy(Value, Start, Count);
  if (Size)
    *Size = Count;
}

void Answer::handles(const DeviceList &Devices) const {
  std::vector<cl_device_id> Handles(Devices.size());
  giveHandles(Devices, Handles.size(), Handles.data(), nullptr);
  list(Handles);
}

} // namespace spirv_bridge::icd
