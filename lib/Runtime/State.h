// The objects behind the public handles.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_STATE_H
#define SPIRV_BRIDGE_RUNTIME_STATE_H

#include "Backend.h"

#include <mutex>

namespace spirv_bridge::runtime::detail {

struct KernelInfo;

/// The way between a public handle and its state.
struct Access {
  template <class Handle> static const auto &state(const Handle &Object) {
    return Object.State;
  }
  template <class Handle, class State> static Handle wrap(State Object) {
    return Handle(std::move(Object));
  }
};

/// Fixed once the devices have been found, and never destroyed.
struct PlatformState {
  backend Backend;
  std::string Name, Vendor, Version;
  std::vector<device> Devices;
};

/// The live allocations of a device.
class Allocations {
public:
  void add(const void *Start, size_t Size);
  /// False when no allocation starts there.
  bool remove(const void *Start);
  /// The bytes from `Pointer` to the end of the allocation that holds it.
  std::optional<size_t> remaining(const void *Pointer) const;

private:
  mutable std::mutex Lock;
  std::map<uintptr_t, size_t> Sizes;
};

struct DeviceState {
  /// Null for a root device, and for a part that the selector made one.
  std::shared_ptr<DeviceState> Parent;
  NativeDevice *Native = nullptr;
  /// Owns `Native` where there is a parent; root devices are never destroyed.
  std::unique_ptr<NativeDevice> Owned;
  const PlatformState *Platform = nullptr;
  size_t Index = 0;
  std::string SelectorName;
  Allocations Memory;

  std::once_flag Probed;
  std::set<aspect> ProbedAspects;

  const DeviceFacts &facts() const { return Native->facts(); }
  /// The device as messages name it.
  std::string describe() const;
};

struct QueueState {
  device Device;
  std::unique_ptr<NativeQueue> Native;
};

struct KernelState {
  device Device;
  /// Shares ownership of the module that it is part of.
  std::shared_ptr<const KernelInfo> Info;
  std::shared_ptr<NativeKernel> Native;
  std::mutex Lock;
  std::vector<Argument> Arguments;
};

/// The selected platforms. The first call reads the selector and starts the
/// drivers.
const std::vector<platform> &selectedPlatforms();

/// Which of the hardware-thread aspects the driver has.
std::set<aspect> probeHWThreadQueries(NativeDevice &Device);

kernel_support checkSupport(const ModuleInfo &Module, const KernelInfo &Kernel,
                            const device &Device);
/// Why the device cannot have work-groups of this size, if it cannot.
std::optional<std::string> exceedsGroupLimits(const Size3 &Size,
                                              const DeviceFacts &Facts);
[[noreturn]] void failNoSuchKernel(const std::string &Name,
                                   const ModuleInfo &Module);

/// "8x4x1".
std::string toText(const Size3 &Sizes);
/// Nothing on overflow.
inline std::optional<size_t> multiply(const Size3 &Sizes) {
  size_t Product = 1;
  for (const size_t Size : Sizes)
    if (__builtin_mul_overflow(Product, Size, &Product))
      return std::nullopt;
  return Product;
}

/// Checks the shape and the arguments, then hands the launch to the queue.
void launch(NativeQueue &Queue, KernelState &Kernel, const launch_shape &Shape);

} // namespace spirv_bridge::runtime::detail

#endif
