// Descriptors for the get_info of platforms, devices, kernels and events.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_INFO_HPP
#define SPIRV_BRIDGE_RUNTIME_INFO_HPP

#include "spirv-bridge/runtime/aspect.hpp"
#include "spirv-bridge/runtime/range.hpp"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#pragma GCC visibility push(default)
namespace spirv_bridge::runtime {

class device;
class platform;

enum class backend : std::uint8_t {
  opencl = 1,
  ext_oneapi_level_zero = 2,
  ext_oneapi_cuda = 3
};

/// The name that ONEAPI_DEVICE_SELECTOR uses.
std::string to_string(backend Backend);

namespace detail {
template <class T> struct returns {
  using return_type = T;
};
} // namespace detail

namespace info {

enum class device_type : std::uint8_t {
  cpu,
  gpu,
  accelerator,
  custom,
  automatic,
  all
};
enum class partition_property : std::uint8_t {
  partition_equally,
  partition_by_counts,
  partition_by_affinity_domain
};
enum class partition_affinity_domain : std::uint8_t {
  numa,
  next_partitionable
};

enum class event_command_status : std::uint8_t { submitted, running, complete };

namespace platform {
struct name : detail::returns<std::string> {};
struct vendor : detail::returns<std::string> {};
struct version : detail::returns<std::string> {};
} // namespace platform

namespace device {
struct device_type : detail::returns<info::device_type> {};
struct name : detail::returns<std::string> {};
struct vendor : detail::returns<std::string> {};
struct vendor_id : detail::returns<std::uint32_t> {};
struct version : detail::returns<std::string> {};
struct driver_version : detail::returns<std::string> {};
struct aspects : detail::returns<std::vector<aspect>> {};
struct max_compute_units : detail::returns<std::uint32_t> {};
struct max_clock_frequency : detail::returns<std::uint32_t> {};
struct max_work_group_size : detail::returns<std::size_t> {};
template <int Dimensions = 3>
struct max_work_item_sizes : detail::returns<range<Dimensions>> {};
struct sub_group_sizes : detail::returns<std::vector<std::size_t>> {};
struct global_mem_size : detail::returns<std::uint64_t> {};
struct local_mem_size : detail::returns<std::uint64_t> {};
struct max_mem_alloc_size : detail::returns<std::uint64_t> {};
struct partition_max_sub_devices : detail::returns<std::uint32_t> {};
struct platform : detail::returns<runtime::platform> {};
/// errc::invalid for a root device.
struct parent_device : detail::returns<runtime::device> {};
} // namespace device

namespace kernel_device_specific {
/// The largest work-group of this kernel, which can be below the device's.
struct work_group_size : detail::returns<std::size_t> {};
/// Bytes of work-group memory, apart from what arguments ask for.
struct local_mem_size : detail::returns<std::size_t> {};
/// Bytes for each work-item.
struct private_mem_size : detail::returns<std::size_t> {};
} // namespace kernel_device_specific

namespace event {
struct command_execution_status : detail::returns<event_command_status> {};
} // namespace event

/// Nanoseconds on the device's clock.
namespace event_profiling {
struct command_submit : detail::returns<std::uint64_t> {};
struct command_start : detail::returns<std::uint64_t> {};
struct command_end : detail::returns<std::uint64_t> {};
} // namespace event_profiling

} // namespace info

/// Each is errc::feature_not_supported without the aspect of the same name.
namespace ext::intel::info::device {
struct device_id : detail::returns<std::uint32_t> {};
struct uuid : detail::returns<std::array<unsigned char, 16>> {};
struct pci_address : detail::returns<std::string> {};
struct gpu_eu_count : detail::returns<std::uint32_t> {};
struct gpu_eu_simd_width : detail::returns<std::uint32_t> {};
struct gpu_slices : detail::returns<std::uint32_t> {};
struct gpu_subslices_per_slice : detail::returns<std::uint32_t> {};
struct gpu_eu_count_per_subslice : detail::returns<std::uint32_t> {};
struct gpu_hw_threads_per_eu : detail::returns<std::uint32_t> {};
struct memory_clock_rate : detail::returns<std::uint32_t> {};
struct memory_bus_width : detail::returns<std::uint32_t> {};
} // namespace ext::intel::info::device

} // namespace spirv_bridge::runtime
#pragma GCC visibility pop

#endif
