// The OpenCL back end: the ICD loader's entry points and a device.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_BACKENDS_OPENCL_OPENCL_H
#define SPIRV_BRIDGE_RUNTIME_BACKENDS_OPENCL_OPENCL_H

#include "Backends/Backend.h"

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl_ext.h>

#include <mutex>

namespace spirv_bridge::core::opencl {

// clang-format off
#define SPIRV_BRIDGE_CL_FUNCTIONS(X)                                           \
  X(GetPlatformIDs) X(GetPlatformInfo) X(GetDeviceIDs) X(GetDeviceInfo)        \
  X(GetExtensionFunctionAddressForPlatform) X(CreateSubDevices)                \
  X(ReleaseDevice) X(CreateContext) X(ReleaseContext) X(CreateCommandQueue)    \
  X(CreateCommandQueueWithProperties) X(ReleaseCommandQueue) X(Flush)          \
  X(Finish) X(CreateProgramWithIL) X(SetProgramSpecializationConstant)         \
  X(BuildProgram) X(GetProgramBuildInfo) X(ReleaseProgram) X(CreateKernel)     \
  X(ReleaseKernel) X(SetKernelArg) X(SetKernelExecInfo)                        \
  X(GetKernelSubGroupInfo) X(EnqueueNDRangeKernel) X(SVMAlloc) X(SVMFree)      \
  X(SetKernelArgSVMPointer) X(EnqueueSVMMemcpy) X(EnqueueSVMMemFill)           \
  X(GetKernelWorkGroupInfo) X(EnqueueMarkerWithWaitList)                       \
  X(EnqueueBarrierWithWaitList) X(WaitForEvents) X(GetEventInfo)               \
  X(GetEventProfilingInfo) X(GetDeviceAndHostTimer)                            \
  X(ReleaseEvent) X(SetEventCallback) X(GetSupportedImageFormats)              \
  X(CreateBuffer) X(CreateImage) X(ReleaseMemObject) X(CreateSampler)          \
  X(ReleaseSampler) X(EnqueueReadImage) X(EnqueueWriteImage)

#define SPIRV_BRIDGE_CL_USM_FUNCTIONS(X)                                       \
  X(HostMemAlloc) X(DeviceMemAlloc) X(SharedMemAlloc) X(MemFree)               \
  X(SetKernelArgMemPointer) X(EnqueueMemcpy) X(EnqueueMemFill)
// clang-format on

struct Api {
#define X(Name) decltype(&cl##Name) Name = nullptr;
  SPIRV_BRIDGE_CL_FUNCTIONS(X)
#undef X
};

/// cl_intel_unified_shared_memory, which each platform supplies itself.
struct UsmApi {
#define X(Name) decltype(&cl##Name##INTEL) Name = nullptr;
  SPIRV_BRIDGE_CL_USM_FUNCTIONS(X)
#undef X
};

/// The name of an error code.
std::string describe(cl_int Status);
/// Throws unless the call succeeded.
void check(cl_int Status, const char *Call, Fault Code = Fault::Driver);

NativePlatform readPlatform(const Api &CL, cl_platform_id Id);
/// Those that the ICD loader would find, apart from our own driver's.
std::vector<NativePlatform> findPlatformsWithoutLoader();

constexpr std::string_view PoCLName = "Portable Computing Language";

/// Whether the driver is known to end the process on a SPIR-V extension.
bool isFatal(std::string_view Extension, std::string_view Platform,
             const std::string &Version);

struct Platform {
  Api CL;
  cl_platform_id Id = nullptr;
  std::string Name;
  /// 210 for OpenCL 2.1.
  unsigned Version = 0;
  bool PriorityHints = false;
  std::optional<UsmApi> Usm;
};

class Device final : public NativeDevice {
public:
  /// `Root` is null for a root device.
  Device(std::shared_ptr<const Platform> Owner, cl_device_id Id,
         Device *Root = nullptr);
  ~Device() override;

  void *handle() const override { return Id; }
  Support supportsCapability(spv::Capability Which) const override;
  Support supportsExtension(std::string_view Name) const override;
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
  bool hasImageFormat(spv::ImageChannelOrder Order,
                      spv::ImageChannelDataType Type) override;

  /// Where its queues and programs live, and the device to build for there.
  struct Home {
    cl_context Context = nullptr;
    cl_device_id BuildTarget = nullptr;
  };
  Home home();
  /// Lets a kernel follow pointers that are not among its arguments. Without
  /// unified shared memory, this holds only for the present allocations.
  void allowIndirectAccess(cl_kernel Kernel);

  const Api &CL;
  cl_device_id Id;
  /// Null when device memory is shared virtual memory instead.
  const UsmApi *Usm = nullptr;

private:
  template <class T> std::vector<T> queryArray(cl_device_info What) const;
  template <class T> std::optional<T> query(cl_device_info What) const;
  template <class T> T queryOrZero(cl_device_info What) const {
    return query<T>(What).value_or(0);
  }
  std::string queryText(cl_device_info What) const;
  bool hasExtension(std::string_view Name) const;
  void readLimits();
  void readSPIRV();
  void readAspects();
  void readKernelAspects();
  void readMemoryAspects();
  void readIntelAspects();
  void readOpenCLFacts();
  /// These three need the root's lock.
  std::vector<cl_device_id> divide(const Partition &How);
  const std::vector<cl_device_id> &tiles();
  cl_context sharedContext();
  cl_context memoryContext();

  std::shared_ptr<const Platform> Owner;
  std::string Extensions;
  /// Empty without cl_khr_spirv_queries.
  std::set<std::string, std::less<>> SPIRVExtensions;
  std::set<spv::Capability> SPIRVCapabilities;
  bool LacksPipes = false;
  /// As in Platform.
  unsigned Version = 0;
  Device &Root;
  Home Own;
  std::once_flag HasImageFormats;
  std::vector<cl_image_format> ImageFormats;

  // Only the root's are used.
  std::mutex Lock;
  cl_context Shared = nullptr;
  /// The parts by affinity domain, which are made once and never released.
  std::vector<cl_device_id> Tiles;
  /// All other parts. A driver may give out one id twice.
  std::multiset<cl_device_id> LiveParts;
  std::set<void *> SharedVirtual;
};

/// Sets the arguments and enqueues the kernel on a queue of `Target`.
cl_event enqueueKernel(NativeKernel &Kernel, Device &Target,
                       const Device::Home &In, cl_command_queue Queue,
                       std::span<const Argument> Arguments,
                       const LaunchShape &Shape);

} // namespace spirv_bridge::core::opencl

#endif
