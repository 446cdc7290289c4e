// The members of device and platform, and choosing a device by score.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SYCL/Access.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace spirv_bridge::runtime {
using namespace detail;

const core::ContextPtr &detail::processContext() {
  // A malformed selector leaves this uninitialised, so every call reports it.
  static const auto *const All = translated([] {
    const char *Value = std::getenv("ONEAPI_DEVICE_SELECTOR");
    auto *Found = new core::Instance(core::backends(),
                                     core::Selector(Value ? Value : ""));
    for (const std::string &Warning : Found->warnings())
      std::fprintf(stderr, "warning: %s\n", Warning.c_str());
    return new core::ContextPtr(
        std::make_shared<core::Context>(*Found, Found->devices()));
  });
  return *All;
}

std::string to_string(backend Backend) {
  return translated([&] { return nameOf(core::BackendId(Backend)); });
}

static std::vector<device>
ofType(const std::vector<core::DevicePtr> &Devices,
       info::device_type Type = info::device_type::all) {
  const bool IsAutomatic = Type == info::device_type::automatic;
  std::vector<device> Found;
  for (const core::DevicePtr &Each : Devices)
    if (Type == info::device_type::all || IsAutomatic ||
        Each->facts().Type == core::DeviceType(Type))
      Found.push_back(Access::wrap<device>(Each));
  if (IsAutomatic && !Found.empty())
    return {*std::ranges::max_element(Found, {}, default_selector_v)};
  return Found;
}

device::device() : device(default_selector_v) {}

std::vector<device> device::get_devices(info::device_type Type) {
  return ofType(processContext()->devices(), Type);
}

bool device::has(aspect Aspect) const {
  return translated([&] { return State->has(AspectId(Aspect)); });
}

platform device::get_platform() const {
  return Access::wrap<platform>(&State->platform());
}

backend device::get_backend() const noexcept {
  return backend(State->platform().Backend);
}

size_t device::ext_oneapi_index_within_platform() const {
  return translated([&] { return State->index(); });
}

std::string device::selector_name() const {
  return translated([&] { return State->selectorName(); });
}

std::vector<device>
device::partition(info::partition_property Property,
                  const std::vector<size_t> &Counts,
                  info::partition_affinity_domain Domain) const {
  return ofType(translated([&] {
    return State->partition(
        {core::PartitionKind(Property), Counts, core::AffinityDomain(Domain)});
  }));
}

void *detail::native_handle(backend Backend, const device &Device) {
  const core::Device &State = *Access::state(Device);
  if (Device.get_backend() != Backend)
    throw exception(errc::backend_mismatch, State.describe() +
                                                " does not belong to " +
                                                to_string(Backend));
  return State.native().handle();
}

std::vector<platform> platform::get_platforms() {
  std::vector<platform> All;
  for (const core::Platform *Each : processContext()->instance().platforms())
    All.push_back(platform(Each));
  return All;
}

std::vector<device> platform::get_devices(info::device_type Type) const {
  return ofType(State->Devices, Type);
}

bool platform::has(aspect Aspect) const {
  return std::ranges::all_of(
      get_devices(), [&](const device &Device) { return Device.has(Aspect); });
}

backend platform::get_backend() const noexcept {
  return backend(State->Backend);
}

device platform::ext_oneapi_device_at_index(size_t Index) const {
  if (Index >= State->Devices.size())
    throw exception(errc::invalid, "device index " + std::to_string(Index) +
                                       " is out of range: platform '" +
                                       State->Name + "' has " +
                                       std::to_string(State->Devices.size()));
  return Access::wrap<device>(State->Devices[Index]);
}

device detail::select_device(const device_selector &Selector) {
  const std::vector<device> Devices = device::get_devices();
  if (Devices.empty())
    throw exception(errc::runtime, processContext()->instance().explainEmpty());
  const device *Best = nullptr;
  int BestScore = -1;
  for (const device &Device : Devices)
    if (const int Score = Selector(Device); Score > BestScore) {
      Best = &Device;
      BestScore = Score;
    }
  if (Best)
    return *Best;
  std::string Message = "no device has the requested type or aspects among:";
  for (const device &Device : Devices)
    Message += (&Device == Devices.data() ? " " : ", ") +
               Access::state(Device)->describe();
  throw exception(errc::runtime, Message);
}

int default_selector_v(const device &Device) {
  return (Access::state(Device)->facts().TakesSPIRV ? 8 : 0) +
         (Device.is_gpu() ? 4 : 0) + (Device.is_cpu() ? 2 : 0) +
         (core::backendInfo(core::BackendId(Device.get_backend())).Preferred
              ? 1
              : 0);
}

int cpu_selector_v(const device &Device) {
  return Device.is_cpu() ? default_selector_v(Device) : -1;
}

int gpu_selector_v(const device &Device) {
  return Device.is_gpu() ? default_selector_v(Device) : -1;
}

int accelerator_selector_v(const device &Device) {
  return Device.is_accelerator() ? default_selector_v(Device) : -1;
}

device_selector aspect_selector(const std::vector<aspect> &Required,
                                const std::vector<aspect> &Denied) {
  return [Required, Denied](const device &Device) {
    const auto Has = [&](aspect Aspect) { return Device.has(Aspect); };
    return std::ranges::all_of(Required, Has) &&
                   std::ranges::none_of(Denied, Has)
               ? default_selector_v(Device)
               : -1;
  };
}

} // namespace spirv_bridge::runtime
