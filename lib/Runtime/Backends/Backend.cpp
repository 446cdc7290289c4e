// The rules that the back ends share.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/Backend.h"

#include <cstdio>

namespace spirv_bridge::core {

void DeviceFacts::set(AspectId Aspect, bool Present) {
  if (Present)
    Aspects.insert(Aspect);
}

void DeviceFacts::addCompilerAspects() {
  if (!TakesSPIRV)
    return;
  const bool IsGPU = Type == DeviceType::GPU;
  // No query tells what Intel's compilers take, and all of them take these.
  if (isIntelGPU())
    Aspects.insert({AspectId::ext_intel_esimd,
                    AspectId::ext_oneapi_ballot_group,
                    AspectId::ext_oneapi_fixed_size_group,
                    AspectId::ext_oneapi_opportunistic_group,
                    AspectId::ext_oneapi_tangle_group});
  set(AspectId::ext_oneapi_virtual_functions,
      VendorId == IntelVendorId && (IsGPU || Type == DeviceType::CPU));

  UnknownAspects.insert(AspectId::ext_intel_matrix);
  if (Type == DeviceType::Accelerator)
    UnknownAspects.insert(AspectId::ext_intel_fpga_task_sequence);
  for (const AspectId Each : AllAspects)
    if (const std::string Name = nameOf(Each);
        Name.starts_with("ext_oneapi_") &&
        !Name.starts_with("ext_oneapi_cuda_"))
      UnknownAspects.insert(Each);
}

void DeviceFacts::setNumber(AspectId Aspect, std::optional<uint32_t> Number) {
  if (!Number)
    return;
  Aspects.insert(Aspect);
  Numbers[Aspect] = *Number;
}

void DeviceFacts::setType(DeviceType NewType) {
  Type = NewType;
  set(AspectId::cpu, Type == DeviceType::CPU);
  set(AspectId::gpu, Type == DeviceType::GPU);
  set(AspectId::accelerator, Type == DeviceType::Accelerator);
  set(AspectId::custom, Type == DeviceType::Custom);
}

void DeviceFacts::setPCIAddress(uint32_t Domain, uint32_t Bus, uint32_t Device,
                                uint32_t Function) {
  std::array<char, 40> Text{};
  std::snprintf(Text.data(), Text.size(), "%04x:%02x:%02x.%x", Domain, Bus,
                Device, Function);
  PCIAddress = Text.data();
  Aspects.insert(AspectId::ext_intel_pci_address);
}

void DeviceFacts::setUSM(uint64_t Host, uint64_t Device, uint64_t Shared,
                         uint64_t CrossDevice, uint64_t System) {
  constexpr uint64_t Access = 1, Concurrent = 4, ConcurrentAtomic = 8;
  set(AspectId::usm_host_allocations, Host & Access);
  set(AspectId::usm_device_allocations, Device & Access);
  set(AspectId::usm_shared_allocations, Shared & Access);
  set(AspectId::usm_system_allocations, System & Access);
  set(AspectId::usm_atomic_host_allocations, Host & ConcurrentAtomic);
  set(AspectId::usm_atomic_shared_allocations, Shared & ConcurrentAtomic);
  set(AspectId::usm_restricted_shared_allocations,
      (Shared & Access) && !(CrossDevice & (Access | Concurrent)));
}

NativeEvents NativeQueue::copyBox(void *Destination, Pitches To,
                                  const void *Source, Pitches From,
                                  const Size3 &Region) {
  NativeEvents Events;
  for (size_t Z = 0; Z < Region[2]; ++Z)
    for (size_t Y = 0; Y < Region[1]; ++Y)
      (Y + Z == 0 ? Events.First : Events.Last) = copy(
          static_cast<std::byte *>(Destination) + (Z * To.Slice) + (Y * To.Row),
          static_cast<const std::byte *>(Source) + (Z * From.Slice) +
              (Y * From.Row),
          Region[0]);
  return Events;
}

NativeEventPtr NativeQueue::repeat(std::byte *Start, size_t Period,
                                   size_t Size) {
  NativeEventPtr Last;
  for (size_t Done = Period; Done < Size; Done *= 2)
    Last = copy(Start + Done, Start, std::min(Done, Size - Done));
  return Last;
}

void failBuild(const DeviceFacts &Device, const std::string &Status,
               std::string Log) {
  Log.erase(Log.find_last_not_of(std::string_view(" \n\0", 3)) + 1);
  throw Error(Fault::Build, "the build for '" + Device.Name + "' failed (" +
                                Status + "); " +
                                (Log.empty() ? "the driver's log is empty"
                                             : "the driver's log:\n" + Log));
}

} // namespace spirv_bridge::core
