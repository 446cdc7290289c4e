// The Level Zero back end: the loader's entry points and a device.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_BACKENDS_LEVELZERO_LEVELZERO_H
#define SPIRV_BRIDGE_RUNTIME_BACKENDS_LEVELZERO_LEVELZERO_H

#include "Backends/Backend.h"

#include <level_zero/ze_api.h>

#include <mutex>

namespace spirv_bridge::core::level_zero {

// clang-format off
#define SPIRV_BRIDGE_ZE_FUNCTIONS(X)                                           \
  X(Init) X(DriverGet) X(DriverGetApiVersion) X(DriverGetProperties)           \
  X(DriverGetExtensionProperties) X(DeviceGet) X(DeviceGetSubDevices)          \
  X(DeviceGetProperties) X(DeviceGetComputeProperties)                         \
  X(DeviceGetModuleProperties) X(DeviceGetMemoryProperties)                    \
  X(DeviceGetMemoryAccessProperties) X(DeviceGetImageProperties)               \
  X(DeviceGetCommandQueueGroupProperties) X(DevicePciGetPropertiesExt)         \
  X(ContextCreate) X(CommandListDestroy)                                       \
  X(CommandListAppendBarrier) X(CommandListAppendMemoryCopy)                   \
  X(CommandListAppendMemoryFill) X(CommandListAppendLaunchKernel)              \
  X(MemAllocHost) X(MemAllocDevice) X(MemAllocShared) X(MemFree)               \
  X(ModuleCreate) X(ModuleDestroy) X(ModuleBuildLogGetString)                  \
  X(ModuleBuildLogDestroy) X(KernelCreate) X(KernelDestroy)                    \
  X(KernelGetProperties) X(KernelSetIndirectAccess) X(KernelSetArgumentValue)  \
  X(KernelSetGroupSize) X(KernelSuggestGroupSize) X(KernelSetGlobalOffsetExp)  \
  X(CommandListCreateImmediate) X(DeviceGetGlobalTimestamps)                   \
  X(EventPoolCreate) X(EventCreate)                                            \
  X(EventHostSynchronize) X(EventHostReset) X(EventQueryStatus)                \
  X(EventQueryKernelTimestamp)
// clang-format on

struct Api {
#define X(Name) decltype(&ze##Name) Name = nullptr;
  SPIRV_BRIDGE_ZE_FUNCTIONS(X)
#undef X
};

/// The name of an error code.
std::string describe(ze_result_t Status);
std::string hex(uint32_t Value);
/// Throws unless the call succeeded.
void check(ze_result_t Status, const char *Call, Fault Code = Fault::Driver);

/// A zeroed structure that carries its type tag.
template <class T> T tagged(ze_structure_type_t Tag) {
  T Structure{};
  Structure.stype = Tag;
  return Structure;
}

/// Runs a query that gives first a count and then the elements; empty when the
/// driver does not answer it.
template <class T, class Query>
std::vector<T> enumerate(const Query &Get, const T &Blank = {}) {
  uint32_t Count = 0;
  if (Get(&Count, nullptr) != ZE_RESULT_SUCCESS || Count == 0)
    return {};
  std::vector<T> Elements(Count, Blank);
  if (Get(&Count, Elements.data()) != ZE_RESULT_SUCCESS)
    return {};
  Elements.resize(Count, Blank);
  return Elements;
}

struct Driver {
  Api ZE;
  ze_driver_handle_t Handle = nullptr;
  std::string ApiVersion, Version;
  std::set<std::string> Extensions;
};

/// What a root device shares with its parts. It is never destroyed.
class Context : public Resource {
public:
  explicit Context(const Driver &Owner);

  /// Events are made in pools, so they are given back instead of destroyed.
  ze_event_handle_t takeEvent(bool Timed);
  void giveBack(ze_event_handle_t Event, bool Timed);

  const Api &ZE;
  ze_context_handle_t Handle = nullptr;

private:
  std::mutex Lock;
  /// Plain ones, and those with timestamps.
  std::array<std::vector<ze_event_handle_t>, 2> Spare;
};

/// How to read a device's timestamps.
struct Clock {
  uint64_t NanosecondsPerTick = 0;
  uint32_t KernelBits = 0;
};

/// The queue that signals it keeps it until it is signalled, and the queues
/// that wait for it until they have gone past.
class Event final : public NativeEvent {
public:
  /// It has timestamps if it has a clock.
  Event(Context &Owner, std::optional<Clock> Timer = {},
        std::optional<uint64_t> SubmittedTick = {})
      : Owner(Owner), Handle(Owner.takeEvent(Timer.has_value())), Timer(Timer),
        SubmittedTick(SubmittedTick) {}
  ~Event() override { Owner.giveBack(Handle, Timer.has_value()); }

  void wait() override;
  EventStatus status() override;
  CommandTimes times() override;

  Context &Owner;
  ze_event_handle_t Handle;

private:
  std::optional<Clock> Timer;
  std::optional<uint64_t> SubmittedTick;
};

class Device final : public NativeDevice {
public:
  /// Null when the driver cannot describe the device. `Root` is null for a root
  /// device.
  static std::unique_ptr<Device> open(std::shared_ptr<const Driver> Owner,
                                      ze_device_handle_t Handle,
                                      Device *Root = nullptr);
  Device(std::shared_ptr<const Driver> Owner, ze_device_handle_t Handle,
         Device *Root)
      : ZE(Owner->ZE), Handle(Handle), Owner(std::move(Owner)),
        Root(Root ? *Root : *this) {}

  void *handle() const override { return Handle; }
  Support supportsCapability(spv::Capability Which) const override {
    return Which == spv::Capability::DeviceEnqueue ? Support::No : Support::Yes;
  }
  /// Level Zero has no list of them.
  Support supportsExtension(std::string_view /*Name*/) const override {
    return Support::Unknown;
  }
  std::vector<std::unique_ptr<NativeDevice>>
  partition(const Partition &How) override;
  std::unique_ptr<NativeQueue>
  createQueue(const QueueOptions &Options) override;
  std::shared_ptr<NativeProgram> build(std::span<const uint32_t> Words,
                                       const SpecConstants &Constants,
                                       const std::string &Options) override;
  void *allocate(MemoryKind Kind, size_t Size) override;
  void release(void *Pointer, MemoryKind Kind, size_t Size) override;
  std::optional<uint64_t> now() override;

  Context &context();
  /// What its clock shows, if the driver can tell.
  std::optional<uint64_t> tick() const;

  const Api &ZE;
  ze_device_handle_t Handle;
  Clock Timer;

private:
  bool readIdentity();
  void readLimits();
  void readQueueGroups();
  void readAspects();
  void readMemory();
  std::vector<ze_device_handle_t> subDevices() const;

  std::shared_ptr<const Driver> Owner;
  Device &Root;
  uint32_t ComputeGroup = 0;
  // Only the root's are used.
  std::mutex Lock;
  std::unique_ptr<Context> Shared;
};

/// Sets the arguments and the shape, and appends the launch to the list.
void appendLaunch(NativeKernel &Kernel, std::span<const Argument> Arguments,
                  const LaunchShape &Shape, ze_command_list_handle_t List,
                  ze_event_handle_t Done, std::span<ze_event_handle_t> After);

} // namespace spirv_bridge::core::level_zero

#endif
