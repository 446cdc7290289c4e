// In-order queues, their priority hints, and the memory that kernels use.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_QUEUE_HPP
#define SPIRV_BRIDGE_RUNTIME_QUEUE_HPP

#include "spirv-bridge/runtime/device.hpp"
#include "spirv-bridge/runtime/program.hpp"
#include "spirv-bridge/runtime/range.hpp"

#include <cstdint>
#include <limits>
#include <memory>
#include <type_traits>

#pragma GCC visibility push(default)
namespace spirv_bridge::runtime {

namespace detail {
struct QueueState;
template <unsigned Bit> struct property {
  static constexpr unsigned mask = 1U << Bit;
};
} // namespace detail

namespace ext::oneapi::property::queue {
struct priority_normal : detail::property<0> {};
struct priority_low : detail::property<1> {};
struct priority_high : detail::property<2> {};
} // namespace ext::oneapi::property::queue

namespace property::queue {
/// Changes nothing: every queue is in order.
struct in_order : detail::property<3> {};
} // namespace property::queue

class property_list {
public:
  template <class... Properties, unsigned Mask = (Properties::mask | ... | 0U)>
  property_list(Properties... /*Given*/) : Present(Mask) {}

  template <class Property> bool has_property() const noexcept {
    return (Present & Property::mask) != 0;
  }

private:
  unsigned Present;
};

enum class queue_priority : std::uint8_t { normal, low, high };

class event {
public:
  /// Waits for the command, and for whatever else its queue holds.
  void wait() const;

private:
  friend class queue;
  explicit event(std::shared_ptr<detail::QueueState> State)
      : State(std::move(State)) {}

  std::shared_ptr<detail::QueueState> State;
};

/// Commands run in the order of submission. The last copy of a queue waits for
/// them when it is destroyed.
class queue {
public:
  explicit queue(const property_list &Properties = {})
      : queue(device(), Properties) {}
  template <class Selector, detail::if_selector<Selector> = 0>
  explicit queue(const Selector &Score, const property_list &Properties = {})
      : queue(device(Score), Properties) {}
  /// errc::invalid for two different priority hints.
  explicit queue(const device &Device, const property_list &Properties = {});

  device get_device() const;
  backend get_backend() const noexcept;
  bool is_in_order() const noexcept { return true; }
  template <class Property> bool has_property() const noexcept {
    return Properties.has_property<Property>();
  }
  template <class Property> Property get_property() const {
    if (!has_property<Property>())
      throw exception(errc::invalid, "the queue was made without the property");
    return {};
  }
  /// The hint that reached the driver; normal when it was ignored.
  queue_priority get_applied_priority() const noexcept;

  /// Host memory must stay valid until the copy has been waited for.
  event memcpy(void *Destination, const void *Source, std::size_t Bytes);
  template <class T>
  event copy(const T *Source, T *Destination, std::size_t Count) {
    return memcpy(Destination, Source, Count * sizeof(T));
  }
  event memset(void *Destination, int Byte, std::size_t Bytes);
  /// Launches the kernel with the arguments that it has now.
  event parallel_for(const launch_shape &Shape, const kernel &Kernel);
  event single_task(const kernel &Kernel) { return parallel_for({}, Kernel); }
  void wait() const;
  void wait_and_throw() const { wait(); }

  bool operator==(const queue &Other) const { return State == Other.State; }
  bool operator!=(const queue &Other) const { return State != Other.State; }

private:
  friend detail::Access;
  std::shared_ptr<detail::QueueState> State;
  property_list Properties;
};

namespace usm {
enum class alloc : std::uint8_t { host, device, shared };
} // namespace usm

/// Memory for any queue of the same device. Null when there is not enough or
/// `Bytes` is 0; errc::feature_not_supported when the device lacks the kind.
void *malloc(std::size_t Bytes, const queue &Queue, usm::alloc Kind);
/// Waits for Queue. Commands of other queues that use the memory must have
/// finished.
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
