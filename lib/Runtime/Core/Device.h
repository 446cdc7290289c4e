// A device that an instance has found, or a part of one.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_CORE_DEVICE_H
#define SPIRV_BRIDGE_RUNTIME_CORE_DEVICE_H

#include "Backends/Backend.h"

#include <mutex>

namespace spirv_bridge::core {

class Device;
using DevicePtr = std::shared_ptr<Device>;

struct Platform {
  BackendId Backend;
  std::string Name, Vendor, Version;
  /// Those that the selector chose.
  std::vector<DevicePtr> Devices;
};

class Device : public std::enable_shared_from_this<Device> {
public:
  /// One that the selector chose. `PartOf` lists the devices above it, the root
  /// first, whether or not the selector hides them.
  Device(NativeDevice &Native, std::vector<const NativeDevice *> PartOf,
         const Platform &Home, std::string SelectorName);
  Device(DevicePtr Parent, std::unique_ptr<NativeDevice> Part);
  ~Device();

  NativeDevice &native() const { return Native; }
  const DeviceFacts &facts() const { return Native.facts(); }
  const Platform &platform() const { return Home; }
  /// Null unless the device came from partition().
  const DevicePtr &parent() const { return Parent; }
  /// Its place in its platform's list, and its name in a selector, such as
  /// "level_zero:0.1". Fault::InvalidValue for a device that has a parent.
  size_t index() const;
  const std::string &selectorName() const;
  /// The device as messages name it.
  std::string describe() const;

  bool has(AspectId Aspect);
  /// Fault::Unsupported without it.
  void require(AspectId Aspect);
  const HWThreadFacts &hwThreads();

  /// Whether it is that device or a part of it.
  bool isWithin(const Device &Other) const;
  /// Whether the two are parts of one root device, and so share all memory.
  bool sharesRootWith(const Device &Other) const {
    return root() == Other.root();
  }
  /// Whether its kernels, and its copies, can use memory of the other device.
  bool reaches(const Device &Owner, MemoryKind Kind) const;
  bool copiesWith(const Device &Owner, MemoryKind Kind) const;

  std::vector<DevicePtr> partition(const Partition &How);

private:
  const NativeDevice *root() const {
    return PartOf.empty() ? &Native : PartOf.front();
  }
  void requireRoot() const;

  const DevicePtr Parent;
  NativeDevice &Native;
  /// Owns `Native` where there is a parent.
  std::unique_ptr<NativeDevice> Owned;
  std::vector<const NativeDevice *> PartOf;
  const Platform &Home;
  const size_t Index = 0;
  const std::string SelectorName;

  std::once_flag Probed;
  HWThreadFacts HWThreads;
};

} // namespace spirv_bridge::core

#endif // SPIRV_BRIDGE_RUNTIME_CORE_DEVICE_H
