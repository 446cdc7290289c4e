// Platforms, devices, and the selectors that choose among them.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_DEVICE_HPP
#define SPIRV_BRIDGE_RUNTIME_DEVICE_HPP

#include "spirv-bridge/runtime/aspect.hpp"
#include "spirv-bridge/runtime/exception.hpp"
#include "spirv-bridge/runtime/info.hpp"

#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace spirv_bridge::core {
class Device;
struct Platform;
} // namespace spirv_bridge::core

#pragma GCC visibility push(default)
namespace spirv_bridge::runtime {

/// Scores a device. The highest score wins and a negative one rejects.
using device_selector = std::function<int(const device &)>;

namespace detail {
struct Access;

template <class T>
using if_selector =
    std::enable_if_t<std::is_invocable_r_v<int, const T &, const device &>,
                     int>;

device select_device(const device_selector &Selector);
} // namespace detail

class device {
public:
  /// The device that default_selector_v prefers.
  device();
  /// errc::runtime when the selector rejects every device.
  template <class Selector, detail::if_selector<Selector> = 0>
  explicit device(const Selector &Score)
      : device(detail::select_device(Score)) {}

  /// The root devices that ONEAPI_DEVICE_SELECTOR leaves visible.
  static std::vector<device>
  get_devices(info::device_type Type = info::device_type::all);

  /// False also where the driver does not say; spirv_module::check tells the
  /// two apart.
  bool has(aspect Aspect) const;
  bool is_cpu() const { return has(aspect::cpu); }
  bool is_gpu() const { return has(aspect::gpu); }
  bool is_accelerator() const { return has(aspect::accelerator); }
  template <class Param> typename Param::return_type get_info() const;
  platform get_platform() const;
  backend get_backend() const noexcept;

  /// The position in get_platform().get_devices(); errc::invalid for a device
  /// that came from create_sub_devices.
  std::size_t ext_oneapi_index_within_platform() const;

  /// What names this root device in ONEAPI_DEVICE_SELECTOR: "level_zero:0.1".
  std::string selector_name() const;

  /// A sub-device can use the memory and the kernels of the devices that it is
  /// part of.
  template <info::partition_property Property>
  std::vector<device> create_sub_devices(std::size_t UnitsEach) const {
    static_assert(Property == info::partition_property::partition_equally);
    return partition(Property, {UnitsEach});
  }
  template <info::partition_property Property>
  std::vector<device>
  create_sub_devices(const std::vector<std::size_t> &Counts) const {
    static_assert(Property == info::partition_property::partition_by_counts);
    return partition(Property, Counts);
  }
  template <info::partition_property Property>
  std::vector<device>
  create_sub_devices(info::partition_affinity_domain Domain) const {
    static_assert(Property ==
                  info::partition_property::partition_by_affinity_domain);
    return partition(Property, {}, Domain);
  }

  bool operator==(const device &Other) const { return State == Other.State; }
  bool operator!=(const device &Other) const { return State != Other.State; }

private:
  friend detail::Access;
  friend std::hash<device>;
  explicit device(std::shared_ptr<core::Device> State)
      : State(std::move(State)) {}
  std::vector<device>
  partition(info::partition_property Property,
            const std::vector<std::size_t> &Counts,
            info::partition_affinity_domain Domain = {}) const;

  std::shared_ptr<core::Device> State;
};

class platform {
public:
  /// The platform of the default device.
  platform() : platform(device().get_platform()) {}
  template <class Selector, detail::if_selector<Selector> = 0>
  explicit platform(const Selector &Score)
      : platform(device(Score).get_platform()) {}

  /// The platforms that have a visible device, Level Zero's first.
  static std::vector<platform> get_platforms();

  std::vector<device>
  get_devices(info::device_type Type = info::device_type::all) const;
  /// Whether all of get_devices() have the aspect.
  bool has(aspect Aspect) const;
  template <class Param> typename Param::return_type get_info() const;
  backend get_backend() const noexcept;

  /// get_devices()[Index], in constant time; errc::invalid when out of range.
  device ext_oneapi_device_at_index(std::size_t Index) const;

  bool operator==(const platform &Other) const { return State == Other.State; }
  bool operator!=(const platform &Other) const { return State != Other.State; }

private:
  friend detail::Access;
  friend std::hash<platform>;
  explicit platform(const core::Platform *State) : State(State) {}

  const core::Platform *State;
};

/// Prefers devices that can run SPIR-V; among them GPUs, then CPUs, then the
/// rest; and OpenCL after the other back ends.
int default_selector_v(const device &Device);
int cpu_selector_v(const device &Device);
int gpu_selector_v(const device &Device);
int accelerator_selector_v(const device &Device);

/// The default choice among devices with all of `Required` and none of
/// `Denied`.
device_selector aspect_selector(const std::vector<aspect> &Required,
                                const std::vector<aspect> &Denied = {});
template <class... Rest>
std::enable_if_t<(std::is_same_v<Rest, aspect> && ...), device_selector>
aspect_selector(aspect First, Rest... Others) {
  return aspect_selector(std::vector<aspect>{First, Others...});
}
template <aspect... Required> device_selector aspect_selector() {
  return aspect_selector(std::vector<aspect>{Required...});
}

namespace detail {
void *native_handle(backend Backend, const device &Device);
} // namespace detail

/// The driver's handle for a device or queue, which keeps owning it.
/// errc::backend_mismatch when it belongs to another back end.
template <backend Backend> void *get_native(const device &Device) {
  return detail::native_handle(Backend, Device);
}

} // namespace spirv_bridge::runtime
#pragma GCC visibility pop

template <> struct std::hash<spirv_bridge::runtime::device> {
  size_t operator()(const spirv_bridge::runtime::device &Device) const {
    return hash<const void *>()(Device.State.get());
  }
};
template <> struct std::hash<spirv_bridge::runtime::platform> {
  size_t operator()(const spirv_bridge::runtime::platform &Platform) const {
    return hash<const void *>()(Platform.State);
  }
};

#endif
