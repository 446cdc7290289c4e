// get_info: one row for each descriptor.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SYCL/Access.h"

namespace spirv_bridge::runtime {
using namespace detail;

namespace {

using core::DeviceFacts;
namespace base = info::device;
namespace compiled = info::kernel_device_specific;
namespace intel = ext::intel::info::device;

const DeviceFacts &facts(const device &Device) {
  return Access::state(Device)->facts();
}

const DeviceFacts &factsGiven(aspect Aspect, const device &Device) {
  translated([&] { Access::state(Device)->require(AspectId(Aspect)); });
  return facts(Device);
}

uint32_t number(aspect Aspect, const device &Device) {
  return factsGiven(Aspect, Device).Numbers.at(AspectId(Aspect));
}

std::vector<aspect> allAspects(const device &Device) {
  std::vector<aspect> Present;
  for (const AspectId Each : AllAspects)
    if (Device.has(aspect(Each)))
      Present.push_back(aspect(Each));
  return Present;
}

template <int N> range<N> maxWorkItemSizes(const device &Device) {
  range<N> Sizes;
  for (int I = 0; I < N; ++I)
    Sizes[I] = facts(Device).MaxWorkItemSizes[N - 1 - I];
  return Sizes;
}

device parent(const device &Device) {
  const core::Device &State = *Access::state(Device);
  if (!State.parent())
    throw exception(errc::invalid,
                    State.describe() + " is a root device and has no parent");
  return Access::wrap<device>(State.parent());
}

const core::Kernel &built(const kernel &Kernel) {
  return *Access::state(Kernel)->Built;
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

ROW(device, base::device_type, info::device_type(facts(It).Type))
ROW(device, base::name, facts(It).Name)
ROW(device, base::vendor, facts(It).Vendor)
ROW(device, base::vendor_id, facts(It).VendorId)
ROW(device, base::version, facts(It).Version)
ROW(device, base::driver_version, facts(It).DriverVersion)
ROW(device, base::aspects, allAspects(It))
ROW(device, base::max_compute_units, facts(It).ComputeUnits)
ROW(device, base::max_clock_frequency, facts(It).ClockMHz)
ROW(device, base::max_work_group_size, facts(It).MaxWorkGroupSize)
ROW(device, base::max_work_item_sizes<1>, maxWorkItemSizes<1>(It))
ROW(device, base::max_work_item_sizes<2>, maxWorkItemSizes<2>(It))
ROW(device, base::max_work_item_sizes<3>, maxWorkItemSizes<3>(It))
ROW(device, base::sub_group_sizes, facts(It).SubGroupSizes)
ROW(device, base::global_mem_size, facts(It).GlobalMemory)
ROW(device, base::local_mem_size, facts(It).LocalMemory)
ROW(device, base::max_mem_alloc_size, facts(It).MaxAllocation)
ROW(device, base::partition_max_sub_devices, facts(It).MaxSubDevices)
ROW(device, base::platform, It.get_platform())
ROW(device, base::parent_device, parent(It))

ROW(kernel, compiled::work_group_size, built(It).maxWorkGroupSize())
ROW(kernel, compiled::local_mem_size, built(It).facts().LocalMemory)
ROW(kernel, compiled::private_mem_size, built(It).facts().PrivateMemory)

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
