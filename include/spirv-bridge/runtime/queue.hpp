// In-order queues, their priority hints, and the memory that kernels use.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_QUEUE_HPP
#define SPIRV_BRIDGE_RUNTIME_QUEUE_HPP

#include "spirv-bridge/runtime/device.hpp"
#include "spirv-bridge/runtime/event.hpp"
#include "spirv-bridge/runtime/program.hpp"
#include "spirv-bridge/runtime/range.hpp"

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <type_traits>

namespace spirv_bridge::core {
class Queue;
} // namespace spirv_bridge::core

#pragma GCC visibility push(default)
namespace spirv_bridge::runtime {

namespace detail {
template <unsigned Bit> struct property {
  static constexpr unsigned mask = 1U << Bit;
};
template <unsigned Bit>
std::true_type derives_from_property(const property<Bit> *);
std::false_type derives_from_property(...);

/// errc::invalid on overflow.
std::size_t bytes_of(std::size_t Count, std::size_t Each);
} // namespace detail

class queue;

template <class T>
struct is_property
    : decltype(detail::derives_from_property(static_cast<T *>(nullptr))){};
template <class T> inline constexpr bool is_property_v = is_property<T>::value;
/// Only queues have properties.
template <class T, class Object>
struct is_property_of
    : std::conjunction<is_property<T>, std::is_same<Object, queue>> {};
template <class T, class Object>
inline constexpr bool is_property_of_v = is_property_of<T, Object>::value;

namespace ext::oneapi::property::queue {
struct priority_normal : detail::property<0> {};
struct priority_low : detail::property<1> {};
struct priority_high : detail::property<2> {};
} // namespace ext::oneapi::property::queue

namespace property::queue {
/// Changes nothing: every queue is in order.
struct in_order : detail::property<3> {};
/// Lets event::get_profiling_info answer.
struct enable_profiling : detail::property<4> {};
} // namespace property::queue

class property_list {
public:
  template <class... Properties, unsigned Mask = (Properties::mask | ... | 0U)>
  property_list(Properties... /*Given*/) : Present(Mask) {}

  template <class Property> bool has_property() const noexcept {
    return (Present & Property::mask) != 0;
  }
  template <class Property> Property get_property() const {
    if (!has_property<Property>())
      throw exception(errc::invalid, "the property was not given");
    return {};
  }

private:
  unsigned Present;
};

enum class queue_priority : std::uint8_t { normal, low, high };

/// Commands run in the order of submission. The last copy of a queue waits for
/// them when it is destroyed.
class queue {
public:
  explicit queue(const property_list &Properties = {})
      : queue(device(), Properties) {}
  template <class Selector, detail::if_selector<Selector> = 0>
  explicit queue(const Selector &Score, const property_list &Properties = {})
      : queue(device(Score), Properties) {}
  /// errc::invalid for two different priority hints;
  /// errc::feature_not_supported for profiling without its aspect.
  explicit queue(const device &Device, const property_list &Properties = {});

  device get_device() const;
  backend get_backend() const noexcept;
  bool is_in_order() const noexcept { return true; }
  template <class Property> bool has_property() const noexcept {
    return Properties.has_property<Property>();
  }
  template <class Property> Property get_property() const {
    return Properties.get_property<Property>();
  }
  /// The hint that reached the driver; normal when it was ignored.
  queue_priority get_applied_priority() const noexcept;

  /// Host memory must stay valid until the copy has been waited for.
  event memcpy(void *Destination, const void *Source, std::size_t Bytes,
               dependencies After = {});
  template <class T>
  event copy(const T *Source, T *Destination, std::size_t Count,
             dependencies After = {}) {
    return memcpy(Destination, Source, detail::bytes_of(Count, sizeof(T)),
                  After);
  }
  event memset(void *Destination, int Byte, std::size_t Bytes,
               dependencies After = {}) {
    return fill(Destination, static_cast<unsigned char>(Byte), Bytes, After);
  }
  /// Writes `Count` copies of the pattern, which may have any size.
  template <class T>
  event fill(void *Destination, const T &Pattern, std::size_t Count,
             dependencies After = {}) {
    static_assert(std::is_trivially_copyable_v<T>);
    return fill_bytes(Destination, std::addressof(Pattern), sizeof(T), Count,
                      After);
  }

  /// Launches the kernel with these arguments, each as for kernel::set_arg.
  /// With none, it takes those that the kernel holds now.
  template <class... Ts>
  event parallel_for(const launch_shape &Shape, dependencies After,
                     const kernel &Kernel, const Ts &...Arguments) {
    const std::array<kernel_arg, sizeof...(Ts)> Views{
        detail::view_of(Arguments)...};
    return launch(Shape, After, Kernel, Views.data(), Views.size());
  }
  template <class... Ts>
  event parallel_for(const launch_shape &Shape, const kernel &Kernel,
                     const Ts &...Arguments) {
    return parallel_for(Shape, dependencies(), Kernel, Arguments...);
  }
  template <class... Ts>
  event single_task(dependencies After, const kernel &Kernel,
                    const Ts &...Arguments) {
    return parallel_for({}, After, Kernel, Arguments...);
  }
  template <class... Ts>
  event single_task(const kernel &Kernel, const Ts &...Arguments) {
    return parallel_for({}, dependencies(), Kernel, Arguments...);
  }
  /// parallel_for, for arguments that are known only at run time.
  event launch(const launch_shape &Shape, dependencies After,
               const kernel &Kernel, const kernel_arg *Arguments,
               std::size_t Count);

  void wait() const;
  void wait_and_throw() const { wait(); }

  bool operator==(const queue &Other) const { return State == Other.State; }
  bool operator!=(const queue &Other) const { return State != Other.State; }

private:
  friend detail::Access;
  event fill_bytes(void *Destination, const void *Pattern,
                   std::size_t PatternSize, std::size_t Count,
                   dependencies After);

  std::shared_ptr<core::Queue> State;
  property_list Properties;
};

namespace usm {
enum class alloc : std::uint8_t { host, device, shared };
} // namespace usm

/// Memory for any queue of the same root device or of its parts. Null when
/// there is not enough or `Bytes` is 0; errc::feature_not_supported when the
/// device lacks the kind.
void *malloc(std::size_t Bytes, const queue &Queue, usm::alloc Kind);
/// Waits for Queue. Commands of other queues that use the memory must have
/// finished. While an exception unwinds the stack, a driver's error is dropped.
void free(void *Pointer, const queue &Queue);

template <class T>
T *malloc(std::size_t Count, const queue &Queue, usm::alloc Kind) {
  using Element = std::conditional_t<std::is_void_v<T>, char, T>;
  if (Count > std::numeric_limits<std::size_t>::max() / sizeof(Element))
    return nullptr;
  return static_cast<T *>(malloc(Count * sizeof(Element), Queue, Kind));
}
/// Without a type, `Count` is in bytes.
template <class T = void>
T *malloc_device(std::size_t Count, const queue &Queue) {
  return malloc<T>(Count, Queue, usm::alloc::device);
}
template <class T = void>
T *malloc_host(std::size_t Count, const queue &Queue) {
  return malloc<T>(Count, Queue, usm::alloc::host);
}
template <class T = void>
T *malloc_shared(std::size_t Count, const queue &Queue) {
  return malloc<T>(Count, Queue, usm::alloc::shared);
}

namespace detail {
void *native_handle(backend Backend, const queue &Queue);
} // namespace detail

template <backend Backend> void *get_native(const queue &Queue) {
  return detail::native_handle(Backend, Queue);
}

} // namespace spirv_bridge::runtime
#pragma GCC visibility pop

#endif
