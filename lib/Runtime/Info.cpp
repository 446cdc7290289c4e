// get_info: one row for each descriptor.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "State.h"

namespace spirv_bridge::runtime {
using namespace detail;

namespace {

namespace core = info::device;
namespace compiled = info::kernel_device_specific;
namespace intel = ext::intel::info::device;

const DeviceFacts &facts(const device &Device) {
  return Access::state(Device)->facts();
}

const DeviceFacts &factsGiven(aspect Aspect, const device &Device) {
  requireAspect(*Access::state(Device), Aspect);
  return facts(Device);
}

uint32_t number(aspect Aspect, const device &Device) {
  return factsGiven(Aspect, Device).Numbers.at(Aspect);
}

std::vector<aspect> allAspects(const device &Device) {
  std::vector<aspect> Present;
  for (const aspect Aspect : AllAspects)
    if (Device.has(Aspect))
      Present.push_back(Aspect);
  return Present;
}

template <int N> range<N> maxWorkItemSizes(const device &Device) {
  range<N> Sizes;
  for (int I = 0; I < N; ++I)
    Sizes[I] = facts(Device).MaxWorkItemSizes[N - 1 - I];
  return Sizes;
}

device parent(const device &Device) {
  const DeviceState &State = *Access::state(Device);
  if (!State.Parent)
    throw exception(errc::invalid,
                    State.describe() + " is a root device and has no parent");
  return Access::wrap<device>(State.Parent);
}

const KernelFacts &facts(const kernel &Kernel) {
  return Access::state(Kernel)->Native->facts();
}

size_t largestWorkGroup(const kernel &Kernel) {
  const size_t Own = facts(Kernel).MaxWorkGroupSize;
  return Own != 0 ? Own : facts(Kernel.get_device()).MaxWorkGroupSize;
}

template <class Param, class Object>
typename Param::return_type answer(const Object &);

} // namespace

template <class Param> typename Param::return_type device::get_info() const {
  return answer<Param>(*this);
}

template <class Param> typename Param::return_type platform::get_info() const {
  return answer<Param>(*this);
}

template <class Param> typename Param::return_type kernel::get_info() const {
  return answer<Param>(*this);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define ROW(Class, Param, Answer)                                              \
  namespace {                                                                  \
  template <> Param::return_type answer<Param>(const Class &It) {              \
    return Answer;                                                             \
  }                                                                            \
  }                                                                            \
  template Param::return_type Class::get_info<Param>() const;
// NOLINTEND(bugprone-macro-parentheses)
#define INTEL_NUMBER(Name)                                                     \
  ROW(device, intel::Name, number(aspect::ext_intel_##Name, It))

ROW(platform, info::platform::name, Access::state(It)->Name)
ROW(platform, info::platform::vendor, Access::state(It)->Vendor)
ROW(platform, info::platform::version, Access::state(It)->Version)

ROW(device, core::device_type, facts(It).Type)
ROW(device, core::name, facts(It).Name)
ROW(device, core::vendor, facts(It).Vendor)
ROW(device, core::vendor_id, facts(It).VendorId)
ROW(device, core::version, facts(It).Version)
ROW(device, core::driver_version, facts(It).DriverVersion)
ROW(device, core::aspects, allAspects(It))
ROW(device, core::max_compute_units, facts(It).ComputeUnits)
ROW(device, core::max_clock_frequency, facts(It).ClockMHz)
ROW(device, core::max_work_group_size, facts(It).MaxWorkGroupSize)
ROW(device, core::max_work_item_sizes<1>, maxWorkItemSizes<1>(It))
ROW(device, core::max_work_item_sizes<2>, maxWorkItemSizes<2>(It))
ROW(device, core::max_work_item_sizes<3>, maxWorkItemSizes<3>(It))
ROW(device, core::sub_group_sizes, facts(It).SubGroupSizes)
ROW(device, core::global_mem_size, facts(It).GlobalMemory)
ROW(device, core::local_mem_size, facts(It).LocalMemory)
ROW(device, core::max_mem_alloc_size, facts(It).MaxAllocation)
ROW(device, core::partition_max_sub_devices, facts(It).MaxSubDevices)
ROW(device, core::platform, It.get_platform())
ROW(device, core::parent_device, parent(It))

ROW(kernel, compiled::work_group_size, largestWorkGroup(It))
ROW(kernel, compiled::local_mem_size, facts(It).LocalMemory)
ROW(kernel, compiled::private_mem_size, facts(It).PrivateMemory)

ROW(device, intel::uuid,
    factsGiven(aspect::ext_intel_device_info_uuid, It).UUID)
ROW(device, intel::pci_address,
    factsGiven(aspect::ext_intel_pci_address, It).PCIAddress)
INTEL_NUMBER(device_id)
INTEL_NUMBER(gpu_eu_count)
INTEL_NUMBER(gpu_eu_simd_width)
INTEL_NUMBER(gpu_slices)
INTEL_NUMBER(gpu_subslices_per_slice)
INTEL_NUMBER(gpu_eu_count_per_subslice)
INTEL_NUMBER(gpu_hw_threads_per_eu)
INTEL_NUMBER(memory_clock_rate)
INTEL_NUMBER(memory_bus_width)

} // namespace spirv_bridge::runtime
