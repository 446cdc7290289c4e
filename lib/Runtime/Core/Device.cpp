// A device's aspects, its parts, and the memory that it can use.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Core/Device.h"

#include "Core/Process.h"

#include <algorithm>

namespace spirv_bridge::core {

Device::Device(NativeDevice &Native, std::vector<const NativeDevice *> PartOf,
               const Platform &Home, std::string SelectorName)
    : Native(Native), PartOf(std::move(PartOf)), Home(Home),
      Index(Home.Devices.size()), SelectorName(std::move(SelectorName)) {}

Device::Device(DevicePtr Whole, std::unique_ptr<NativeDevice> Part)
    : Parent(std::move(Whole)), Native(*Part), Owned(std::move(Part)),
      PartOf(Parent->PartOf), Home(Parent->Home),
      SelectorName(Parent->SelectorName) {
  PartOf.push_back(&Parent->Native);
}

Device::~Device() { keepIfDriversAreGone(Owned); }

void Device::requireRoot() const {
  if (Parent)
    throw Error(Fault::InvalidValue,
                describe() + " is not a root device and has no index");
}

size_t Device::index() const {
  requireRoot();
  return Index;
}

const std::string &Device::selectorName() const {
  requireRoot();
  return SelectorName;
}

std::string Device::describe() const {
  return (Parent ? "a sub-device of [" : "[") + SelectorName + "] " +
         facts().Name;
}

const HWThreadFacts &Device::hwThreads() {
  std::call_once(Probed, [&] { HWThreads = Native.findHWThreads(); });
  return HWThreads;
}

bool Device::has(AspectId Aspect) {
  if (Aspect == AspectId::ext_spirv_bridge_hw_thread_queries ||
      Aspect == AspectId::ext_spirv_bridge_hw_thread_max_query)
    return hwThreads().Aspects.contains(Aspect);
  return facts().Aspects.contains(Aspect);
}

void Device::require(AspectId Aspect) {
  if (!has(Aspect))
    throw Error(Fault::Unsupported,
                describe() + " lacks the aspect " + nameOf(Aspect));
}

bool Device::isWithin(const Device &Other) const {
  return &Native == &Other.Native ||
         std::ranges::count(PartOf, &Other.Native) != 0;
}

static bool isOnHost(const Device &Owner, MemoryKind Kind) {
  return Kind != MemoryKind::Device || Owner.facts().Type == DeviceType::CPU;
}

bool Device::reaches(const Device &Owner, MemoryKind Kind) const {
  return sharesRootWith(Owner) ||
         (isOnHost(Owner, Kind) &&
          (Native.sharesAddressesWith(Owner.Native) ||
           facts().Aspects.contains(AspectId::usm_system_allocations)));
}

bool Device::copiesWith(const Device &Owner, MemoryKind Kind) const {
  return sharesRootWith(Owner) || isOnHost(Owner, Kind) ||
         Native.sharesAddressesWith(Owner.Native);
}

std::vector<DevicePtr> Device::partition(const Partition &How) {
  if (How.Property != PartitionKind::ByAffinityDomain &&
      (How.Counts.empty() || std::ranges::count(How.Counts, 0U) != 0))
    throw Error(Fault::InvalidValue,
                "a sub-device needs at least one compute unit");
  std::vector<DevicePtr> Parts;
  for (auto &Part : Native.partition(How))
    Parts.push_back(
        std::make_shared<Device>(shared_from_this(), std::move(Part)));
  return Parts;
}

} // namespace spirv_bridge::core
