// The hardware-thread queries, for SYCL programs that DPC++ compiles with our
// translator (icpx -fsycl -B FOLDER). docs/hardware-threads.md has the promise
// that they keep.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_HW_THREADS_HPP
#define SPIRV_BRIDGE_HW_THREADS_HPP

#include <sycl/sycl.hpp>

// NOLINTBEGIN(readability-identifier-naming)
#ifdef __SYCL_DEVICE_ONLY__
SYCL_EXTERNAL std::int32_t __spirv_BuiltInGlobalHWThreadIDINTEL();
SYCL_EXTERNAL std::int32_t __spirv_BuiltInSubDeviceIDINTEL();
SYCL_EXTERNAL std::int32_t __spirv_BuiltInMaxHWThreadIDPerSubDeviceINTEL();
#define SPIRV_BRIDGE_QUERY(Name) return __spirv_BuiltIn##Name##INTEL()
#else
#define SPIRV_BRIDGE_QUERY(Name)                                               \
  throw sycl::exception(sycl::errc::feature_not_supported,                     \
                        "only a kernel has hardware threads")
#endif

namespace spirv_bridge {

/// The same for all work-items of a sub-group, and for no two sub-groups that
/// run at the same time.
inline std::uint32_t hw_thread_id() { SPIRV_BRIDGE_QUERY(GlobalHWThreadID); }
inline std::uint32_t sub_device_id() { SPIRV_BRIDGE_QUERY(SubDeviceID); }
inline std::uint32_t hw_threads_per_sub_device() {
  SPIRV_BRIDGE_QUERY(MaxHWThreadIDPerSubDevice);
}

/// A bound for hw_thread_id() in a launch of that range, by a kernel that
/// requires that sub-group size: the number of slots that its scratch memory
/// needs. It asks the device with such a launch, and waits for the answer.
template <std::size_t SubGroupSize, int Dimensions>
std::size_t hw_thread_slots(sycl::queue &Queue,
                            const sycl::nd_range<Dimensions> &Range) {
  std::uint32_t Slots = 0;
  {
    sycl::buffer<std::uint32_t> Answer(&Slots, 1);
    Queue.submit([&](sycl::handler &Handler) {
      const sycl::accessor Out(Answer, Handler);
      Handler.parallel_for(Range,
                           [=](sycl::nd_item<Dimensions> Item)
                               [[sycl::reqd_sub_group_size(SubGroupSize)]] {
                                 // A device that answers this query is one
                                 // sub-device.
                                 if (Item.get_global_linear_id() == 0)
                                   Out[0] = hw_threads_per_sub_device();
                               });
    });
  }
  return Slots;
}

} // namespace spirv_bridge

#undef SPIRV_BRIDGE_QUERY
// NOLINTEND(readability-identifier-naming)

#endif // SPIRV_BRIDGE_HW_THREADS_HPP
