// The members of event.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SYCL/Access.h"

namespace spirv_bridge::runtime {
using namespace detail;
using Status = info::event_command_status;
namespace profiling = info::event_profiling;

void event::wait() const {
  if (State)
    translated([&] { State->wait(); });
}

template <class Param> typename Param::return_type event::get_info() const {
  constexpr std::array ByCoreStatus{Status::submitted, Status::submitted,
                                    Status::running, Status::complete};
  if (!State)
    return Status::complete;
  return ByCoreStatus.at(size_t(translated([&] { return State->status(); })));
}
template Status event::get_info<info::event::command_execution_status>() const;

template <class Param>
typename Param::return_type event::get_profiling_info() const {
  if (!State)
    throw exception(errc::invalid, "the event is not from a queue with the "
                                   "property enable_profiling");
  const core::CommandTimes Times = translated([&] { return State->times(); });
  if (std::is_same_v<Param, profiling::command_start>)
    return Times.Started;
  if (std::is_same_v<Param, profiling::command_end>)
    return Times.Ended;
  if (!Times.Queued)
    throw exception(errc::profiling,
                    "the driver does not tell when a command was submitted");
  return *Times.Queued;
}
template uint64_t event::get_profiling_info<profiling::command_submit>() const;
template uint64_t event::get_profiling_info<profiling::command_start>() const;
template uint64_t event::get_profiling_info<profiling::command_end>() const;

} // namespace spirv_bridge::runtime
