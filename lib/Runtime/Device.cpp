// The members of device and platform, and choosing a device by score.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "State.h"

#include <algorithm>

namespace spirv_bridge::runtime {
using namespace detail;

static std::vector<device> ofType(std::vector<device> Devices,
                                  info::device_type Type) {
  if (Type == info::device_type::all || Devices.empty())
    return Devices;
  if (Type == info::device_type::automatic)
    return {*std::ranges::max_element(Devices, {}, default_selector_v)};
  std::erase_if(Devices, [&](const device &Device) {
    return Access::state(Device)->facts().Type != Type;
  });
  return Devices;
}

const HWThreadFacts &DeviceState::hwThreads() {
  std::call_once(Probed, [&] { HWThreads = Native->findHWThreads(); });
  return HWThreads;
}

bool DeviceState::isWithin(const DeviceState &Other) const {
  return Native == Other.Native ||
         std::ranges::count(PartOf, Other.Native) != 0;
}

std::string DeviceState::describe() const {
  const DeviceState *Root = this;
  while (Root->Parent)
    Root = Root->Parent.get();
  return (Parent ? "a sub-device of [" : "[") + Root->SelectorName + "] " +
         facts().Name;
}

void detail::requireAspect(const DeviceState &Device, aspect Aspect) {
  if (!Device.facts().Aspects.contains(Aspect))
    throw exception(errc::feature_not_supported, Device.describe() +
                                                     " lacks the aspect " +
                                                     to_string(Aspect));
}

device::device() : device(default_selector_v) {}

std::vector<device> device::get_devices(info::device_type Type) {
  std::vector<device> All;
  for (const platform &Platform : selectedPlatforms()) {
    const std::vector<device> &Devices = Access::state(Platform)->Devices;
    All.insert(All.end(), Devices.begin(), Devices.end());
  }
  return ofType(std::move(All), Type);
}

bool device::has(aspect Aspect) const {
  if (Aspect != aspect::ext_spirv_bridge_hw_thread_queries &&
      Aspect != aspect::ext_spirv_bridge_hw_thread_max_query)
    return State->facts().Aspects.contains(Aspect);
  return State->hwThreads().Aspects.contains(Aspect);
}

platform device::get_platform() const {
  return Access::wrap<platform>(State->Platform);
}

backend device::get_backend() const noexcept {
  return State->Platform->Backend;
}

static const DeviceState &requireRoot(const DeviceState &Device) {
  if (Device.Parent)
    throw exception(errc::invalid,
                    Device.describe() +
                        " is not a root device and has no index");
  return Device;
}

size_t device::ext_oneapi_index_within_platform() const {
  return requireRoot(*State).Index;
}

std::string device::selector_name() const {
  return requireRoot(*State).SelectorName;
}

std::vector<device>
device::partition(info::partition_property Property,
                  const std::vector<size_t> &Counts,
                  info::partition_affinity_domain Domain) const {
  if (Property != info::partition_property::partition_by_affinity_domain &&
      (Counts.empty() || std::ranges::count(Counts, 0U) != 0))
    throw exception(errc::invalid,
                    "a sub-device needs at least one compute unit");
  std::vector<device> Parts;
  for (auto &Native : State->Native->partition({Property, Counts, Domain})) {
    auto Part = makeState<DeviceState>();
    Part->Parent = State;
    Part->Native = Native.get();
    Part->Owned = std::move(Native);
    Part->PartOf = State->PartOf;
    Part->PartOf.push_back(State->Native);
    Part->Memory = State->Memory;
    Part->Platform = State->Platform;
    Parts.push_back(device(std::move(Part)));
  }
  return Parts;
}

void *detail::native_handle(backend Backend, const device &Device) {
  const DeviceState &State = *Access::state(Device);
  if (Device.get_backend() != Backend)
    throw exception(errc::backend_mismatch, State.describe() +
                                                " does not belong to " +
                                                to_string(Backend));
  return State.Native->handle();
}

std::vector<platform> platform::get_platforms() { return selectedPlatforms(); }

std::vector<device> platform::get_devices(info::device_type Type) const {
  return ofType(State->Devices, Type);
}

bool platform::has(aspect Aspect) const {
  return std::ranges::all_of(
      State->Devices, [&](const device &Device) { return Device.has(Aspect); });
}

backend platform::get_backend() const noexcept { return State->Backend; }

device platform::ext_oneapi_device_at_index(size_t Index) const {
  if (Index >= State->Devices.size())
    throw exception(errc::invalid, "device index " + std::to_string(Index) +
                                       " is out of range: platform '" +
                                       State->Name + "' has " +
                                       std::to_string(State->Devices.size()));
  return State->Devices[Index];
}

device detail::select_device(const device_selector &Selector) {
  const std::vector<device> Devices = device::get_devices();
  if (Devices.empty())
    throw exception(errc::runtime,
                    "no device is available; check the installed "
                    "drivers and ONEAPI_DEVICE_SELECTOR");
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
         (backendInfo(Device.get_backend()).Preferred ? 1 : 0);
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
