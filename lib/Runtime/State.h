// The objects behind the public handles.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_STATE_H
#define SPIRV_BRIDGE_RUNTIME_STATE_H

#include "Backend.h"
#include "Exit.h"

#include <mutex>

namespace spirv_bridge::runtime::detail {

struct Declarations;
struct KernelInfo;
struct VariableInfo;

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

/// The live allocations of a root device and its parts.
class Allocations {
public:
  void add(const void *Start, size_t Size);
  /// False when no allocation starts there.
  bool remove(const void *Start);
  /// The bytes from `Pointer` to the end of the allocation that holds it.
  std::optional<size_t> remaining(const void *Pointer) const;
  /// Whether it points into an allocation, or to the end of one.
  bool reaches(const void *Pointer) const;

private:
  /// As remaining(), but 0 at the end of an allocation.
  std::optional<size_t> find(const void *Pointer) const;

  mutable std::mutex Lock;
  std::map<uintptr_t, size_t> Sizes;
};

struct DeviceState {
  /// Null for a root device, and for a part that the selector made one.
  std::shared_ptr<DeviceState> Parent;
  NativeDevice *Native = nullptr;
  /// Owns `Native` where there is a parent; root devices are never destroyed.
  std::unique_ptr<NativeDevice> Owned;
  /// The devices above it, whether or not the selector hides them.
  std::vector<const NativeDevice *> PartOf;
  const PlatformState *Platform = nullptr;
  size_t Index = 0;
  std::string SelectorName;
  Allocations *Memory = nullptr;

  std::once_flag Probed;
  HWThreadFacts HWThreads;

  const DeviceFacts &facts() const { return Native->facts(); }
  const HWThreadFacts &hwThreads();
  /// Whether it is that device or a part of it.
  bool isWithin(const DeviceState &Other) const;
  /// The device as messages name it.
  std::string describe() const;
};

struct KernelState {
  explicit KernelState(device Device) : Device(std::move(Device)) {}

  device Device;
  /// Shares ownership of the module that it is part of.
  std::shared_ptr<const KernelInfo> Info;
  std::shared_ptr<NativeKernel> Native;
  std::mutex Lock;
  /// Those of set_arg. An unset one is opaque; the others view `Values`.
  std::vector<kernel_arg> Arguments;
  std::vector<Bytes> Values;
};

/// The selected platforms. The first call reads the selector and starts the
/// drivers.
const std::vector<platform> &selectedPlatforms();

/// errc::feature_not_supported without it.
void requireAspect(const DeviceState &Device, aspect Aspect);

kernel makeKernel(const device &Device, std::shared_ptr<const KernelInfo> Info,
                  std::shared_ptr<NativeKernel> Native);

/// `Program` was built with the accessors of a list of variables.
void linkVariables(const device &Device, NativeProgram &Program);
module_variable makeVariable(const device &Device, NativeProgram &Program,
                             const VariableInfo &Variable, size_t Place);

/// Adds what speaks against these capabilities and extensions.
void checkDeclarations(const Declarations &Used, const NativeDevice &Device,
                       kernel_support &Verdict);
kernel_support checkSupport(const ModuleInfo &Module, const KernelInfo &Kernel,
                            const device &Device);
/// Why the device cannot have work-groups of this size, if it cannot.
std::optional<std::string> exceedsGroupLimits(const Size3 &Size,
                                              const DeviceFacts &Facts);
std::string exceedsLocalMemory(size_t Size, const DeviceFacts &Facts);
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

} // namespace spirv_bridge::runtime::detail

#endif
