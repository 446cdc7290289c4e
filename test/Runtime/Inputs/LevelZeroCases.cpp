// The runtime's answers against the devices that Driver/Devices.cpp describes.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Cases.h"

#include <algorithm>
#include <set>

using namespace sycl;
namespace intel = sycl::ext::intel::info::device;

void testLevelZeroAspects(const Modules &) {
  using enum aspect;
  const std::set<aspect> Common{online_compiler,
                                online_linker,
                                queue_profiling,
                                usm_device_allocations,
                                usm_host_allocations,
                                ext_intel_gpu_eu_count,
                                ext_intel_gpu_eu_simd_width,
                                ext_intel_gpu_slices,
                                ext_intel_gpu_subslices_per_slice,
                                ext_intel_gpu_eu_count_per_subslice,
                                ext_intel_gpu_hw_threads_per_eu,
                                ext_intel_device_id,
                                ext_intel_device_info_uuid,
                                ext_intel_memory_clock_rate,
                                ext_intel_memory_bus_width,
                                ext_oneapi_private_alloca};
  const std::set<aspect> OfGPUs{ext_intel_esimd,
                                ext_oneapi_ballot_group,
                                ext_oneapi_fixed_size_group,
                                ext_oneapi_opportunistic_group,
                                ext_oneapi_tangle_group,
                                ext_oneapi_virtual_functions};
  const std::vector<std::set<aspect>> Own{
      {gpu, fp16, fp64, atomic64, int64_base_atomics, int64_extended_atomics,
       image, ext_intel_legacy_image, ext_intel_pci_address,
       usm_shared_allocations, usm_system_allocations,
       usm_atomic_host_allocations, usm_atomic_shared_allocations,
       ext_spirv_bridge_hw_thread_queries},
      {gpu, fp16, usm_shared_allocations, usm_restricted_shared_allocations},
      {gpu, fp64, ext_spirv_bridge_hw_thread_queries,
       ext_spirv_bridge_hw_thread_max_query},
      {accelerator}};
  const platform Platform;
  for (unsigned Number = 0; Number < 1100; ++Number) {
    const auto Aspect = aspect(Number);
    for (size_t I = 0; I < Own.size(); ++I)
      EXPECT_THAT(Platform.ext_oneapi_device_at_index(I).has(Aspect) ==
                      (Common.contains(Aspect) || Own[I].contains(Aspect) ||
                       (Own[I].contains(gpu) && OfGPUs.contains(Aspect))),
                  to_string(Aspect) + " of device " + std::to_string(I));
    EXPECT_THAT(Platform.has(Aspect) == Common.contains(Aspect),
                to_string(Aspect));
  }

  const device First = Platform.get_devices()[0],
               Second = Platform.get_devices()[1];
  // Only the first device reports a count of its own; the product is 2 * 4 * 8.
  EXPECT(First.get_info<intel::gpu_eu_count>() == 56);
  EXPECT(Second.get_info<intel::gpu_eu_count>() == 64);
  EXPECT(First.get_info<info::device::max_work_item_sizes<3>>()[0] == 64);
  EXPECT_ERROR(feature_not_supported, "ext_intel_pci_address",
               Second.get_info<intel::pci_address>());
}

void testLevelZeroSubDevices(const Modules &) {
  const auto Split = [](const device &Device) {
    return Device.create_sub_devices<
        info::partition_property::partition_by_affinity_domain>(
        info::partition_affinity_domain::next_partitionable);
  };
  const device Root;
  const device Tile = Split(Root).at(1), Leaf = Split(Tile).at(0);
  EXPECT(Leaf.get_info<info::device::name>() == "G0.1.0");
  EXPECT(Leaf.get_info<info::device::parent_device>() == Tile);
  EXPECT(Tile.get_info<info::device::parent_device>() == Root);
  EXPECT_ERROR(invalid, "not a root device",
               Tile.ext_oneapi_index_within_platform());
  EXPECT_ERROR(feature_not_supported, "cannot be partitioned", Split(Leaf));
}

/// The driver logs the launches. It runs no kernel, but it does copy.
void testLevelZeroLaunch(const Modules &Given) {
  queue Queue;
  std::array<int, 4> Sent{1, 2, 3, 4}, Back{};
  int *Data = malloc_device<int>(4, Queue),
      *Shared = malloc_shared<int>(4, Queue);
  Queue.copy(Sent.data(), Data, 4);
  Queue.memset(Data + 1, 0xFF, sizeof(int));
  Queue.copy(Data, Shared, 4);
  Queue.copy(Shared, Back.data(), 4).wait();
  EXPECT(Back == std::array{1, -1, 3, 4});
  EXPECT(malloc_device(size_t(1) << 40, Queue) == nullptr);
  {
    // The kernel and its module have to outlive these handles.
    kernel Kernel = program(Queue.get_device(), Given).get_kernel("reverse");
    Kernel.set_args(Data + 2, local_memory{64}, 0x01020304);
    Queue.parallel_for(nd_range<3>({2, 12, 64}, {1, 4, 16}, {7, 8, 9}), Kernel);
    Queue.parallel_for(range(40), Kernel);
    EXPECT(Kernel.get_hw_thread_slots(nd_range<2>({6, 40}, {3, 20})) ==
           4 * 3 * 3);
    EXPECT_ERROR(nd_range, "no uneven work-groups",
                 Queue.parallel_for(nd_range<1>(10, 4), Kernel));
    EXPECT_ERROR(
        nd_range, "exceeds the device's 1024x1024x64",
        Queue.parallel_for(nd_range<3>({128, 1, 1}, {128, 1, 1}), Kernel));
    EXPECT_ERROR(invalid, "was built for [level_zero:0]",
                 queue(device::get_devices()[1]).single_task(Kernel));
  }
  Queue.wait();
  free(Data, Queue);
  free(Shared, Queue);
  EXPECT_ERROR(feature_not_supported, "usm_shared_allocations",
               malloc_shared(4, queue(accelerator_selector_v)));
  EXPECT_ERROR(
      build, "unknown option -wrong",
      program(Queue.get_device(), Given, "-wrong").get_kernel("reverse"));
}
