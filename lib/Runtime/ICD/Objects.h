// What the handles stand for: an object of the core, and what OpenCL lets a
// program ask about it. Program.h has programs and kernels.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_ICD_OBJECTS_H
#define SPIRV_BRIDGE_RUNTIME_ICD_OBJECTS_H

#include "Backends/OpenCL/OpenCL.h"
#include "Core/Image.h"
#include "ICD/Handles.h"

namespace spirv_bridge::icd {

/// The size of `long16`, OpenCL C's widest type. All memory is aligned to it.
constexpr size_t WidestType = 128;

/// Gives an object its type of handle, and the error for a bad one.
#define SPIRV_BRIDGE_HANDLE(Type, Code)                                        \
  using Handle = Type;                                                         \
  static constexpr const char *HandleName = #Type;                             \
  static constexpr cl_int Invalid = Code

struct Device;

/// There is one for each platform beneath the driver. Like their devices, they
/// last as long as the process.
struct Platform {
  SPIRV_BRIDGE_HANDLE(cl_platform_id, CL_INVALID_PLATFORM);
  core::Instance &Instance;
  std::vector<Device *> Devices;

  /// The first, for a null handle.
  static cl_platform_id orDefault(cl_platform_id Given);
  /// Refuses a type that is invalid, or that no device has.
  std::vector<Device *> devicesOfType(cl_device_type Type) const;
};

/// Extensions, features or languages, with their versions.
using VersionedNames = std::vector<cl_name_version>;
std::string joinNames(const VersionedNames &Names);

struct Device {
  SPIRV_BRIDGE_HANDLE(cl_device_id, CL_INVALID_DEVICE);
  Device(Platform &Home, core::DevicePtr Beneath);

  Platform &Home;
  const core::DevicePtr Core;
  /// The features are those of OpenCL C.
  VersionedNames Extensions, Features;

  const core::DeviceFacts &facts() const { return Core->facts(); }
  cl_device_type type() const;
  bool offers(std::string_view ExtensionOrFeature) const;
  bool has(core::MemoryKind Kind) const;
  /// Shared virtual memory is the core's shared memory.
  bool hasSVM() const { return has(core::MemoryKind::Shared); }
};
using DeviceList = std::vector<Device *>;

/// Refuses a device that is not in the list.
Device &findAmong(const DeviceList &Devices, cl_device_id Handle);

struct Context {
  SPIRV_BRIDGE_HANDLE(cl_context, CL_INVALID_CONTEXT);
  using ErrorCallback = void (*)(const char *, const void *, size_t, void *);
  ~Context();

  const DeviceList Devices;
  core::ContextPtr Core;
  const std::vector<cl_context_properties> Properties;
  const ErrorCallback OnError;
  void *const OnErrorData;

  /// Memory that the program has allocated, unlike that of buffers.
  struct Allocation {
    cl_device_id For;
    cl_mem_alloc_flags_intel Flags;
  };
  /// Guards the rest.
  std::mutex Lock;
  std::map<const void *, Allocation> Allocations;
  std::vector<std::function<void()>> LastActions;

  /// The program's allocation that holds the byte.
  std::optional<std::pair<core::Allocation, Allocation>>
  findAllocation(const void *Pointer);
};

struct Queue {
  SPIRV_BRIDGE_HANDLE(cl_command_queue, CL_INVALID_COMMAND_QUEUE);
  ~Queue() { Core->close(); }

  const Ref<Context> Home;
  Device &Target;
  const core::QueuePtr Core;
  const cl_command_queue_properties Flags;
  const std::vector<cl_queue_properties> Properties;
};

struct Memory {
  SPIRV_BRIDGE_HANDLE(cl_mem, CL_INVALID_MEM_OBJECT);
  const Ref<Context> Home;
  const core::BufferPtr Core;
  const cl_mem_flags Flags;
  /// With CL_MEM_USE_HOST_PTR.
  std::byte *const HostPointer;
  const std::vector<cl_mem_properties> Properties;
  /// Of a sub-buffer, or of an image that is made from a buffer.
  const Ref<Memory> Parent;
  const size_t Origin = 0;
  /// Null for a buffer.
  const core::ImagePtr Image;

  /// Refuses what the CL_MEM_HOST_ flags forbid.
  void requireHostAccess(bool Reads, bool Writes) const;
};

/// Also refuses an image.
Ref<Memory> findBuffer(const Ref<Context> &Home, cl_mem Handle);

// What buffers and images have in common.
void checkMemoryFlags(cl_mem_flags Flags);
/// The flags of a part of a buffer, with those that it inherits. It may be
/// allowed less than its parent, but not more.
cl_mem_flags inheritMemoryFlags(cl_mem_flags Own, cl_mem_flags Parent);
std::vector<cl_mem_properties>
readMemoryProperties(const cl_mem_properties *List);
core::BufferPtr createStorage(Context &Home, cl_mem_flags Flags, size_t Size,
                              void *HostPointer, cl_int IfTooLarge);

struct Event {
  SPIRV_BRIDGE_HANDLE(cl_event, CL_INVALID_EVENT);
  const Ref<Context> Home;
  /// Empty for a user event.
  const Ref<Queue> Source;
  const core::EventPtr Core;
  const cl_command_type Type;
};

} // namespace spirv_bridge::icd

#endif // SPIRV_BRIDGE_RUNTIME_ICD_OBJECTS_H
