// A built kernel, its arguments and its launches.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_CORE_KERNEL_H
#define SPIRV_BRIDGE_RUNTIME_CORE_KERNEL_H

#include "Core/Buffer.h"
#include "Module/ModuleInfo.h"

namespace spirv_bridge::core {

/// Shares ownership of the module that it is part of.
using KernelInfoPtr = std::shared_ptr<const KernelInfo>;

/// Arguments that are set one by one and kept for launches. They belong to no
/// device, so they can be set before the kernel is built. One thread at a time.
class Arguments {
public:
  explicit Arguments(KernelInfoPtr Info);
  Arguments(const Arguments &Other);
  Arguments &operator=(const Arguments &) = delete;

  /// Copies the bytes. `Owner`, such as the buffer that a pointer is from, is
  /// not kept alive by this, but a launch needs it to be and keeps it so.
  void set(size_t Index, const Argument &Given,
           const std::shared_ptr<const void> &Owner = nullptr);
  /// The work-group memory that they ask for.
  size_t localMemory() const;

private:
  friend class Kernel;
  struct Stored {
    Bytes Value;
    bool IsSet = false, HasOwner = false;
    std::weak_ptr<const void> Owner;
  };

  const KernelInfoPtr Info;
  std::vector<Stored> Values;
  std::vector<Argument> Views;
};

/// A SYCL program may pass pointers that are outside any allocation, as long as
/// its kernel does not read through them.
enum class Pointers : uint8_t { MustBeAllocated, Any };

/// Any number of threads can launch it at once.
class Kernel : public std::enable_shared_from_this<Kernel> {
public:
  Kernel(DevicePtr BuiltFor, KernelInfoPtr Info,
         std::shared_ptr<NativeKernel> Native,
         std::vector<BufferPtr> Memory = {})
      : BuiltFor(std::move(BuiltFor)), Info(std::move(Info)),
        Native(std::move(Native)), Facts(this->Native->facts()),
        Memory(std::move(Memory)) {}
  ~Kernel();

  const DevicePtr &device() const { return BuiltFor; }
  const KernelInfoPtr &info() const { return Info; }
  const KernelFacts &facts() const { return Facts; }
  const std::shared_ptr<NativeKernel> &native() const { return Native; }
  /// The kernel's own limit, or else the device's.
  size_t maxWorkGroupSize() const;
  /// Fault::WrongDevice unless it was built for that device or one above it.
  void requireRunsOn(const Device &Target) const;
  /// Above every global hardware-thread id of such a launch.
  size_t hwThreadSlots(const LaunchShape &Shape) const;

  /// Both check the launch, and return without waiting. The arguments are
  /// needed only during the call.
  EventPtr launch(Queue &On, Dependencies After, const LaunchShape &Shape,
                  std::span<const Argument> Given, Pointers Policy) const;
  EventPtr launch(Queue &On, Dependencies After, const LaunchShape &Shape,
                  const Arguments &Given, Pointers Policy) const;

private:
  class Launch;
  EventPtr submit(Queue &On, Dependencies After, const LaunchShape &Shape,
                  std::span<const Argument> Given,
                  std::span<const Arguments::Stored> Owners,
                  Pointers Policy) const;
  void checkMemory(const Queue &On, std::span<const Argument> Given,
                   Pointers Policy) const;
  LaunchShape complete(const Device &Target, LaunchShape Shape) const;

  const DevicePtr BuiltFor;
  const KernelInfoPtr Info;
  std::shared_ptr<NativeKernel> Native;
  const KernelFacts Facts;
  /// What its program's variables point to.
  const std::vector<BufferPtr> Memory;
};
using KernelPtr = std::shared_ptr<Kernel>;

} // namespace spirv_bridge::core

#endif // SPIRV_BRIDGE_RUNTIME_CORE_KERNEL_H
