// What must hold of devices and queues on any back end, under any selector.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Cases.h"

#include <algorithm>
#include <unordered_set>

using namespace sycl;
using namespace sycl::ext::oneapi::property::queue;

static_assert(SYCL_EXT_ONEAPI_QUEUE_PRIORITY == 1);
static_assert(SYCL_EXT_ONEAPI_PLATFORM_DEVICE_INDEX == 1);
static_assert(int(aspect::fp64) == 6 && int(aspect::atomic64) == 28 &&
              int(aspect::ext_intel_device_id) == 37);
static_assert(int(errc::nd_range) == 4 && int(errc::invalid) == 8 &&
              int(errc::kernel_not_supported) == 13);

void testIndex(const Modules &) {
  std::vector<device> All;
  for (const platform &Platform : platform::get_platforms()) {
    const std::vector<device> Devices = Platform.get_devices();
    EXPECT(!Devices.empty());
    for (size_t I = 0; I < Devices.size(); ++I) {
      EXPECT(Devices[I].ext_oneapi_index_within_platform() == I);
      EXPECT(Platform.ext_oneapi_device_at_index(I) == Devices[I]);
      EXPECT(Devices[I].get_platform() == Platform);
      EXPECT_ERROR(invalid, "root device",
                   Devices[I].get_info<info::device::parent_device>());
      All.push_back(Devices[I]);
    }
    EXPECT_ERROR(invalid, "out of range",
                 Platform.ext_oneapi_device_at_index(Devices.size()));
  }
  EXPECT(All == device::get_devices());
  EXPECT(std::unordered_set<device>(All.begin(), All.end()).size() ==
         All.size());
}

/// The first GPU, else the first CPU, else the first of any kind.
template <class Selector, class Predicate>
static void expectChoice(const Selector &Chooser, const Predicate &Fits) {
  std::vector<device> Fitting = device::get_devices();
  std::erase_if(Fitting, std::not_fn(Fits));
  if (Fitting.empty()) {
    EXPECT_ERROR(runtime, "no device", device(Chooser));
    return;
  }
  auto Best = std::ranges::find_if(Fitting, &device::is_gpu);
  if (Best == Fitting.end())
    Best = std::ranges::find_if(Fitting, &device::is_cpu);
  EXPECT(device(Chooser) == (Best == Fitting.end() ? Fitting.front() : *Best));
}

void testChoice(const Modules &) {
  expectChoice(default_selector_v, [](const device &) { return true; });
  expectChoice(cpu_selector_v, &device::is_cpu);
  expectChoice(gpu_selector_v, &device::is_gpu);
  expectChoice(accelerator_selector_v, &device::is_accelerator);
  expectChoice(aspect_selector<aspect::fp16>(),
               [](const device &D) { return D.has(aspect::fp16); });
  expectChoice(aspect_selector(aspect::cpu, aspect::fp16), [](const device &D) {
    return D.is_cpu() && D.has(aspect::fp16);
  });
  expectChoice(aspect_selector({}, {aspect::fp64}),
               [](const device &D) { return !D.has(aspect::fp64); });
  const std::vector<device> All = device::get_devices();
  EXPECT(std::ssize(device::get_devices(info::device_type::cpu)) ==
         std::ranges::count_if(All, &device::is_cpu));
  for (const device &Device : All)
    EXPECT(!Device.has(aspect(35)) && !Device.has(aspect(123456)));
}

/// The test drivers log what reaches them.
void testPriority(const Modules &) {
  const device Device;
  EXPECT(!queue(Device).has_property<priority_low>());
  EXPECT(queue(Device, priority_normal()).has_property<priority_normal>());
  for (const property_list &Hints :
       {property_list{priority_low()},
        property_list{priority_high(), priority_high()}})
    std::fprintf(stderr, "applied %d\n",
                 int(queue(Device, Hints).get_applied_priority()));
  EXPECT_ERROR(invalid, "only one",
               queue(Device, {priority_low(), priority_high()}));
  EXPECT_ERROR(invalid, "only one",
               queue(Device, {priority_normal(), priority_low()}));
  EXPECT_ERROR(invalid, "only one",
               queue({priority_high(), priority_normal()}));
}
