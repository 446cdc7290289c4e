// Level Zero events, their pools and their timestamps.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/LevelZero/LevelZero.h"

namespace spirv_bridge::core::level_zero {

constexpr uint32_t PoolSize = 256;

ze_event_handle_t Context::takeEvent(bool Timed) {
  const std::scoped_lock Guard(Lock);
  std::vector<ze_event_handle_t> &Events = Spare[Timed];
  if (Events.empty()) {
    auto Wanted =
        tagged<ze_event_pool_desc_t>(ZE_STRUCTURE_TYPE_EVENT_POOL_DESC);
    Wanted.flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE |
                   (Timed ? ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP : 0);
    Wanted.count = PoolSize;
    ze_event_pool_handle_t Pool = nullptr;
    check(ZE.EventPoolCreate(Handle, &Wanted, 0, nullptr, &Pool),
          "zeEventPoolCreate");
    auto Each = tagged<ze_event_desc_t>(ZE_STRUCTURE_TYPE_EVENT_DESC);
    // What a command wrote has to be visible to whoever sees its event.
    Each.signal = Each.wait = ZE_EVENT_SCOPE_FLAG_HOST;
    for (; Each.index < PoolSize; ++Each.index) {
      ze_event_handle_t Created = nullptr;
      check(ZE.EventCreate(Pool, &Each, &Created), "zeEventCreate");
      Events.push_back(Created);
    }
  }
  ze_event_handle_t Taken = Events.back();
  Events.pop_back();
  return Taken;
}

void Context::giveBack(ze_event_handle_t Event, bool Timed) {
  if (ZE.EventHostReset(Event) != ZE_RESULT_SUCCESS)
    return;
  const std::scoped_lock Guard(Lock);
  Spare[Timed].push_back(Event);
}

void Event::wait() {
  check(Owner.ZE.EventHostSynchronize(Handle, UINT64_MAX),
        "zeEventHostSynchronize");
}

/// Level Zero does not tell whether a command has started.
EventStatus Event::status() {
  const ze_result_t Status = Owner.ZE.EventQueryStatus(Handle);
  if (Status == ZE_RESULT_NOT_READY)
    return EventStatus::Submitted;
  check(Status, "zeEventQueryStatus");
  return EventStatus::Complete;
}

/// An event has only the low bits of the device's clock, often 32. So the start
/// counts from the submission, and the end from the start.
CommandTimes Event::times() {
  ze_kernel_timestamp_result_t Stamps{};
  check(Owner.ZE.EventQueryKernelTimestamp(Handle, &Stamps),
        "zeEventQueryKernelTimestamp", Fault::TimeUnknown);
  const auto [Period, Bits] = Timer.value();
  const uint64_t Mask =
      Bits == 0 || Bits >= 64 ? UINT64_MAX : (uint64_t(1) << Bits) - 1;
  const auto Following = [&](uint64_t Earlier, uint64_t LowBits) {
    return Earlier + ((LowBits - Earlier) & Mask);
  };
  const uint64_t Start =
      Following(SubmittedTick.value_or(0), Stamps.global.kernelStart);
  CommandTimes Times{.Started = Start * Period,
                     .Ended =
                         Following(Start, Stamps.global.kernelEnd) * Period};
  if (SubmittedTick)
    Times.Submitted = *SubmittedTick * Period;
  return Times;
}

std::optional<uint64_t> Device::tick() const {
  uint64_t OnHost = 0, OnDevice = 0;
  if (ZE.DeviceGetGlobalTimestamps(Handle, &OnHost, &OnDevice) !=
      ZE_RESULT_SUCCESS)
    return std::nullopt;
  return OnDevice;
}

std::optional<uint64_t> Device::now() {
  const std::optional<uint64_t> Tick = tick();
  return Tick ? std::optional(*Tick * Timer.NanosecondsPerTick) : std::nullopt;
}

} // namespace spirv_bridge::core::level_zero
