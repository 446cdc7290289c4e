// Loads the Level Zero loader, lists its devices, and asks each what it can do.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/LevelZero/LevelZero.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <dlfcn.h>

namespace spirv_bridge::core::level_zero {
namespace {

/// Stands in for an entry point that is newer than the loader.
template <class... Parameters>
ze_result_t unsupported(Parameters... /*Unused*/) {
  return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
}

std::optional<Api> load() {
  void *Library = dlopen("libze_loader.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!Library)
    return std::nullopt;
  Api ZE;
#define X(Name)                                                                \
  ZE.Name = reinterpret_cast<decltype(ZE.Name)>(dlsym(Library, "ze" #Name));   \
  if (!ZE.Name)                                                                \
    ZE.Name = unsupported;
  SPIRV_BRIDGE_ZE_FUNCTIONS(X)
#undef X
  return ZE;
}

template <class Characters> std::string asText(const Characters &Field) {
  return {std::begin(Field), std::ranges::find(Field, '\0')};
}

DeviceType classify(ze_device_type_t Type) {
  switch (Type) {
  case ZE_DEVICE_TYPE_GPU:
    return DeviceType::GPU;
  case ZE_DEVICE_TYPE_CPU:
    return DeviceType::CPU;
  case ZE_DEVICE_TYPE_FPGA:
    return DeviceType::Accelerator;
  default:
    return DeviceType::Custom;
  }
}

NativePlatform readDriver(const Api &ZE, ze_driver_handle_t Handle) {
  auto Owner = std::make_shared<Driver>();
  Owner->ZE = ZE;
  Owner->Handle = Handle;
  ze_api_version_t Version = ZE_API_VERSION_1_0;
  if (ZE.DriverGetApiVersion(Handle, &Version) == ZE_RESULT_SUCCESS)
    Owner->ApiVersion = std::to_string(ZE_MAJOR_VERSION(Version)) + "." +
                        std::to_string(ZE_MINOR_VERSION(Version));
  auto Properties =
      tagged<ze_driver_properties_t>(ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES);
  if (ZE.DriverGetProperties(Handle, &Properties) == ZE_RESULT_SUCCESS)
    Owner->Version = std::to_string(Properties.driverVersion >> 24) + "." +
                     std::to_string((Properties.driverVersion >> 16) & 0xFF) +
                     "." + std::to_string(Properties.driverVersion & 0xFFFF);
  for (const auto &Extension : enumerate<ze_driver_extension_properties_t>(
           std::bind_front(ZE.DriverGetExtensionProperties, Handle)))
    Owner->Extensions.insert(asText(Extension.name));

  NativePlatform Result{"Level Zero", "", Owner->ApiVersion, {}};
  for (ze_device_handle_t Each :
       enumerate<ze_device_handle_t>(std::bind_front(ZE.DeviceGet, Handle)))
    if (auto Opened = Device::open(Owner, Each))
      Result.Devices.push_back(std::move(Opened));
  // A driver has no vendor of its own.
  if (!Result.Devices.empty())
    Result.Vendor = Result.Devices.front()->facts().Vendor;
  return Result;
}

} // namespace

std::unique_ptr<Device> Device::open(std::shared_ptr<const Driver> Owner,
                                     ze_device_handle_t Handle, Device *Root) {
  auto Opened = std::make_unique<Device>(std::move(Owner), Handle, Root);
  if (!Opened->readIdentity())
    return nullptr;
  Opened->readLimits();
  Opened->readQueueGroups();
  Opened->readAspects();
  Opened->readMemory();
  return Opened;
}

bool Device::readIdentity() {
  auto EUs = tagged<ze_eu_count_ext_t>(ZE_STRUCTURE_TYPE_EU_COUNT_EXT);
  auto Is = tagged<ze_device_properties_t>(ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES);
  if (Owner->Extensions.contains(ZE_EU_COUNT_EXT_NAME))
    Is.pNext = &EUs;
  if (ZE.DeviceGetProperties(Handle, &Is) != ZE_RESULT_SUCCESS)
    return false;

  Facts.setType(classify(Is.type));
  Facts.Name = asText(Is.name);
  Facts.VendorId = Is.vendorId;
  Facts.Vendor =
      Is.vendorId == IntelVendorId ? "Intel(R) Corporation" : hex(Is.vendorId);
  Facts.Version = Owner->ApiVersion;
  Facts.DriverVersion = Owner->Version;
  Facts.ClockMHz = Is.coreClockRate;
  Timer = {Is.timerResolution, Is.kernelTimestampValidBits};
  Facts.MaxAllocation = Is.maxMemAllocSize;
  // The product counts units that are fused off, so the extension is better.
  Facts.ComputeUnits =
      EUs.numTotalEUs != 0
          ? EUs.numTotalEUs
          : Is.numSlices * Is.numSubslicesPerSlice * Is.numEUsPerSubslice;
  Facts.setNumber(AspectId::ext_intel_device_id, Is.deviceId);
  Facts.setNumber(AspectId::ext_intel_gpu_eu_count, Facts.ComputeUnits);
  Facts.setNumber(AspectId::ext_intel_gpu_eu_simd_width,
                  Is.physicalEUSimdWidth);
  Facts.setNumber(AspectId::ext_intel_gpu_slices, Is.numSlices);
  Facts.setNumber(AspectId::ext_intel_gpu_subslices_per_slice,
                  Is.numSubslicesPerSlice);
  Facts.setNumber(AspectId::ext_intel_gpu_eu_count_per_subslice,
                  Is.numEUsPerSubslice);
  Facts.setNumber(AspectId::ext_intel_gpu_hw_threads_per_eu,
                  Is.numThreadsPerEU);
  std::ranges::copy(Is.uuid.id, Facts.UUID.begin());
  Facts.Aspects.insert(AspectId::ext_intel_device_info_uuid);

  auto PCI =
      tagged<ze_pci_ext_properties_t>(ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES);
  if (ZE.DevicePciGetPropertiesExt(Handle, &PCI) == ZE_RESULT_SUCCESS)
    Facts.setPCIAddress(PCI.address.domain, PCI.address.bus, PCI.address.device,
                        PCI.address.function);
  return true;
}

void Device::readLimits() {
  Facts.MaxSubDevices = static_cast<uint32_t>(subDevices().size());
  auto Compute = tagged<ze_device_compute_properties_t>(
      ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES);
  if (ZE.DeviceGetComputeProperties(Handle, &Compute) != ZE_RESULT_SUCCESS)
    return;
  Facts.MaxWorkGroupSize = Compute.maxTotalGroupSize;
  Facts.MaxWorkItemSizes = {Compute.maxGroupSizeX, Compute.maxGroupSizeY,
                            Compute.maxGroupSizeZ};
  Facts.LocalMemory = Compute.maxSharedLocalMemory;
  std::copy_n(
      std::begin(Compute.subGroupSizes),
      std::min<uint32_t>(Compute.numSubGroupSizes, ZE_SUBGROUPSIZE_COUNT),
      std::back_inserter(Facts.SubGroupSizes));
}

void Device::readQueueGroups() {
  using Group = ze_command_queue_group_properties_t;
  const std::vector<Group> Groups = enumerate(
      std::bind_front(ZE.DeviceGetCommandQueueGroupProperties, Handle),
      tagged<Group>(ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES));
  const auto Found = std::ranges::find_if(Groups, [](const Group &Each) {
    return Each.flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE;
  });
  if (Found == Groups.end())
    return;
  ComputeGroup = Found - Groups.begin();
  Facts.MaxFillPattern =
      std::bit_floor(std::max<size_t>(Found->maxMemoryFillPatternSize, 1));
}

void Device::readAspects() {
  // The core API demands these three.
  Facts.Aspects.insert({AspectId::online_compiler, AspectId::online_linker,
                        AspectId::queue_profiling});
  auto Module = tagged<ze_device_module_properties_t>(
      ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES);
  auto Atomics = tagged<ze_float_atomic_ext_properties_t>(
      ZE_STRUCTURE_TYPE_FLOAT_ATOMIC_EXT_PROPERTIES);
  if (Owner->Extensions.contains(ZE_FLOAT_ATOMICS_EXT_NAME))
    Module.pNext = &Atomics;
  if (ZE.DeviceGetModuleProperties(Handle, &Module) == ZE_RESULT_SUCCESS) {
    const uint32_t Version = Module.spirvVersionSupported;
    Facts.TakesSPIRV = Version != 0;
    Facts.SPIRVVersion =
        ZE_MAJOR_VERSION(Version) << 16 | ZE_MINOR_VERSION(Version) << 8;
    Facts.set(AspectId::ext_oneapi_private_alloca, Facts.TakesSPIRV);
    Facts.set(AspectId::ext_oneapi_atomic16, Atomics.fp16Flags != 0);
    Facts.set(AspectId::fp16, Module.flags & ZE_DEVICE_MODULE_FLAG_FP16);
    Facts.set(AspectId::fp64, Module.flags & ZE_DEVICE_MODULE_FLAG_FP64);
    if (Module.flags & ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS)
      Facts.Aspects.insert({AspectId::atomic64, AspectId::int64_base_atomics,
                            AspectId::int64_extended_atomics});
  }
  auto Image = tagged<ze_device_image_properties_t>(
      ZE_STRUCTURE_TYPE_DEVICE_IMAGE_PROPERTIES);
  if (ZE.DeviceGetImageProperties(Handle, &Image) == ZE_RESULT_SUCCESS &&
      Image.maxImageDims1D > 0)
    Facts.Aspects.insert({AspectId::image, AspectId::ext_intel_legacy_image});
  Facts.set(AspectId::ext_oneapi_srgb,
            Facts.Aspects.contains(AspectId::image) &&
                Owner->Extensions.contains(ZE_SRGB_EXT_NAME));
  Facts.addCompilerAspects();
}

void Device::readMemory() {
  auto Reach = tagged<ze_device_memory_access_properties_t>(
      ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES);
  if (ZE.DeviceGetMemoryAccessProperties(Handle, &Reach) == ZE_RESULT_SUCCESS)
    Facts.setUSM(Reach.hostAllocCapabilities, Reach.deviceAllocCapabilities,
                 Reach.sharedSingleDeviceAllocCapabilities,
                 Reach.sharedCrossDeviceAllocCapabilities,
                 Reach.sharedSystemAllocCapabilities);

  using Bank = ze_device_memory_properties_t;
  const std::vector<Bank> Banks =
      enumerate(std::bind_front(ZE.DeviceGetMemoryProperties, Handle),
                tagged<Bank>(ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES));
  if (Banks.empty())
    return;
  for (const Bank &Each : Banks)
    Facts.GlobalMemory += Each.totalSize;
  Facts.setNumber(
      AspectId::ext_intel_memory_clock_rate,
      std::ranges::min(Banks, {}, &Bank::maxClockRate).maxClockRate);
  Facts.setNumber(AspectId::ext_intel_memory_bus_width,
                  std::ranges::min(Banks, {}, &Bank::maxBusWidth).maxBusWidth);
}

std::vector<ze_device_handle_t> Device::subDevices() const {
  return enumerate<ze_device_handle_t>(
      std::bind_front(ZE.DeviceGetSubDevices, Handle));
}

std::vector<std::unique_ptr<NativeDevice>>
Device::partition(const Partition &How) {
  const std::vector<ze_device_handle_t> Handles = subDevices();
  if (How.Property != PartitionKind::ByAffinityDomain || Handles.size() < 2)
    throw Error(Fault::Unsupported,
                "'" + Facts.Name + "' cannot be partitioned in this way");
  std::vector<std::unique_ptr<NativeDevice>> Parts;
  for (ze_device_handle_t Each : Handles)
    if (auto Part = open(Owner, Each, &Root))
      Parts.push_back(std::move(Part));
  return Parts;
}

} // namespace spirv_bridge::core::level_zero

namespace spirv_bridge::core {

std::vector<NativePlatform> findLevelZeroPlatforms() {
  const std::optional<level_zero::Api> ZE = level_zero::load();
  if (!ZE)
    throw Error(Fault::Driver, "libze_loader.so.1 is missing");
  // After a failed zeInit any further call may crash in the driver.
  if (ZE->Init(0) != ZE_RESULT_SUCCESS)
    throw Error(Fault::Driver, "no Level Zero driver is installed, or none "
                               "has a device that it can start");
  std::vector<NativePlatform> Platforms;
  for (ze_driver_handle_t Handle :
       level_zero::enumerate<ze_driver_handle_t>(ZE->DriverGet))
    Platforms.push_back(level_zero::readDriver(*ZE, Handle));
  return Platforms;
}

} // namespace spirv_bridge::core
