// Events, each of which stands for one command of a queue.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_EVENT_HPP
#define SPIRV_BRIDGE_RUNTIME_EVENT_HPP

#include "spirv-bridge/runtime/device.hpp"

#include <initializer_list>
#include <memory>
#include <vector>

namespace spirv_bridge::core {
class Event;
} // namespace spirv_bridge::core

#pragma GCC visibility push(default)
namespace spirv_bridge::runtime {

/// It may outlive its queue.
class event {
public:
  /// An event that is complete.
  event() = default;

  /// Waits for the command and those before it, but for no later one.
  void wait() const;
  void wait_and_throw() const { wait(); }
  static void wait(const std::vector<event> &Events) {
    for (const event &Each : Events)
      Each.wait();
  }

  template <class Param> typename Param::return_type get_info() const;
  /// Waits for the command. errc::invalid unless its queue has
  /// enable_profiling; errc::profiling for a time that the driver lacks.
  template <class Param> typename Param::return_type get_profiling_info() const;

  bool operator==(const event &Other) const { return State == Other.State; }
  bool operator!=(const event &Other) const { return State != Other.State; }

private:
  friend detail::Access;
  explicit event(std::shared_ptr<core::Event> State)
      : State(std::move(State)) {}

  std::shared_ptr<core::Event> State;
};

/// A parameter's view of the events that a command waits for. They may be of
/// any queue, device or back end.
class dependencies {
public:
  dependencies() = default;
  dependencies(const event &One) : First(&One), Count(1) {}
  dependencies(const std::vector<event> &Events)
      : First(Events.data()), Count(Events.size()) {}
  dependencies(const std::initializer_list<event> &Events)
      : First(std::data(Events)), Count(Events.size()) {}

  const event *begin() const { return First; }
  const event *end() const { return First + Count; }
  bool empty() const { return Count == 0; }

private:
  const event *First = nullptr;
  std::size_t Count = 0;
};

} // namespace spirv_bridge::runtime
#pragma GCC visibility pop

#endif
