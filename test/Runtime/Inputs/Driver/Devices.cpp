// The test driver's devices and their properties.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Driver.h"

#include <algorithm>
#include <cstring>

using namespace test_driver;

namespace {

Device split(const Device &Whole, unsigned Depth) {
  Device Result = Whole;
  for (const char *Suffix : {".0", ".1"}) {
    Device Part = Whole;
    Part.Name += Suffix;
    Result.Parts.push_back(Depth > 1 ? split(Part, Depth - 1) : Part);
  }
  return Result;
}

std::vector<Device> &roots() {
  constexpr auto FP16 = ZE_DEVICE_MODULE_FLAG_FP16,
                 FP64 = ZE_DEVICE_MODULE_FLAG_FP64;
  static std::vector<Device> Roots =
      DRIVER_NUMBER == 2
          ? std::vector<Device>{{.Name = "H0", .SPIRVVersion = 0}}
          : std::vector<Device>{
                split(
                    {.Name = "G0",
                     .Flags = FP16 | FP64 | ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS,
                     .LastBuiltIn = 6136,
                     .Host = 15,
                     .Shared = 15,
                     .CrossDevice = 15,
                     .System = 1,
                     .HasExtras = true},
                    2),
                {.Name = "G1", .Flags = FP16, .Host = 7, .Shared = 7},
                split({.Name = "G2", .Flags = FP64, .LastBuiltIn = 6137}, 1),
                {.Name = "F3", .Type = ZE_DEVICE_TYPE_FPGA}};
  return Roots;
}

/// Answers a query that asks first for a count and then for the elements.
template <class T, class Filler>
ze_result_t enumerate(uint32_t Available, uint32_t *Count, T *Out,
                      Filler Fill) {
  *Count = *Count == 0 ? Available : std::min(*Count, Available);
  for (uint32_t I = 0; Out && I < *Count; ++I)
    Fill(I, Out[I]);
  return Success;
}

ze_result_t list(std::vector<Device> &Devices, uint32_t *Count,
                 ze_device_handle_t *Out) {
  return enumerate(Devices.size(), Count, Out, [&](uint32_t I, auto &Handle) {
    Handle = reinterpret_cast<ze_device_handle_t>(&Devices[I]);
  });
}

/// Not every version of the validation layer checks the tags.
void requireTag(const auto &Structure, ze_structure_type_t Tag) {
  require(Structure.stype == Tag, "a structure has the wrong tag");
}

ze_result_t getProperties(ze_device_handle_t Handle,
                          ze_device_properties_t *Out) {
  const Device &Is = deviceOf(Handle);
  requireTag(*Out, ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES);
  Out->type = Is.Type;
  Out->vendorId = 0x8086;
  Out->deviceId = 0xBD5;
  Out->maxMemAllocSize = 1 << 30;
  Out->timerResolution = TickLength;
  Out->kernelTimestampValidBits = StampBits;
  Out->numSlices = 2;
  Out->numSubslicesPerSlice = 4;
  Out->numEUsPerSubslice = 8;
  Out->numThreadsPerEU = 7;
  Out->physicalEUSimdWidth = 16;
  Is.Name.copy(Out->name, sizeof Out->name - 1);
  std::memcpy(Out->uuid.id, Is.Name.data(), Is.Name.size());
  if (auto *EUs = static_cast<ze_eu_count_ext_t *>(Out->pNext);
      EUs && Is.HasExtras) {
    requireTag(*EUs, ZE_STRUCTURE_TYPE_EU_COUNT_EXT);
    EUs->numTotalEUs = 56;
  }
  return Success;
}

} // namespace

DRIVER_TABLE(Global, ze_global_dditable_t) {
  Table.pfnInit = [](auto) {
    record("zeInit");
    const char *Failing = std::getenv("TEST_DRIVER_FAIL");
    return Failing && std::atoi(Failing) == DRIVER_NUMBER
               ? ZE_RESULT_ERROR_UNINITIALIZED
               : Success;
  };
}

DRIVER_TABLE(Driver, ze_driver_dditable_t) {
  Table.pfnGet = [](auto *Count, auto *Out) {
    record("zeDriverGet");
    return enumerate(1, Count, Out, [](uint32_t, auto &Handle) {
      Handle = reinterpret_cast<ze_driver_handle_t>(&roots());
    });
  };
  Table.pfnGetApiVersion = [](auto, auto *Version) {
    *Version = ZE_API_VERSION_1_3;
    return Success;
  };
  Table.pfnGetProperties = [](auto, auto *Out) {
    requireTag(*Out, ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES);
    Out->driverVersion = 0x01030007;
    return Success;
  };
  Table.pfnGetExtensionProperties = [](auto, auto *Count, auto *Out) {
    return enumerate(1, Count, Out, [](uint32_t, auto &Extension) {
      std::strcpy(Extension.name, ZE_EU_COUNT_EXT_NAME);
    });
  };
}

DRIVER_TABLE(Device, ze_device_dditable_t) {
  Table.pfnGet = [](auto, auto *Count, auto *Out) {
    const char *Hierarchy = std::getenv("ZE_FLAT_DEVICE_HIERARCHY");
    const bool Flat = Hierarchy && Hierarchy == std::string("FLAT");
    return list(Flat ? roots().at(2).Parts : roots(), Count, Out);
  };
  Table.pfnGetSubDevices = [](auto Handle, auto *Count, auto *Out) {
    return list(deviceOf(Handle).Parts, Count, Out);
  };
  Table.pfnGetProperties = getProperties;
  Table.pfnGetComputeProperties = [](auto, auto *Out) {
    requireTag(*Out, ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES);
    *Out = {.stype = Out->stype,
            .maxTotalGroupSize = 1024,
            .maxGroupSizeX = 1024,
            .maxGroupSizeY = 1024,
            .maxGroupSizeZ = 64,
            .maxSharedLocalMemory = 1 << 16,
            .numSubGroupSizes = 3,
            .subGroupSizes = {8, 16, 32}};
    return Success;
  };
  Table.pfnGetModuleProperties = [](auto Handle, auto *Out) {
    requireTag(*Out, ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES);
    Out->flags = deviceOf(Handle).Flags;
    Out->spirvVersionSupported = deviceOf(Handle).SPIRVVersion;
    return Success;
  };
  Table.pfnGetImageProperties = [](auto Handle, auto *Out) {
    requireTag(*Out, ZE_STRUCTURE_TYPE_DEVICE_IMAGE_PROPERTIES);
    Out->maxImageDims1D = deviceOf(Handle).HasExtras ? 4096 : 0;
    return Success;
  };
  Table.pfnGetMemoryAccessProperties = [](auto Handle, auto *Out) {
    requireTag(*Out, ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES);
    const Device &Is = deviceOf(Handle);
    *Out = {Out->stype, nullptr,        Is.Host,  3,
            Is.Shared,  Is.CrossDevice, Is.System};
    return Success;
  };
  Table.pfnGetMemoryProperties = [](auto, auto *Count, auto *Out) {
    return enumerate(2, Count, Out, [](uint32_t I, auto &Bank) {
      requireTag(Bank, ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES);
      Bank.maxClockRate = I == 0 ? 1600 : 1200;
      Bank.maxBusWidth = I == 0 ? 64 : 128;
      Bank.totalSize = 1 << 30;
    });
  };
  Table.pfnGetCommandQueueGroupProperties = [](auto, auto *Count, auto *Out) {
    return enumerate(2, Count, Out, [](uint32_t I, auto &Group) {
      requireTag(Group, ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES);
      Group.flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY;
      Group.maxMemoryFillPatternSize = I == ComputeGroup ? MaxPattern : 1;
      if (I == ComputeGroup)
        Group.flags |= ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE;
    });
  };
  Table.pfnGetGlobalTimestamps = [](auto, auto *OnHost, auto *OnDevice) {
    *OnHost = 0;
    *OnDevice = tick();
    return Success;
  };
  Table.pfnPciGetPropertiesExt = [](auto Handle, auto *Out) {
    requireTag(*Out, ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES);
    Out->address = {0, 0x3A, 1, 2};
    return deviceOf(Handle).HasExtras ? Success
                                      : ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
  };
}
