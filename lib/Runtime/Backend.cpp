// The rules that the back ends share.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backend.h"

#include <cstdio>

namespace spirv_bridge::runtime::detail {

void DeviceFacts::set(aspect Aspect, bool Present) {
  if (Present)
    Aspects.insert(Aspect);
}

void DeviceFacts::addCompilerAspects() {
  if (!TakesSPIRV)
    return;
  const bool IsGPU = Type == info::device_type::gpu;
  // No query tells what Intel's compilers take, and all of them take these.
  if (isIntelGPU())
    Aspects.insert({aspect::ext_intel_esimd, aspect::ext_oneapi_ballot_group,
                    aspect::ext_oneapi_fixed_size_group,
                    aspect::ext_oneapi_opportunistic_group,
                    aspect::ext_oneapi_tangle_group});
  set(aspect::ext_oneapi_virtual_functions,
      VendorId == IntelVendorId && (IsGPU || Type == info::device_type::cpu));

  UnknownAspects.insert(aspect::ext_intel_matrix);
  if (Type == info::device_type::accelerator)
    UnknownAspects.insert(aspect::ext_intel_fpga_task_sequence);
  for (const aspect Each : AllAspects)
    if (const std::string Name = to_string(Each);
        Name.starts_with("ext_oneapi_") &&
        !Name.starts_with("ext_oneapi_cuda_"))
      UnknownAspects.insert(Each);
}

void DeviceFacts::setNumber(aspect Aspect, std::optional<uint32_t> Number) {
  if (!Number)
    return;
  Aspects.insert(Aspect);
  Numbers[Aspect] = *Number;
}

void DeviceFacts::setType(info::device_type NewType) {
  Type = NewType;
  set(aspect::cpu, Type == info::device_type::cpu);
  set(aspect::gpu, Type == info::device_type::gpu);
  set(aspect::accelerator, Type == info::device_type::accelerator);
  set(aspect::custom, Type == info::device_type::custom);
}

void DeviceFacts::setPCIAddress(uint32_t Domain, uint32_t Bus, uint32_t Device,
                                uint32_t Function) {
  std::array<char, 40> Text{};
  std::snprintf(Text.data(), Text.size(), "%04x:%02x:%02x.%x", Domain, Bus,
                Device, Function);
  PCIAddress = Text.data();
  Aspects.insert(aspect::ext_intel_pci_address);
}

void DeviceFacts::setUSM(uint64_t Host, uint64_t Device, uint64_t Shared,
                         uint64_t CrossDevice, uint64_t System) {
  constexpr uint64_t Access = 1, Concurrent = 4, ConcurrentAtomic = 8;
  set(aspect::usm_host_allocations, Host & Access);
  set(aspect::usm_device_allocations, Device & Access);
  set(aspect::usm_shared_allocations, Shared & Access);
  set(aspect::usm_system_allocations, System & Access);
  set(aspect::usm_atomic_host_allocations, Host & ConcurrentAtomic);
  set(aspect::usm_atomic_shared_allocations, Shared & ConcurrentAtomic);
  set(aspect::usm_restricted_shared_allocations,
      (Shared & Access) && !(CrossDevice & (Access | Concurrent)));
}

void failBuild(const DeviceFacts &Device, const std::string &Status,
               std::string Log) {
  Log.erase(Log.find_last_not_of(std::string_view(" \n\0", 3)) + 1);
  throw exception(errc::build, "the build for '" + Device.Name + "' failed (" +
                                   Status + "); " +
                                   (Log.empty() ? "the driver's log is empty"
                                                : "the driver's log:\n" + Log));
}

} // namespace spirv_bridge::runtime::detail
