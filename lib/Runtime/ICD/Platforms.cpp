// Finds the devices beneath the driver, and lists them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ICD/Entry.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>

using namespace spirv_bridge;
using namespace spirv_bridge::icd;

namespace {

core::Instance &startInstance() {
  // The process's loader is still starting, and under `spirv-device exec` it
  // knows no driver but this one.
  std::vector Backends(core::backends().begin(), core::backends().end());
  for (core::BackendInfo &Each : Backends)
    if (Each.Id == core::BackendId::OpenCL)
      Each.FindPlatforms = core::opencl::findPlatformsWithoutLoader;
  constexpr const char *Variable = "SPIRV_BRIDGE_DEVICES";
  const char *Value = std::getenv(Variable);
  return *new core::Instance(
      Backends, core::Selector(Value && *Value ? Value : "cuda:*", Variable));
}

template <class T> T &keepForGood(Ref<T> Object) {
  T &Kept = *Object;
  std::move(Object).publish();
  return Kept;
}

/// A platform without devices would break the programs that take the first
/// platform, so a machine without a GPU has none.
std::vector<Platform *> findPlatforms() try {
  core::Instance &Instance = startInstance();
  for (const std::string &Warning : Instance.warnings())
    tell(Warning);
  std::vector<Platform *> Found;
  for (const core::Platform *Beneath : Instance.platforms()) {
    Platform &Own = keepForGood(Ref<Platform>::make(Instance));
    for (const core::DevicePtr &Each : Beneath->Devices) {
      const core::DeviceFacts &Facts = Each->facts();
      if (Facts.TakesSPIRV && Each->has(AspectId::usm_device_allocations))
        Own.Devices.push_back(&keepForGood(Ref<Device>::make(Own, Each)));
      else
        tell(Each->describe() + " is left out: it (" + Facts.Version +
             ") or its driver (" + Facts.DriverVersion + ") cannot " +
             (Facts.TakesSPIRV ? "give memory an address" : "run SPIR-V"));
    }
    if (!Own.Devices.empty())
      Found.push_back(&Own);
  }
  return Found;
} catch (const std::exception &Cause) {
  tell(Cause.what());
  return {};
}

const std::vector<Platform *> &platforms() {
  static const auto *const All = new std::vector(findPlatforms());
  return *All;
}

/// Those that all its devices have.
VersionedNames extensionsOf(const Platform &Whole) {
  VersionedNames Common = Whole.Devices.front()->Extensions;
  for (const Device *Each : Whole.Devices)
    std::erase_if(Common, [&](const cl_name_version &Extension) {
      return !Each->offers(Extension.name);
    });
  return Common;
}

cl_ulong hostTime() {
  return std::chrono::nanoseconds(
             std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

} // namespace

cl_platform_id Platform::orDefault(cl_platform_id Given) {
  return Given || platforms().empty() ? Given : handleOf(platforms().front());
}

DeviceList Platform::devicesOfType(cl_device_type Type) const {
  constexpr cl_device_type Known = (CL_DEVICE_TYPE_CUSTOM << 1) - 1;
  require(Type == CL_DEVICE_TYPE_ALL || (Type != 0 && (Type & ~Known) == 0),
          CL_INVALID_DEVICE_TYPE, "the device type is not one of OpenCL's");
  DeviceList Chosen;
  for (Device *Each : Devices)
    if (Type & Each->type() ||
        (Type & CL_DEVICE_TYPE_DEFAULT && Each == Devices.front()))
      Chosen.push_back(Each);
  if (Chosen.empty())
    refuse(CL_DEVICE_NOT_FOUND);
  return Chosen;
}

Device &icd::findAmong(const DeviceList &Devices, cl_device_id Handle) {
  Device &Found = *find<Device>(Handle);
  require(std::ranges::count(Devices, &Found) != 0, CL_INVALID_DEVICE,
          "the device is not one of the context's or the program's");
  return Found;
}

cl_int clIcdGetPlatformIDsKHR(cl_uint Room, cl_platform_id *Handles,
                              cl_uint *Count) {
  if (Handles ? Room == 0 : !Count)
    return CL_INVALID_VALUE;
  giveHandles(platforms(), Room, Handles, Count);
  return platforms().empty() ? CL_PLATFORM_NOT_FOUND_KHR : CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id Handle, cl_platform_info What,
                         size_t Room, void *Value, size_t *Size) {
  return with<Platform>(Platform::orDefault(Handle), [&](Platform &Asked) {
    const Answer Reply{Room, Value, Size};
    switch (What) {
    case CL_PLATFORM_PROFILE:
      return Reply.text("FULL_PROFILE");
    case CL_PLATFORM_VERSION:
      return Reply.text("OpenCL 3.0 spirv-bridge " SPIRV_BRIDGE_VERSION);
    case CL_PLATFORM_NUMERIC_VERSION:
      return Reply.as<cl_version>(CL_MAKE_VERSION(3, 0, 0));
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR:
      return Reply.text("spirv-bridge");
    case CL_PLATFORM_EXTENSIONS:
      return Reply.text(joinNames(extensionsOf(Asked)));
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
      return Reply.list(extensionsOf(Asked));
    case CL_PLATFORM_HOST_TIMER_RESOLUTION:
      return Reply.as<cl_ulong>(1);
    case CL_PLATFORM_ICD_SUFFIX_KHR:
      return Reply.text("BRIDGE");
    default:
      Answer::unknown();
    }
  });
}

cl_int clUnloadPlatformCompiler(cl_platform_id Handle) {
  return with<Platform>(Handle, [](Platform &) {});
}

cl_int clGetDeviceIDs(cl_platform_id Handle, cl_device_type Type, cl_uint Room,
                      cl_device_id *Handles, cl_uint *Count) {
  return with<Platform>(Platform::orDefault(Handle), [&](Platform &Asked) {
    require(Handles ? Room != 0 : Count != nullptr, CL_INVALID_VALUE,
            "there is no room for the answer");
    if (Count)
      *Count = 0;
    giveHandles(Asked.devicesOfType(Type), Room, Handles, Count);
  });
}

cl_int clRetainDevice(cl_device_id Handle) {
  return with<Device>(Handle, [](Device &) {});
}

cl_int clReleaseDevice(cl_device_id Handle) {
  return with<Device>(Handle, [](Device &) {});
}

cl_int clGetDeviceAndHostTimer(cl_device_id Handle, cl_ulong *DeviceTime,
                               cl_ulong *HostTime) {
  return with<Device>(Handle, [&](Device &Asked) {
    require(DeviceTime && HostTime, CL_INVALID_VALUE, "a timestamp is null");
    const std::optional<uint64_t> Now = Asked.Core->native().now();
    require(Now.has_value(), CL_INVALID_OPERATION,
            "the driver beneath cannot read the device's clock");
    *DeviceTime = *Now;
    *HostTime = hostTime();
  });
}

cl_int clGetHostTimer(cl_device_id Handle, cl_ulong *HostTime) {
  return with<Device>(Handle, [&](Device &) {
    require(HostTime, CL_INVALID_VALUE, "the timestamp is null");
    *HostTime = hostTime();
  });
}
