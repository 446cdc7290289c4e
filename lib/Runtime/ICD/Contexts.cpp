// Contexts.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ICD/Entry.h"

#include <algorithm>
#include <ranges>

using namespace spirv_bridge;
using namespace spirv_bridge::icd;

namespace {

/// `Choose` gives the devices. It gets the platform that the properties name,
/// or null.
template <class Chooser>
cl_context createContext(const cl_context_properties *List,
                         Context::ErrorCallback OnError, void *Data,
                         cl_int *Status, const Chooser &Choose,
                         const char *Function = __builtin_FUNCTION()) {
  const auto Create = [&](Platform &) {
    Platform *Named = nullptr;
    std::vector Properties = readProperties(
        List, CL_INVALID_PROPERTY, [&](intptr_t Name, intptr_t Value) {
          if (Name == CL_CONTEXT_PLATFORM)
            Named = find<Platform>(reinterpret_cast<void *>(Value)).get();
          else
            require(Name == CL_CONTEXT_INTEROP_USER_SYNC &&
                        (Value == CL_TRUE || Value == CL_FALSE),
                    CL_INVALID_PROPERTY, "a property is not supported");
        });
    require(OnError || !Data, CL_INVALID_VALUE,
            "there is user data, but no callback");
    const DeviceList Devices = Choose(Named);
    std::vector<core::DevicePtr> Members;
    for (const Device *Each : Devices)
      Members.push_back(Each->Core);
    return Ref<Context>::make(Devices,
                              std::make_shared<core::Context>(
                                  Devices.front()->Home.Instance, Members),
                              std::move(Properties), OnError, Data)
        .publish();
  };
  return with<Platform>(Platform::orDefault(nullptr), Status, Create, Function);
}

} // namespace

Context::~Context() {
  for (const auto &Action : std::views::reverse(LastActions))
    Action();
}

cl_context clCreateContext(const cl_context_properties *Properties,
                           cl_uint Count, const cl_device_id *Handles,
                           Context::ErrorCallback OnError, void *Data,
                           cl_int *Status) {
  return createContext(Properties, OnError, Data, Status, [&](Platform *Home) {
    require(Count != 0 && Handles, CL_INVALID_VALUE, "there is no device");
    if (!Home)
      Home = &find<Device>(Handles[0])->Home;
    DeviceList Devices;
    for (cl_device_id Each : std::span(Handles, Count))
      if (Device *Member = &findAmong(Home->Devices, Each);
          std::ranges::count(Devices, Member) == 0)
        Devices.push_back(Member);
    return Devices;
  });
}

cl_context clCreateContextFromType(const cl_context_properties *Properties,
                                   cl_device_type Type,
                                   Context::ErrorCallback OnError, void *Data,
                                   cl_int *Status) {
  return createContext(Properties, OnError, Data, Status, [&](Platform *Home) {
    return find<Platform>(Platform::orDefault(handleOf(Home)))
        ->devicesOfType(Type);
  });
}

cl_int clRetainContext(cl_context Handle) { return retain<Context>(Handle); }

cl_int clReleaseContext(cl_context Handle) { return release<Context>(Handle); }

cl_int clGetContextInfo(cl_context Handle, cl_context_info What, size_t Room,
                        void *Value, size_t *Size) {
  return with<Context>(Handle, [&](Context &Asked) {
    const Answer Reply{Room, Value, Size};
    switch (What) {
    case CL_CONTEXT_REFERENCE_COUNT:
      return Reply.referenceCount(Asked);
    case CL_CONTEXT_NUM_DEVICES:
      return Reply.as<cl_uint>(Asked.Devices.size());
    case CL_CONTEXT_DEVICES:
      return Reply.handles(Asked.Devices);
    case CL_CONTEXT_PROPERTIES:
      return Reply.list(Asked.Properties);
    default:
      Answer::unknown();
    }
  });
}

cl_int clSetContextDestructorCallback(cl_context Handle,
                                      void (*Callback)(cl_context, void *),
                                      void *Data) {
  return with<Context>(Handle, [&](Context &Watched) {
    require(Callback, CL_INVALID_VALUE, "the callback is null");
    const std::scoped_lock Guard(Watched.Lock);
    Watched.LastActions.emplace_back([=] { Callback(Handle, Data); });
  });
}
