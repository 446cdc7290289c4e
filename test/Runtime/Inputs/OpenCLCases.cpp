// The runtime's answers against those that the OpenCL driver gives directly.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Cases.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <sstream>

using namespace sycl;
namespace intel = sycl::ext::intel::info::device;

namespace {

cl_device_id idOf(const device &Device) {
  return static_cast<cl_device_id>(get_native<backend::opencl>(Device));
}

/// Zero when the driver does not know the query.
template <class T = cl_uint> T ask(const device &Device, cl_uint What) {
  T Value{};
  clGetDeviceInfo(idOf(Device), What, sizeof Value, &Value, nullptr);
  return Value;
}

std::string askText(const device &Device, cl_uint What) {
  return ask<std::array<char, 1 << 14>>(Device, What).data();
}

/// Every aspect that is not in the result has to be false.
std::map<aspect, bool> expectedAspects(const device &Device) {
  std::istringstream List(askText(Device, CL_DEVICE_EXTENSIONS));
  const std::set<std::string> Names{std::istream_iterator<std::string>(List),
                                    {}};
  const bool HasUSM = Names.contains("cl_intel_unified_shared_memory");
  const auto USM = [&](cl_uint What) {
    return HasUSM ? ask<cl_ulong>(Device, What) : 0;
  };
  const auto Type = ask<cl_ulong>(Device, CL_DEVICE_TYPE);
  const bool Attributes = Names.contains("cl_intel_device_attribute_query");
  const bool Base = Names.contains("cl_khr_int64_base_atomics");
  const bool Extended = Names.contains("cl_khr_int64_extended_atomics");
  const bool Groups = Names.contains("cl_khr_subgroup_ballot") &&
                      Names.contains("cl_khr_subgroup_non_uniform_arithmetic");
  using enum aspect;
  return {
      {ext_oneapi_ballot_group, Groups},
      {ext_oneapi_fixed_size_group, Groups},
      {ext_oneapi_opportunistic_group, Groups},
      {ext_oneapi_tangle_group, Groups},
      {ext_oneapi_native_assert, Names.contains("cl_intel_devicelib_assert")},
      {ext_oneapi_atomic16, ask<cl_ulong>(Device, 0x4233) != 0},
      {ext_oneapi_private_alloca, true},
      {ext_oneapi_virtual_functions,
       ask(Device, CL_DEVICE_VENDOR_ID) == 0x8086},
      {ext_intel_esimd, ask(Device, CL_DEVICE_VENDOR_ID) == 0x8086 &&
                            (Type & CL_DEVICE_TYPE_GPU)},
      {cpu, Type & CL_DEVICE_TYPE_CPU},
      {gpu, Type & CL_DEVICE_TYPE_GPU},
      {accelerator, Type & CL_DEVICE_TYPE_ACCELERATOR},
      {custom, Type & CL_DEVICE_TYPE_CUSTOM},
      {fp16, Names.contains("cl_khr_fp16")},
      {fp64, Names.contains("cl_khr_fp64")},
      {int64_base_atomics, Base},
      {int64_extended_atomics, Extended},
      {atomic64, Base && Extended},
      {image, ask(Device, CL_DEVICE_IMAGE_SUPPORT)},
      {ext_intel_legacy_image, ask(Device, CL_DEVICE_IMAGE_SUPPORT)},
      {online_compiler, ask(Device, CL_DEVICE_COMPILER_AVAILABLE)},
      {online_linker, ask(Device, CL_DEVICE_LINKER_AVAILABLE)},
      {queue_profiling,
       ask<cl_ulong>(Device, CL_DEVICE_QUEUE_ON_HOST_PROPERTIES) & 2},
      {usm_host_allocations, USM(0x4190) & 1},
      {usm_device_allocations,
       (HasUSM ? USM(0x4191)
               : ask<cl_ulong>(Device, CL_DEVICE_SVM_CAPABILITIES)) &
           1},
      {usm_shared_allocations, USM(0x4192) & 1},
      {usm_system_allocations, USM(0x4194) & 1},
      {usm_atomic_host_allocations, USM(0x4190) & 8},
      {usm_atomic_shared_allocations, USM(0x4192) & 8},
      {usm_restricted_shared_allocations,
       (USM(0x4192) & 1) && !(USM(0x4193) & 5)},
      {ext_intel_gpu_eu_count, Attributes && (Type & CL_DEVICE_TYPE_GPU)},
      {ext_intel_gpu_slices, Attributes},
      {ext_intel_gpu_subslices_per_slice, Attributes},
      {ext_intel_gpu_eu_count_per_subslice, Attributes},
      {ext_intel_gpu_hw_threads_per_eu, Attributes},
      {ext_intel_device_id, Attributes},
      {ext_intel_device_info_uuid, Names.contains("cl_khr_device_uuid")},
      {ext_intel_pci_address, Names.contains("cl_khr_pci_bus_info")},
  };
}

template <class Param>
void expectInfo(const device &Device, aspect Aspect,
                const typename Param::return_type &Wanted) {
  if (Device.has(Aspect))
    EXPECT_THAT(Device.get_info<Param>() == Wanted, to_string(Aspect));
  else
    EXPECT_ERROR(feature_not_supported, to_string(Aspect),
                 Device.get_info<Param>());
}

void checkInfo(const device &D) {
  using enum aspect;
  expectInfo<intel::device_id>(D, ext_intel_device_id, ask(D, 0x4251));
  expectInfo<intel::gpu_slices>(D, ext_intel_gpu_slices, ask(D, 0x4252));
  expectInfo<intel::gpu_subslices_per_slice>(
      D, ext_intel_gpu_subslices_per_slice, ask(D, 0x4253));
  expectInfo<intel::gpu_eu_count_per_subslice>(
      D, ext_intel_gpu_eu_count_per_subslice, ask(D, 0x4254));
  expectInfo<intel::gpu_hw_threads_per_eu>(D, ext_intel_gpu_hw_threads_per_eu,
                                           ask(D, 0x4255));
  expectInfo<intel::gpu_eu_count>(D, ext_intel_gpu_eu_count,
                                  ask(D, CL_DEVICE_MAX_COMPUTE_UNITS));
  expectInfo<intel::uuid>(D, ext_intel_device_info_uuid,
                          ask<intel::uuid::return_type>(D, 0x106A));
  // Only the test layer has an address.
  expectInfo<intel::pci_address>(D, ext_intel_pci_address, "0001:af:1c.7");

  using namespace info::device;
  EXPECT(askText(D, CL_DEVICE_NAME).starts_with(D.get_info<name>()));
  EXPECT(D.get_info<vendor>() == askText(D, CL_DEVICE_VENDOR));
  EXPECT(D.get_info<driver_version>() == askText(D, CL_DRIVER_VERSION));
  EXPECT(D.get_info<vendor_id>() == ask(D, CL_DEVICE_VENDOR_ID));
  EXPECT(D.get_info<max_compute_units>() ==
         ask(D, CL_DEVICE_MAX_COMPUTE_UNITS));
  EXPECT(D.get_info<max_work_group_size>() ==
         ask<size_t>(D, CL_DEVICE_MAX_WORK_GROUP_SIZE));
  EXPECT(D.get_info<local_mem_size>() ==
         ask<cl_ulong>(D, CL_DEVICE_LOCAL_MEM_SIZE));
  EXPECT(D.get_info<max_mem_alloc_size>() ==
         ask<cl_ulong>(D, CL_DEVICE_MAX_MEM_ALLOC_SIZE));
  EXPECT_ERROR(backend_mismatch, "level_zero",
               get_native<backend::ext_oneapi_level_zero>(D));
}

} // namespace

void testOpenCLAspects(const Modules &) {
  for (const device &Device : device::get_devices()) {
    std::map<aspect, bool> Expected = expectedAspects(Device);
    for (unsigned Number = 0; Number < 1100; ++Number)
      EXPECT_THAT(Device.has(aspect(Number)) == Expected[aspect(Number)],
                  to_string(aspect(Number)));
    checkInfo(Device);
  }
}

void testOpenCLOrder(const Modules &) {
  for (const platform &Platform : platform::get_platforms()) {
    const std::vector<device> Devices = Platform.get_devices();
    std::vector<cl_device_id> Ids(Devices.size());
    cl_uint Count = 0;
    clGetDeviceIDs(ask<cl_platform_id>(Devices.front(), CL_DEVICE_PLATFORM),
                   CL_DEVICE_TYPE_ALL, Ids.size(), Ids.data(), &Count);
    EXPECT(Count == Ids.size() && std::ranges::equal(Devices, Ids, {}, idOf));
  }
}

/// Prints the priority in the properties that the driver kept for each queue.
void testOpenCLPriority(const Modules &) {
  using namespace ext::oneapi::property::queue;
  for (const queue &Queue : {queue(priority_low()), queue(priority_normal()),
                             queue(priority_high())}) {
    std::array<cl_queue_properties, 3> Kept{};
    EXPECT(clGetCommandQueueInfo(static_cast<cl_command_queue>(
                                     get_native<backend::opencl>(Queue)),
                                 CL_QUEUE_PROPERTIES_ARRAY, sizeof Kept,
                                 Kept.data(), nullptr) == CL_SUCCESS);
    std::fprintf(stderr, "driver has %d\n",
                 Kept[0] == 0x1096 ? int(Kept[1]) : 0);
  }
}

void testOpenCLSubDevices(const Modules &) {
  using enum info::partition_property;
  const device Root;
  const auto Units = Root.get_info<info::device::max_compute_units>();
  const std::vector<device> Parts =
      Root.create_sub_devices<partition_equally>(1);
  EXPECT(Parts.size() == Units);
  EXPECT(Parts[0].get_info<info::device::parent_device>() == Root);
  EXPECT(Parts[0].get_info<info::device::max_compute_units>() == 1);
  EXPECT_ERROR(invalid, "not a root device",
               Parts[0].ext_oneapi_index_within_platform());
  EXPECT(Root.create_sub_devices<partition_by_counts>(std::vector<size_t>{1})
             .size() == 1);
  EXPECT_ERROR(invalid, "clCreateSubDevices",
               Root.create_sub_devices<partition_equally>(Units + 1));
  EXPECT_ERROR(invalid, "at least one",
               Root.create_sub_devices<partition_equally>(0));
}
