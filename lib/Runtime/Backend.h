// What a back end provides. Everything above it is the same for all drivers:
// arguments arrive here already checked.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_BACKEND_H
#define SPIRV_BRIDGE_RUNTIME_BACKEND_H

#include "spirv-bridge/runtime/queue.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace spirv_bridge::runtime::detail {

constexpr uint32_t IntelVendorId = 0x8086;

using Bytes = std::vector<std::byte>;
using SpecConstants = std::map<uint32_t, Bytes>;
/// A value, a pointer, or a size of local memory; monostate while unset.
using Argument =
    std::variant<std::monostate, Bytes, const void *, local_memory>;
using Size3 = std::array<size_t, 3>;

/// What the driver said of a device when it was found. A limit of 0 was not
/// reported, and is not enforced.
struct DeviceFacts {
  info::device_type Type = info::device_type::custom;
  std::string Name, Vendor, Version, DriverVersion;
  uint32_t VendorId = 0, ComputeUnits = 0, ClockMHz = 0, MaxSubDevices = 0;
  uint32_t AddressBits = 64;
  size_t MaxWorkGroupSize = 0;
  Size3 MaxWorkItemSizes{};
  std::vector<size_t> SubGroupSizes;
  uint64_t GlobalMemory = 0, LocalMemory = 0, MaxAllocation = 0;
  bool TakesSPIRV = true, UnevenGroups = false;

  std::set<aspect> Aspects;
  /// The answers of the info queries that go with aspects.
  std::map<aspect, uint32_t> Numbers;
  std::array<unsigned char, 16> UUID{};
  std::string PCIAddress;

  void set(aspect Aspect, bool Present);
  void setNumber(aspect Aspect, std::optional<uint32_t> Number);
  void setType(info::device_type NewType);
  void setPCIAddress(uint32_t Domain, uint32_t Bus, uint32_t Device,
                     uint32_t Function);
  /// Both back ends use the same capability bits for each kind of memory.
  void setUSM(uint64_t Host, uint64_t Device, uint64_t Shared,
              uint64_t CrossDevice, uint64_t System);
};

/// A base for objects that own driver handles.
class Resource {
public:
  Resource() = default;
  Resource(const Resource &) = delete;
  Resource &operator=(const Resource &) = delete;
  virtual ~Resource() = default;
};

/// The caller keeps two threads from using one kernel at once.
class NativeKernel : public Resource {
public:
  /// At least the number of sub-groups in a work-group of this size.
  virtual size_t countSubGroups(const Size3 &Local) = 0;
};

class NativeProgram : public Resource {
public:
  virtual std::shared_ptr<NativeKernel>
  createKernel(const std::string &Name) = 0;
};

class NativeQueue : public Resource {
public:
  virtual void *handle() const = 0;
  virtual queue_priority priority() const = 0;
  virtual void copy(void *Destination, const void *Source, size_t Size) = 0;
  virtual void fill(void *Destination, unsigned char Byte, size_t Size) = 0;
  virtual void launch(const std::shared_ptr<NativeKernel> &Kernel,
                      std::span<const Argument> Arguments,
                      const launch_shape &Shape) = 0;
  virtual void wait() = 0;
};

struct Partition {
  info::partition_property Property =
      info::partition_property::partition_by_affinity_domain;
  std::vector<size_t> Counts;
  info::partition_affinity_domain Domain =
      info::partition_affinity_domain::next_partitionable;
};

/// A device with a context of its own, made on first use. It outlives the
/// queues, programs and kernels that come from it.
class NativeDevice : public Resource {
public:
  const DeviceFacts &facts() const { return Facts; }
  virtual void *handle() const = 0;
  /// Whether the driver lists the SPIR-V extension. It may take unlisted ones.
  virtual bool listsSPIRVExtension(std::string_view Name) const = 0;
  virtual std::vector<std::unique_ptr<NativeDevice>>
  partition(const Partition &How) = 0;
  virtual std::unique_ptr<NativeQueue> createQueue(queue_priority Hint) = 0;
  virtual std::shared_ptr<NativeProgram> build(std::span<const uint32_t> Words,
                                               const SpecConstants &Constants,
                                               const std::string &Options) = 0;
  virtual void *allocate(usm::alloc Kind, size_t Size) = 0;
  virtual void release(void *Pointer) = 0;

protected:
  DeviceFacts Facts;
};

struct NativePlatform {
  backend Backend = backend::opencl;
  std::string Name, Vendor, Version;
  std::vector<std::unique_ptr<NativeDevice>> Devices;
};

/// These leave out whatever fails: the loader, a driver, or one device.
std::vector<NativePlatform> findOpenCLPlatforms();
std::vector<NativePlatform> findLevelZeroPlatforms();

[[noreturn]] void failBuild(const DeviceFacts &Device,
                            const std::string &Status, std::string Log);

inline size_t divideRoundingUp(size_t Value, size_t Divisor) {
  return (Value / Divisor) + (Value % Divisor != 0 ? 1 : 0);
}

} // namespace spirv_bridge::runtime::detail

#endif
