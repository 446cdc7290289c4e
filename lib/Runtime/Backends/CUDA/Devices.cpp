// Opens NVIDIA's driver, and describes its devices.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../PTX/Features.h"
#include "Backends/Background.h"
#include "Backends/CUDA/Output.h"

#include <algorithm>
#include <dlfcn.h>

namespace spirv_bridge::core {
namespace cuda {
namespace {

constexpr uint32_t NVIDIAVendorId = 0x10DE;
/// The PTX compiler needs PTX 8.1 and its memory model.
constexpr int OldestDriver = 12010, OldestArch = 70;

constinit Api Driver;

void openDriver() {
  void *Library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!Library)
    throw Error(Fault::Driver,
                std::string("NVIDIA's driver cannot be loaded: ") + dlerror());
#define X(Name, Suffix, ...)                                                   \
  Driver.Name = reinterpret_cast<decltype(Api::Name)>(                         \
      dlsym(Library, "cu" #Name #Suffix));                                     \
  if (!Driver.Name)                                                            \
    throw Error(Fault::Driver, "NVIDIA's driver is too old: it lacks "         \
                               "cu" #Name);
  SPIRV_BRIDGE_CUDA_FUNCTIONS(X)
#undef X
  check(Driver.Init(0), "cuInit");
}

int driverVersion() {
  int Version = 0;
  check(Driver.DriverGetVersion(&Version), "cuDriverGetVersion");
  return Version;
}

std::string versionText(int Major, int Minor) {
  return std::to_string(Major) + "." + std::to_string(Minor);
}

/// Writes %nsmid times %nwarpid, which no attribute gives: the first may exceed
/// the number of multiprocessors.
constexpr char SlotCounter[] = R"(.version 7.0
.target sm_70
.address_size 64
.visible .global .u32 slots;
.visible .entry count() {
  .reg .u32 s, w;
  mov.u32 s, %nsmid;
  mov.u32 w, %nwarpid;
  mul.lo.u32 s, s, w;
  st.global.u32 [slots], s;
  ret;
})";

} // namespace

const Api &driver() { return Driver; }

std::string describe(int Status) {
  const char *Name = nullptr, *Words = nullptr;
  Driver.GetErrorName(Status, &Name);
  Driver.GetErrorString(Status, &Words);
  return Name && Words ? std::string(Name) + ": " + Words
                       : "CUDA error " + std::to_string(Status);
}

void fail(int Status, const char *Call) {
  throw Error(Status == OutOfMemory ? Fault::OutOfMemory : Fault::Driver,
              std::string(Call) + " failed: " + describe(Status));
}

Device::Device(int Ordinal) {
  check(Driver.DeviceGet(&Id, Ordinal), "cuDeviceGet");
  std::array<char, 256> Name{};
  check(Driver.DeviceGetName(Name.data(), Name.size() - 1, Id),
        "cuDeviceGetName");
  size_t Memory = 0;
  check(Driver.DeviceTotalMem(&Memory, Id), "cuDeviceTotalMem");
  const int Version = driverVersion();
  Arch = (attribute(ArchMajor) * 10) + attribute(ArchMinor);

  Facts.setType(DeviceType::GPU);
  Facts.Name = Name.data();
  Facts.Vendor = "NVIDIA Corporation";
  Facts.VendorId = NVIDIAVendorId;
  Facts.Version = versionText(Arch / 10, Arch % 10);
  Facts.DriverVersion =
      "CUDA " + versionText(Version / 1000, Version % 1000 / 10);
  Facts.ComputeUnits = attribute(Multiprocessors);
  Facts.ClockMHz = attribute(ClockKHz) / 1000;
  Facts.MaxWorkGroupSize = attribute(MaxThreadsPerBlock);
  for (int Axis = 0; Axis < 3; ++Axis) {
    Facts.MaxWorkItemSizes[Axis] = attribute(MaxBlockX + Axis);
    MaxGrid[Axis] = attribute(MaxGridX + Axis);
  }
  Facts.SubGroupSizes = {8, 16, size_t(attribute(WarpSize))};
  Facts.GlobalMemory = Facts.MaxAllocation = Memory;
  // An argument must not lie at address 0, where it would be a null pointer.
  Facts.LocalMemory = attribute(SharedOnRequest) -
                      (hasSharedZero() ? SPIRV_BRIDGE_PTX_LOCAL_ALIGNMENT : 0);
  Facts.TakesAnyDebugInfo = true;
  Facts.MaxFillPattern = sizeof(uint32_t);
  Facts.TakesSPIRV = Version >= OldestDriver && Arch >= OldestArch;
  Facts.SPIRVVersion = 0x10600;
  Facts.UnevenGroups = Facts.Recursion = true;
  Facts.OpenCL = openCLFactsOf(*this);
  readAspects();
}

Device::~Device() {
  awaitBackground();
  delete Printed.exchange(nullptr);
  runIdleActions();
}

void Device::readAspects() {
  using enum AspectId;
  // What the PTX compiler gives every device that it compiles for.
  for (const AspectId Each :
       {fp16, fp64, atomic64, int64_base_atomics, int64_extended_atomics,
        ext_oneapi_atomic16, ext_oneapi_ballot_group,
        ext_oneapi_fixed_size_group, ext_oneapi_opportunistic_group,
        ext_oneapi_tangle_group, ext_oneapi_private_alloca, online_compiler,
        image, ext_intel_legacy_image})
    Facts.set(Each, Facts.TakesSPIRV);
  Facts.set(ext_oneapi_native_assert, Facts.TakesSPIRV);
  Facts.set(ext_oneapi_virtual_functions, Facts.TakesSPIRV);
  Facts.set(queue_profiling, true);
  Facts.set(usm_device_allocations, true);
  Facts.set(usm_host_allocations, attribute(MapsHostMemory));
  Facts.set(usm_shared_allocations, attribute(ManagesMemory));
  Facts.set(usm_system_allocations, attribute(ReachesPageable));
  Facts.set(usm_atomic_host_allocations, attribute(HostAtomics));
  Facts.set(usm_atomic_shared_allocations, attribute(ConcurrentManaged));
  Facts.set(ext_intel_device_info_uuid,
            Driver.DeviceGetUuid(Facts.UUID.data(), Id) == Success);
  Facts.setPCIAddress(attribute(PCIDomain), attribute(PCIBus),
                      attribute(PCIDevice), 0);
  Facts.setNumber(ext_intel_memory_clock_rate,
                  attribute(MemoryClockKHz) / 1000);
  Facts.setNumber(ext_intel_memory_bus_width, attribute(MemoryBusWidth));
}

int Device::attribute(int Which) const {
  int Value = 0;
  check(Driver.DeviceGetAttribute(&Value, Which, Id), "cuDeviceGetAttribute");
  return Value;
}

void *Device::handle() const {
  return reinterpret_cast<void *>(static_cast<intptr_t>(Id));
}

CUctx_st *Device::context() {
  std::call_once(HasContext, [&] {
    check(Driver.DevicePrimaryCtxRetain(&Context, Id),
          "cuDevicePrimaryCtxRetain");
  });
  return Context;
}

Support Device::supportsCapability(spv::Capability Which) const {
  if (ptx::refusalOf(Which))
    return Support::No;
  return spv::lookup(Which) ? Support::Yes : Support::Unknown;
}

HWThreadFacts Device::findHWThreads() {
  if (!Facts.TakesSPIRV)
    return {};
  const InContext Current(context());
  const Module Counter(*this, SlotCounter);
  CUstream_st *Stream = serviceStream();
  uint32_t Slots = 0;
  launch(Counter.kernel("count").Handle, {.Stream = Stream}, nullptr);
  check(Driver.MemcpyAsync(addressOf(&Slots), Counter.variable("slots"),
                           sizeof Slots, Stream),
        "cuMemcpyAsync");
  check(Driver.StreamSynchronize(Stream), "cuStreamSynchronize");
  // Each place of a warp has a slot, and a spare one.
  return {{AspectId::ext_spirv_bridge_hw_thread_queries,
           AspectId::ext_spirv_bridge_hw_thread_max_query},
          2 * size_t(Slots),
          size_t(attribute(WarpSize))};
}

std::vector<std::unique_ptr<NativeDevice>>
Device::partition(const Partition & /*How*/) {
  throw Error(Fault::Unsupported, "a CUDA device cannot be divided");
}

} // namespace cuda

std::vector<NativePlatform> findCUDAPlatforms() {
  int Count = 0;
  cuda::openDriver();
  cuda::check(cuda::driver().DeviceGetCount(&Count), "cuDeviceGetCount");
  std::vector<NativePlatform> Found(1);
  NativePlatform &Platform = Found.front();
  for (int Ordinal = 0; Ordinal < Count; ++Ordinal) {
    try {
      Platform.Devices.push_back(std::make_unique<cuda::Device>(Ordinal));
    } catch (const Error &) {
      // A faulty GPU hides only itself. If all are, the last one says why.
      if (Ordinal + 1 == Count && Platform.Devices.empty())
        throw;
    }
  }
  if (Platform.Devices.empty())
    return {};
  const DeviceFacts &First = Platform.Devices.front()->facts();
  Platform.Name = "NVIDIA CUDA";
  Platform.Vendor = First.Vendor;
  Platform.Version = First.DriverVersion;
  return Found;
}

} // namespace spirv_bridge::core
