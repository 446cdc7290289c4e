// The Level Zero back end: the loader's entry points and a device.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_LEVELZERO_LEVELZERO_H
#define SPIRV_BRIDGE_RUNTIME_LEVELZERO_LEVELZERO_H

#include "Backend.h"

#include <level_zero/ze_api.h>

#include <mutex>

namespace spirv_bridge::runtime::detail::level_zero {

// clang-format off
#define SPIRV_BRIDGE_ZE_FUNCTIONS(X)                                           \
  X(Init) X(DriverGet) X(DriverGetApiVersion) X(DriverGetProperties)           \
  X(DriverGetExtensionProperties) X(DeviceGet) X(DeviceGetSubDevices)          \
  X(DeviceGetProperties) X(DeviceGetComputeProperties)                         \
  X(DeviceGetModuleProperties) X(DeviceGetMemoryProperties)                    \
  X(DeviceGetMemoryAccessProperties) X(DeviceGetImageProperties)               \
  X(DeviceGetCommandQueueGroupProperties) X(DevicePciGetPropertiesExt)         \
  X(ContextCreate) X(ContextDestroy) X(CommandQueueCreate)                     \
  X(CommandQueueDestroy) X(CommandQueueExecuteCommandLists)                    \
  X(CommandQueueSynchronize) X(CommandListCreate) X(CommandListDestroy)        \
  X(CommandListClose) X(CommandListAppendBarrier)                              \
  X(CommandListAppendMemoryCopy) X(CommandListAppendMemoryFill)                \
  X(CommandListAppendLaunchKernel) X(MemAllocHost) X(MemAllocDevice)           \
  X(MemAllocShared) X(MemFree) X(ModuleCreate) X(ModuleDestroy)                \
  X(ModuleBuildLogGetString) X(ModuleBuildLogDestroy) X(KernelCreate)          \
  X(KernelDestroy) X(KernelGetProperties) X(KernelSetIndirectAccess)           \
  X(KernelSetArgumentValue) X(KernelSetGroupSize) X(KernelSuggestGroupSize)    \
  X(KernelSetGlobalOffsetExp)
// clang-format on

struct Api {
#define X(Name) decltype(&ze##Name) Name = nullptr;
  SPIRV_BRIDGE_ZE_FUNCTIONS(X)
#undef X
};

std::string describe(ze_result_t Status);
/// Throws unless the call succeeded.
void check(ze_result_t Status, const char *Call, errc Code = errc::runtime);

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

class Device final : public NativeDevice {
public:
  /// Null when the driver cannot describe the device.
  static std::unique_ptr<Device> open(std::shared_ptr<const Driver> Owner,
                                      ze_device_handle_t Handle);
  Device(std::shared_ptr<const Driver> Owner, ze_device_handle_t Handle)
      : ZE(Owner->ZE), Handle(Handle), Owner(std::move(Owner)) {}
  ~Device() override;

  void *handle() const override { return Handle; }
  /// Level Zero has no such list.
  bool listsSPIRVExtension(std::string_view /*Name*/) const override {
    return false;
  }
  std::vector<std::unique_ptr<NativeDevice>>
  partition(const Partition &How) override;
  std::unique_ptr<NativeQueue> createQueue(queue_priority Hint) override;
  std::shared_ptr<NativeProgram> build(std::span<const uint32_t> Words,
                                       const SpecConstants &Constants,
                                       const std::string &Options) override;
  void *allocate(usm::alloc Kind, size_t Size) override;
  void release(void *Pointer) override;

  ze_context_handle_t context();

  const Api &ZE;
  ze_device_handle_t Handle;

private:
  bool readIdentity();
  void readLimits();
  void readAspects();
  void readMemory();
  std::vector<ze_device_handle_t> subDevices() const;
  uint32_t computeQueueGroup() const;

  std::shared_ptr<const Driver> Owner;
  std::mutex Lock;
  ze_context_handle_t Context = nullptr;
};

} // namespace spirv_bridge::runtime::detail::level_zero

#endif
