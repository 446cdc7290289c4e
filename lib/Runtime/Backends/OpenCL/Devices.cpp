// Loads the ICD loader, lists its devices, and asks each what it can do.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/OpenCL/OpenCL.h"

#include <algorithm>
#include <cstdlib>
#include <dlfcn.h>
#include <iterator>
#include <pthread.h>
#include <sstream>

namespace spirv_bridge::core::opencl {
namespace {

// These are newer than the headers of some distributions.
constexpr cl_device_info DeviceSPIRVExtensions = 0x12BA,
                         DeviceSPIRVCapabilities = 0x12BB,
                         DeviceHalfAtomics = 0x4233;

std::optional<Api> load() {
  void *Library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!Library)
    return std::nullopt;
  Api CL;
  bool Complete = true;
#define X(Name)                                                                \
  CL.Name = reinterpret_cast<decltype(CL.Name)>(dlsym(Library, "cl" #Name));   \
  Complete &= CL.Name != nullptr;
  SPIRV_BRIDGE_CL_FUNCTIONS(X)
#undef X
  return Complete ? std::optional(CL) : std::nullopt;
}

std::optional<UsmApi> loadUsm(const Api &CL, cl_platform_id Id) {
  UsmApi Usm;
  bool Complete = true;
#define X(Name)                                                                \
  Usm.Name = reinterpret_cast<decltype(Usm.Name)>(                             \
      CL.GetExtensionFunctionAddressForPlatform(Id, "cl" #Name "INTEL"));      \
  Complete &= Usm.Name != nullptr;
  SPIRV_BRIDGE_CL_USM_FUNCTIONS(X)
#undef X
  return Complete ? std::optional(Usm) : std::nullopt;
}

/// Runs a clGet...Info query; empty when the driver does not answer it.
template <class T, class Getter, class Handle>
std::vector<T> getInfo(Getter Get, Handle Object, cl_uint What) {
  size_t Size = 0;
  if (Get(Object, What, 0, nullptr, &Size) != CL_SUCCESS)
    return {};
  std::vector<T> Values(divideRoundingUp(Size, sizeof(T)));
  if (Get(Object, What, Size, static_cast<void *>(Values.data()), nullptr) !=
      CL_SUCCESS)
    return {};
  return Values;
}

std::string asText(const std::vector<char> &Chars) {
  std::string Text(Chars.begin(), std::ranges::find(Chars, '\0'));
  Text.erase(Text.find_last_not_of(' ') + 1);
  return Text;
}

bool listsWord(const std::string &List, std::string_view Word) {
  return (" " + List + " ").find(" " + std::string(Word) + " ") !=
         std::string::npos;
}

/// The text has the form "OpenCL <major>.<minor> <anything>".
unsigned parseVersion(const std::string &Text) {
  const size_t Dot = Text.find('.');
  if (Dot == std::string::npos || Dot == 0 || Dot + 1 == Text.size())
    return 0;
  return ((Text[Dot - 1] - '0') * 100) + ((Text[Dot + 1] - '0') * 10);
}

DeviceType classify(cl_device_type Bits) {
  if (Bits & CL_DEVICE_TYPE_CPU)
    return DeviceType::CPU;
  if (Bits & CL_DEVICE_TYPE_GPU)
    return DeviceType::GPU;
  return Bits & CL_DEVICE_TYPE_ACCELERATOR ? DeviceType::Accelerator
                                           : DeviceType::Custom;
}

size_t defaultStackSize() {
  pthread_attr_t Default;
  size_t Size = 0;
  if (pthread_getattr_default_np(&Default) != 0)
    return 0;
  pthread_attr_getstacksize(&Default, &Size);
  pthread_attr_destroy(&Default);
  return Size;
}

} // namespace

NativePlatform readPlatform(const Api &CL, cl_platform_id Id) {
  const auto Text = [&](cl_platform_info What) {
    return asText(getInfo<char>(CL.GetPlatformInfo, Id, What));
  };
  NativePlatform Result{Text(CL_PLATFORM_NAME),
                        Text(CL_PLATFORM_VENDOR),
                        Text(CL_PLATFORM_VERSION),
                        {}};
  cl_uint Count = 0;
  if (CL.GetDeviceIDs(Id, CL_DEVICE_TYPE_ALL, 0, nullptr, &Count) != CL_SUCCESS)
    return Result;
  std::vector<cl_device_id> Ids(Count);
  if (CL.GetDeviceIDs(Id, CL_DEVICE_TYPE_ALL, Count, Ids.data(), nullptr) !=
      CL_SUCCESS)
    return Result;

  const unsigned Version = parseVersion(Result.Version);
  const auto Owner = std::make_shared<const Platform>(
      Platform{CL, Id, Result.Name, Version,
               listsWord(Text(CL_PLATFORM_EXTENSIONS), "cl_khr_priority_hints"),
               Version >= 120 ? loadUsm(CL, Id) : std::nullopt});
  for (cl_device_id Each : Ids) {
    cl_device_type Type = 0;
    if (CL.GetDeviceInfo(Each, CL_DEVICE_TYPE, sizeof Type, &Type, nullptr) ==
        CL_SUCCESS)
      Result.Devices.push_back(std::make_unique<Device>(Owner, Each));
  }
  return Result;
}

template <class T>
std::vector<T> Device::queryArray(cl_device_info What) const {
  return getInfo<T>(CL.GetDeviceInfo, Id, What);
}

template <class T> std::optional<T> Device::query(cl_device_info What) const {
  T Value{};
  if (CL.GetDeviceInfo(Id, What, sizeof Value, &Value, nullptr) != CL_SUCCESS)
    return std::nullopt;
  return Value;
}

std::string Device::queryText(cl_device_info What) const {
  return asText(queryArray<char>(What));
}

bool Device::hasExtension(std::string_view Name) const {
  return listsWord(Extensions, Name);
}

Device::Device(std::shared_ptr<const Platform> ThePlatform, cl_device_id Id,
               Device *TheRoot)
    : CL(ThePlatform->CL), Id(Id), Owner(std::move(ThePlatform)),
      Extensions(queryText(CL_DEVICE_EXTENSIONS)),
      Root(TheRoot ? *TheRoot : *this) {
  Facts.setType(classify(queryOrZero<cl_device_type>(CL_DEVICE_TYPE)));
  Facts.Name = queryText(CL_DEVICE_NAME);
  Facts.Vendor = queryText(CL_DEVICE_VENDOR);
  Facts.VendorId = queryOrZero<cl_uint>(CL_DEVICE_VENDOR_ID);
  Facts.Version = queryText(CL_DEVICE_VERSION);
  Version = parseVersion(Facts.Version);
  Facts.DriverVersion = queryText(CL_DRIVER_VERSION);
  readLimits();
  readSPIRV();
  readAspects();
  readKernelAspects();
  readMemoryAspects();
  readIntelAspects();
  readOpenCLFacts();
}

void Device::readLimits() {
  Facts.ComputeUnits = queryOrZero<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS);
  Facts.ClockMHz = queryOrZero<cl_uint>(CL_DEVICE_MAX_CLOCK_FREQUENCY);
  Facts.MaxSubDevices =
      queryOrZero<cl_uint>(CL_DEVICE_PARTITION_MAX_SUB_DEVICES);
  Facts.AddressBits = queryOrZero<cl_uint>(CL_DEVICE_ADDRESS_BITS);
  Facts.GlobalMemory = queryOrZero<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE);
  Facts.LocalMemory = queryOrZero<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE);
  Facts.MaxAllocation = queryOrZero<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  Facts.MaxFillPattern = sizeof(cl_long16);
  if (Owner->Name == PoCLName && Facts.Type == DeviceType::CPU)
    Facts.GroupStack = defaultStackSize();
  Facts.MaxWorkGroupSize = queryOrZero<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE);
  auto ItemSizes = queryArray<size_t>(CL_DEVICE_MAX_WORK_ITEM_SIZES);
  ItemSizes.resize(Facts.MaxWorkItemSizes.size());
  std::ranges::copy(ItemSizes, Facts.MaxWorkItemSizes.begin());

  Facts.SubGroupSizes = {1};
  if (hasExtension("cl_intel_required_subgroup_size"))
    Facts.SubGroupSizes = queryArray<size_t>(CL_DEVICE_SUB_GROUP_SIZES_INTEL);
  // PoCL's list starts at 0.
  std::erase(Facts.SubGroupSizes, 0U);

  // OpenCL 2 has no query for them because it demands them.
  Facts.UnevenGroups = query<cl_bool>(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT)
                           .value_or(Version / 100 == 2);
}

void Device::readAspects() {
  const auto Flag = [&](cl_uint What) { return queryOrZero<cl_bool>(What); };
  const bool Base = hasExtension("cl_khr_int64_base_atomics");
  const bool Extended = hasExtension("cl_khr_int64_extended_atomics");
  Facts.set(AspectId::fp16, hasExtension("cl_khr_fp16"));
  Facts.set(AspectId::fp64, hasExtension("cl_khr_fp64"));
  Facts.set(AspectId::int64_base_atomics, Base);
  Facts.set(AspectId::int64_extended_atomics, Extended);
  Facts.set(AspectId::atomic64, Base && Extended);
  Facts.set(AspectId::image, Flag(CL_DEVICE_IMAGE_SUPPORT));
  Facts.set(AspectId::ext_intel_legacy_image, Flag(CL_DEVICE_IMAGE_SUPPORT));
  Facts.set(AspectId::online_compiler, Flag(CL_DEVICE_COMPILER_AVAILABLE));
  Facts.set(AspectId::online_linker, Flag(CL_DEVICE_LINKER_AVAILABLE));
  Facts.set(AspectId::queue_profiling,
            queryOrZero<cl_bitfield>(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES) &
                CL_QUEUE_PROFILING_ENABLE);
}

void Device::readMemoryAspects() {
  const auto Bits = [&](cl_uint What) {
    return queryOrZero<cl_bitfield>(What);
  };
  if (Owner->Usm && hasExtension("cl_intel_unified_shared_memory")) {
    Usm = &*Owner->Usm;
    Facts.setUSM(Bits(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL),
                 Bits(CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL),
                 Bits(CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL),
                 Bits(CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL),
                 Bits(CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL));
    return;
  }
  // Coarse-grained shared virtual memory does all that device memory must.
  Facts.set(AspectId::usm_device_allocations,
            Bits(CL_DEVICE_SVM_CAPABILITIES) &
                CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
}

void Device::readIntelAspects() {
  if (hasExtension("cl_intel_device_attribute_query")) {
    constexpr std::array<std::pair<AspectId, cl_device_info>, 5> Attributes{{
        {AspectId::ext_intel_device_id, CL_DEVICE_ID_INTEL},
        {AspectId::ext_intel_gpu_slices, CL_DEVICE_NUM_SLICES_INTEL},
        {AspectId::ext_intel_gpu_subslices_per_slice,
         CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL},
        {AspectId::ext_intel_gpu_eu_count_per_subslice,
         CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL},
        {AspectId::ext_intel_gpu_hw_threads_per_eu,
         CL_DEVICE_NUM_THREADS_PER_EU_INTEL},
    }};
    for (const auto &[Aspect, What] : Attributes)
      Facts.setNumber(Aspect, query<cl_uint>(What));
    if (Facts.Type == DeviceType::GPU)
      Facts.setNumber(AspectId::ext_intel_gpu_eu_count, Facts.ComputeUnits);
  }
  if (hasExtension("cl_khr_device_uuid"))
    if (const auto UUID = query<decltype(Facts.UUID)>(CL_DEVICE_UUID_KHR)) {
      Facts.UUID = *UUID;
      Facts.Aspects.insert(AspectId::ext_intel_device_info_uuid);
    }
  if (hasExtension("cl_khr_pci_bus_info"))
    if (const auto PCI =
            query<cl_device_pci_bus_info_khr>(CL_DEVICE_PCI_BUS_INFO_KHR))
      Facts.setPCIAddress(PCI->pci_domain, PCI->pci_bus, PCI->pci_device,
                          PCI->pci_function);
}

void Device::readOpenCLFacts() {
  OpenCLFacts &Own = Facts.OpenCL;
  std::istringstream Names(Extensions);
  Own.Features.insert(std::istream_iterator<std::string>(Names), {});
  for (const auto &Feature :
       queryArray<cl_name_version>(CL_DEVICE_OPENCL_C_FEATURES))
    Own.Features.insert(Feature.name);
  // The driver's images are filled from its other memory, as if the host's.
  if (!Usm && Facts.Type != DeviceType::CPU)
    std::erase_if(Own.Features, [](const std::string &Name) {
      return Name.find("image") != std::string::npos;
    });
  Own.CacheSize = queryOrZero<cl_ulong>(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  Own.CacheLine = queryOrZero<cl_uint>(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE);
  Own.ConstantBytes = queryOrZero<cl_ulong>(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
  Own.CorrectsErrors = queryOrZero<cl_uint>(CL_DEVICE_ERROR_CORRECTION_SUPPORT);
  Own.SharesHostMemory = queryOrZero<cl_uint>(CL_DEVICE_HOST_UNIFIED_MEMORY);
  const cl_bitfield Single = queryOrZero<cl_ulong>(CL_DEVICE_SINGLE_FP_CONFIG);
  const cl_bitfield Both =
      hasExtension("cl_khr_fp16")
          ? Single & queryOrZero<cl_ulong>(CL_DEVICE_HALF_FP_CONFIG)
          : Single;
  Own.Denormals = Both & CL_FP_DENORM;
  Own.FusedMultiplyAdd = Both & CL_FP_FMA;
  Own.ExactDivision = Single & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
}

void Device::readSPIRV() {
  const std::string Versions =
      Owner->Version >= 210 ? queryText(CL_DEVICE_IL_VERSION) : "";
  Facts.TakesSPIRV = Versions.find("SPIR-V") != std::string::npos;
  for (spv::Word Minor = 0; Minor <= 9; ++Minor)
    if (listsWord(Versions, "SPIR-V_1." + std::to_string(Minor)))
      Facts.SPIRVVersion = 0x10000 | Minor << 8;
  LacksPipes = query<cl_bool>(CL_DEVICE_PIPE_SUPPORT) == cl_bool(CL_FALSE);
  if (!hasExtension("cl_khr_spirv_queries"))
    return;
  for (const char *Name : queryArray<const char *>(DeviceSPIRVExtensions))
    SPIRVExtensions.insert(Name);
  for (const spv::Capability Each :
       queryArray<spv::Capability>(DeviceSPIRVCapabilities))
    SPIRVCapabilities.insert(Each);
}

Support Device::supportsCapability(spv::Capability Which) const {
  // The runtime makes no queues on a device. Drivers end the process over both.
  if (Which == spv::Capability::DeviceEnqueue ||
      (Which == spv::Capability::Pipes && LacksPipes))
    return Support::No;
  // Those of an extension go by the extension.
  const spv::Token *Known = spv::lookup(Which);
  return SPIRVCapabilities.empty() || SPIRVCapabilities.contains(Which) ||
                 (Known && !Known->extensions().empty())
             ? Support::Yes
             : Support::Unknown;
}

Support Device::supportsExtension(std::string_view Name) const {
  if (SPIRVExtensions.contains(Name))
    return Support::Yes;
  return isFatal(Name, Owner->Name, Facts.DriverVersion) ? Support::No
                                                         : Support::Unknown;
}

void Device::readKernelAspects() {
  const auto HasAll = [&](std::initializer_list<std::string_view> Names) {
    return std::ranges::all_of(Names,
                               std::bind_front(&Device::hasExtension, this));
  };
  const bool Groups = HasAll(
      {"cl_khr_subgroup_ballot", "cl_khr_subgroup_non_uniform_vote",
       "cl_khr_subgroup_non_uniform_arithmetic", "cl_khr_subgroup_shuffle"});
  Facts.set(AspectId::ext_oneapi_ballot_group, Groups);
  Facts.set(AspectId::ext_oneapi_opportunistic_group, Groups);
  Facts.set(AspectId::ext_oneapi_tangle_group, Groups);
  Facts.set(AspectId::ext_oneapi_fixed_size_group,
            Groups && hasExtension("cl_khr_subgroup_clustered_reduce"));
  Facts.set(AspectId::ext_oneapi_native_assert,
            hasExtension("cl_intel_devicelib_assert"));
  Facts.set(AspectId::ext_oneapi_atomic16,
            hasExtension("cl_ext_float_atomics") &&
                queryOrZero<cl_bitfield>(DeviceHalfAtomics) != 0);
  // It is an array whose length is a specialization constant.
  Facts.set(AspectId::ext_oneapi_private_alloca,
            Facts.TakesSPIRV && Owner->Version >= 220);
  Facts.set(AspectId::ext_oneapi_virtual_functions,
            SPIRVExtensions.contains("SPV_INTEL_function_pointers"));
  Facts.set(AspectId::ext_intel_matrix,
            hasExtension("cl_intel_subgroup_matrix_multiply_accumulate") ||
                SPIRVExtensions.contains("SPV_KHR_cooperative_matrix"));
  Facts.addCompilerAspects();
}

std::vector<cl_device_id> Device::divide(const Partition &How) {
  constexpr std::array<cl_device_partition_property, 3> Kinds{
      CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_BY_COUNTS,
      CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN};
  const auto Kind = Kinds.at(static_cast<size_t>(How.Property));
  if (std::ranges::count(queryArray<cl_device_partition_property>(
                             CL_DEVICE_PARTITION_PROPERTIES),
                         Kind) == 0)
    throw Error(Fault::Unsupported,
                "'" + Facts.Name + "' cannot be partitioned in this way");

  std::vector<cl_device_partition_property> Properties{Kind};
  Properties.insert(Properties.end(), How.Counts.begin(), How.Counts.end());
  if (Kind == CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN)
    Properties.push_back(How.Domain == AffinityDomain::NUMA
                             ? CL_DEVICE_AFFINITY_DOMAIN_NUMA
                             : CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE);
  if (Kind == CL_DEVICE_PARTITION_BY_COUNTS)
    Properties.push_back(CL_DEVICE_PARTITION_BY_COUNTS_LIST_END);
  Properties.push_back(0);

  cl_uint Count = 0;
  check(CL.CreateSubDevices(Id, Properties.data(), 0, nullptr, &Count),
        "clCreateSubDevices", Fault::InvalidValue);
  std::vector<cl_device_id> Ids(Count);
  check(CL.CreateSubDevices(Id, Properties.data(), Count, Ids.data(), nullptr),
        "clCreateSubDevices", Fault::InvalidValue);
  return Ids;
}

} // namespace spirv_bridge::core::opencl

namespace spirv_bridge::core {

std::vector<NativePlatform> findOpenCLPlatforms() {
  const std::optional<opencl::Api> CL = opencl::load();
  cl_uint Count = 0;
  if (!CL)
    throw Error(Fault::Driver, "libOpenCL.so.1 is missing or too old");
  if (CL->GetPlatformIDs(0, nullptr, &Count) != CL_SUCCESS)
    throw Error(Fault::Driver, "no OpenCL driver is installed");
  std::vector<cl_platform_id> Ids(Count);
  if (CL->GetPlatformIDs(Count, Ids.data(), nullptr) != CL_SUCCESS)
    return {};
  std::vector<NativePlatform> Platforms;
  Platforms.reserve(Count);
  for (cl_platform_id Id : Ids)
    Platforms.push_back(opencl::readPlatform(*CL, Id));
  return Platforms;
}

} // namespace spirv_bridge::core
